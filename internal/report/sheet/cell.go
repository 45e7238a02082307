package sheet

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/neardup/neardup/internal/report"
)

// A spreadsheet keeps 15 digits of a number.
const (
	digitsKept = 15
	roundsFrom = 1e15
)

// squeeze removes what spreadsheets, and the guard against formulas, add or
// lose: spaces, controls and their stand-ins, and apostrophes in front.
func squeeze(s string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) || r == report.Divider ||
			strings.ContainsRune("␟␛\ufffd\ufeff\u200b", r) {
			return -1
		}
		if r == '・' { // GBK has only the other dot
			return '·'
		}
		return r
	}, s), "'")
}

// canonical is the same for a value and for what a spreadsheet makes of it
// without rounding: 007 and 7, 12e3 and 1.20E+04, true and TRUE or 1.
func canonical(s string) string {
	s = squeeze(s)
	if n, ok := number(s); ok && math.Abs(n) < roundsFrom {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	for n, word := range [...]string{"false", "true"} {
		if strings.EqualFold(s, word) {
			return strconv.Itoa(n)
		}
	}
	return s
}

func number(s string) (float64, bool) {
	if s == "" || strings.Trim(s, "0123456789+-.,eE") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return n, err == nil
}

// A cell is what a spreadsheet left of an id or a text.
type cell struct {
	canonical string
	value     float64
	margin    float64 // by which value may have been rounded; 0 if it was not
	excerpt   bool
}

func parseCell(s string) cell {
	const shortestExcerpt = 100 // characters; reports show more
	c := cell{canonical: canonical(s)}
	c.excerpt = (strings.HasPrefix(s, "…") || strings.HasSuffix(s, "…")) && utf8.RuneCountInString(s) >= shortestExcerpt
	s = strings.ToUpper(squeeze(s))
	value, ok := number(s)
	if !ok {
		return c
	}
	mantissa, exponent, scientific := strings.Cut(strings.TrimLeft(s, "+-"), "E+")
	c.value = value
	if scientific { // 1.23457E+18
		power, _ := strconv.Atoi(exponent)
		c.margin = math.Pow10(power-max(0, len(mantissa)-len("1."))) / 2
	}
	if scientific || len(s) > digitsKept && len(strings.TrimRight(mantissa, "0")) <= digitsKept { // 1234567890123450000
		c.margin += math.Abs(value) * 10 / roundsFrom
	}
	return c
}

// fits reports whether the cell can have come from a canonical value.
func (c *cell) fits(value string) bool {
	if c.margin == 0 || c.canonical == value {
		return c.canonical == value
	}
	n, ok := number(value)
	return ok && math.Abs(n-c.value) <= c.margin
}

// shows is fits for a text. An empty cell speaks against none.
func (c *cell) shows(text string) bool {
	if c.canonical == "" {
		return true
	}
	shown := c.canonical
	text = canonical(text)
	if c.fits(text) {
		return true
	}
	if strings.Contains(shown, "?") {
		shown, text = strings.ReplaceAll(shown, "?", ""), onlyGBK(text)
	}
	return shown == text || c.excerpt && strings.Contains(text, strings.Trim(shown, "…"))
}

// onlyGBK removes question marks, and the characters that Chinese Windows saves
// as one or two of them.
func onlyGBK(s string) string {
	encoder := simplifiedchinese.GBK.NewEncoder()
	return strings.Map(func(r rune) rune {
		if _, err := encoder.String(string(r)); err != nil || r == '?' {
			return -1
		}
		return r
	}, s)
}
