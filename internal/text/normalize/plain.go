package normalize

import (
	"slices"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The simplified radicals that PDF files put in place of characters. Unlike
// the Kangxi radicals, they have no compatibility form.
const (
	radicals          = "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳"
	radicalCharacters = "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟"
)

// plainSpelling returns what r is evened out to, which may be empty.
func plainSpelling(r rune) string {
	within := func(first, last rune) bool { return first <= r && r <= last }
	switch {
	case r == 0xAD, r == 0x34F, r == 0x180E, r == 0x2060, r == 0xFEFF, within(0x200B, 0x200D),
		r > 0xFF && unicode.In(r, unicode.Bidi_Control, unicode.Variation_Selector):
		return ""
	case r == '’':
		return "'"
	case r == '”':
		return `"`
	case r == '‐', r == '‑', r == '−':
		return "-"
	case r == '…', r == 'µ',
		within(0x2F00, 0x2FD5),                            // Kangxi radicals
		within(0xFB00, 0xFB06),                            // Latin ligatures
		within(0xFE10, 0xFE19),                            // vertical forms
		within(0xFE50, 0xFE6B),                            // small forms
		within(0xFF01, 0xFFEE) && r != '￣' && r != 0xFFA0: // full-width and half-width forms
		return norm.NFKC.String(string(r))
	case within(0x2E80, 0x2EF3):
		if i := slices.Index([]rune(radicals), r); i >= 0 {
			return string([]rune(radicalCharacters)[i])
		}
	}
	return string(r)
}

func mayCompose(r rune) bool {
	s := string(r)
	return !norm.NFC.PropertiesString(s).BoundaryBefore() || !norm.NFC.IsNormalString(s)
}

// classifyPlain classifies the plain spelling of r, if that is one character.
func classifyPlain(r rune, lowerCase bool) Char {
	plain := []rune(plainSpelling(r))
	switch {
	case len(plain) != 1:
		return replaced
	case lowerCase:
		return Classify(unicode.ToLower(plain[0]))
	}
	return Classify(plain[0])
}
