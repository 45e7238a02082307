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

// fold returns the plain spelling of r, which may be empty.
func fold(r rune) string {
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

// table remembers a function of code points, filled in as they are met, so
// that start-up costs nothing.
type table struct {
	compute func(rune) Char
	ascii   [128]Char
	pages   [(unicode.MaxRune + 1) >> 8]*[256]Char
}

func newTable(compute func(rune) Char) *table {
	t := &table{compute: compute}
	for r := range t.ascii {
		t.ascii[r] = compute(rune(r))
	}
	return t
}

func (t *table) lookup(r rune) Char {
	page := t.pages[r>>8]
	if page == nil {
		page = new([256]Char)
		t.pages[r>>8] = page
	}
	if page[r&255] == 0 {
		page[r&255] = t.compute(r)
	}
	return page[r&255]
}

func classifyFolded(r rune) Char {
	if folded := []rune(fold(r)); len(folded) == 1 {
		return classify(folded[0])
	}
	return replaced
}
