package normalize

// Numerals are the Chinese numerals, in their everyday, traditional and bankers' forms.
const Numerals = "零〇一壹二两兩贰三叁四肆五伍六陆七柒八捌九玖十拾百佰千仟万萬亿億"

// numerals is indexed by the low bits of a code point, in which they all differ.
var numerals = func() (table [1024]struct{ numeral, value rune }) {
	values := []rune{
		0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10, 100, 100, 1e3, 1e3, 1e4, 1e4, 1e8,
		1e8,
	}
	for i, numeral := range []rune(Numerals) {
		entry := &table[int(numeral)%len(table)]
		entry.numeral, entry.value = numeral, values[i]
	}
	return table
}()

// NumeralValue returns the value of a Chinese numeral.
func NumeralValue(c Char) (value int, ok bool) {
	entry := &numerals[c%Char(len(numerals))]
	return int(entry.value), entry.numeral == c.Rune() && c.Is(Unspaced)
}
