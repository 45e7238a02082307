package verdict

import (
	"bytes"

	"github.com/neardup/neardup/internal/text/normalize"
)

// negations are the characters that isChineseNegation may accept.
const negations = "不没沒无無勿否非未别別错錯"

func isChineseNegation(text normalize.Text, i int) bool {
	before, after := text.At(i-1), text.At(i+1)
	switch text[i].Rune() {
	case '不', '没', '沒':
		// 是不是, 有没有 and 可以不可以 ask; they do not deny.
		asks := before.Is(normalize.Unspaced) && (before == after || before == text.At(i+2) && text.At(i-2) == after)
		return !asks
	case '错', '錯': // 下列错误的是
		return after.In("误誤的")
	case '无', '無', '勿', '≠', '∉', '¬':
		return true
	case '否': // not 是否 or 能否
		return after.In("定认認决決")
	case '非':
		return !after.In("常洲")
	case '未':
		return !after.In("来來")
	case '别', '別':
		return !before.In("特分区區差类類级級性识識告鉴辨个個") && !after.In("人的墅名称")
	}
	return false
}

// readWord notes a negation or number word, and returns its end.
func (e *Examiner) readWord(text normalize.Text, from int) (to int) {
	to = text.WordEnd(from)
	hash, noted := text[from:to].Hash(), len(e.numbers)+len(e.negations)
	plain := &e.plainWords[hash%uint64(len(e.plainWords))]
	if *plain == hash {
		return to
	}
	if !e.readForeignNegation(text[from:to]) {
		e.readEnglish(text[from:to])
	}
	if len(e.numbers)+len(e.negations) == noted {
		*plain = hash
	}
	return to
}

func (e *Examiner) readEnglish(text normalize.Text) {
	var buf [12]byte
	if len(text) > len(buf) {
		return
	}
	word := buf[:len(text)]
	for i, c := range text {
		word[i] = byte(min(c.Rune(), 0x7F)) | 0x20 // lower case, which --normalize none leaves to us
	}

	if bytes.HasSuffix(word, []byte("n't")) {
		word = append(word[:0], "not"...)
	}
	switch string(word) {
	case "not", "cannot", "cant", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "wont", "havent", "hasnt",
		"hadnt", "werent", "shouldnt", "couldnt", "wouldnt", "mustnt", "unable":
		e.negations = append(e.negations, "not "...)
	case "no", "non", "none", "nor", "neither", "never", "nobody", "nothing", "nowhere", "without", "except", "false",
		"incorrect":
		e.negations = append(append(e.negations, word...), ' ')
	default:
		if value := englishNumber(word); value != "" {
			e.numbers = append(append(e.numbers, value...), ' ')
		}
	}
}

// englishNumber passes over "one", which like 一个 is seldom a count.
func englishNumber(word []byte) (digits string) {
	switch string(word) {
	case "zero":
		return "0"
	case "first":
		return "1"
	case "two", "second", "twice", "ii":
		return "2"
	case "three", "third", "iii":
		return "3"
	case "four", "fourth", "iv":
		return "4"
	case "five", "fifth":
		return "5"
	case "six", "sixth", "vi":
		return "6"
	case "seven", "seventh", "vii":
		return "7"
	case "eight", "eighth", "viii":
		return "8"
	case "nine", "ninth", "ix":
		return "9"
	case "ten", "tenth":
		return "10"
	case "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
		"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
		"eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth",
		"nineteenth", "twentieth",
		"hundred", "thousand", "million", "billion", "half":
		return string(word)
	}
	return ""
}
