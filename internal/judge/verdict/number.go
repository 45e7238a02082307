package verdict

import (
	"slices"
	"strconv"
	"unicode"

	"github.com/neardup/neardup/internal/text/normalize"
)

func isNumeric(c normalize.Char) bool {
	_, isNumeral := normalize.NumeralValue(c)
	return isNumeral || c.Is(normalize.Digit) || c.Rune() == '半'
}

// isPartOfValue reports whether c changes the number beside it: -5, 5%, $5.
func isPartOfValue(c normalize.Char) bool {
	if c.Is(normalize.Operator | normalize.Unspaced) {
		return c.Is(normalize.Operator) && !c.In("()[]{}") || c.In("负負")
	}
	return !c.Is(normalize.Letter|normalize.Space) && (unicode.Is(unicode.Sc, c.Rune()) || c.In("‰°℃℉–!"))
}

// readNumber notes the number that starts at from, and returns its end.
func (e *Examiner) readNumber(text normalize.Text, from int) (to int) {
	to = from + 1
	for isNumeric(text.At(to)) || text[to-1].Is(normalize.Digit) &&
		(text.At(to).Is(normalize.Punctuation) || text.At(to).In("点比")) && text.At(to+1).Is(normalize.Digit) {
		to++
	}
	number := text[from:to]
	if isFigureOfSpeech(text.At(from-1), number, text[to:]) {
		return to
	}
	start, end := from, to
	if slices.ContainsFunc(number, func(c normalize.Char) bool { return c.Rune() == ',' }) &&
		text.At(from-1).In("([") && text.At(to).In(")]") {
		start, end = from-1, to+1 // an interval: [1,2] is not (1,2)
	}
	if text.At(start-1).Rune() == '.' {
		start--
	}
	for isPartOfValue(text.At(start - 1)) {
		start--
	}
	for isPartOfValue(text.At(end)) {
		end++
	}
	e.numbers = text[start:from].AppendUTF8(e.numbers)
	if value, ok := smallNumeral(number); ok {
		e.numbers = strconv.AppendInt(e.numbers, int64(value), 10)
	} else {
		e.numbers = number.AppendUTF8(e.numbers)
	}
	e.numbers = append(text[to:end].AppendUTF8(e.numbers), ' ')
	return end
}

// isFigureOfSpeech reports whether numerals only spell a word, as in 一下. Passing
// over 一个 loses nothing: the 两个 that it differs from still counts.
func isFigureOfSpeech(before normalize.Char, number, after normalize.Text) bool {
	switch first := number[0].Rune(); {
	case before.In("第周期初高") || before.Rune() == '大' && first == '一':
		return false
	case len(number) == 2:
		return first == '万' && number[1].Rune() == '一'
	case len(number) > 2:
		return false
	case first == '一':
		return after.At(0).In("下个個样樣般直起定些切旦共致") || before.In("唯统統")
	case first == '陆', first == '拾': // 大陆, 收拾
		return !after.At(0).In("元圆角")
	case first == '十':
		return after.At(0).Rune() == '分' && !after.At(1).In("钟鐘之")
	}
	return false
}

// smallNumeral reads the Chinese numbers below a hundred, so that 第三 agrees
// with 第3. Larger ones have too many forms, and are compared as written.
func smallNumeral(number normalize.Text) (value int, ok bool) {
	var v [3]int
	if len(number) > len(v) {
		return 0, false
	}
	for i, c := range number {
		v[i], ok = normalize.NumeralValue(c)
		if !ok || v[i] > 10 {
			return 0, false
		}
	}
	switch {
	case len(number) == 1:
		return v[0], true
	case len(number) == 2 && v[0] == 10 && v[1] < 10:
		return 10 + v[1], true
	case v[0] < 10 && v[1] == 10 && v[2] < 10:
		return 10*v[0] + v[2], true
	}
	return 0, false
}
