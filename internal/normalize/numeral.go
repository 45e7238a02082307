package normalize

// numerals is indexed by the low bits of a code point, in which they all differ.
var numerals = func() (table [1024]struct{ numeral, value rune }) {
	for value, forms := range map[rune]string{
		0: "零〇", 1: "一壹", 2: "二两兩贰", 3: "三叁", 4: "四肆", 5: "五伍", 6: "六", 7: "七柒", 8: "八捌", 9: "九玖",
		10: "十", 100: "百佰", 1000: "千仟", 10_000: "万萬", 100_000_000: "亿億",
	} {
		for _, numeral := range forms {
			entry := &table[int(numeral)%len(table)]
			entry.numeral, entry.value = numeral, value
		}
	}
	return table
}()

// NumeralValue returns the value of a Chinese numeral.
func NumeralValue(c Char) (value int, ok bool) {
	entry := &numerals[c%Char(len(numerals))]
	return int(entry.value), entry.numeral == c.Rune() && c.Is(Unspaced)
}
