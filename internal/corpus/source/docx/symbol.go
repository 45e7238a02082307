package docx

import (
	"fmt"
	"strconv"
	"strings"
)

// Word moves the codes of a symbol font to this page of the private use area.
const symbolPage = 0xF000

// symbolFont has the characters of the font Symbol that a question is likely to use, from some codes on.
var symbolFont = map[rune][]rune{
	0x20: []rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
	0x61: []rune("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
	0xA2: []rune("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
	0xC4: []rune("⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇"),
	0xD5: []rune("∏√⋅¬∧∨⇔⇐⇑⇒⇓"),
}

func symbol(font string, code rune) string {
	if code&^0xFF == symbolPage {
		code -= symbolPage
	}
	if font == "Symbol" {
		for first, row := range symbolFont {
			if first <= code && int(code-first) < len(row) {
				return string(row[code-first])
			}
		}
	}
	return fmt.Sprintf("[symbol %s %X]", font, code)
}

func symbolOf(sym *node) string {
	code, err := strconv.ParseInt(sym.attr("char"), 16, 32)
	if err != nil {
		return "[symbol " + sym.attr("font") + " " + sym.attr("char") + "]"
	}
	return symbol(sym.attr("font"), rune(code))
}

// inFont returns a run's text as it is seen: an "a" in the font Symbol is an alpha.
func inFont(text, font string) string {
	isSymbolic := font == "Symbol" || font == "Webdings" || font == "MT Extra" || strings.HasPrefix(font, "Wingdings")
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\r': // only an element breaks a line
			out.WriteByte(' ')
		case isSymbolic && (' ' < r && r <= 0xFF || r&^0xFF == symbolPage):
			out.WriteString(symbol(font, r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
