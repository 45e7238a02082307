package xlsx

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// failures are the errors that a cell may show. The first stands for any other.
var failures = []string{
	"#ERROR!", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
}

// NoResult is shown for a formula that is Pending.
const NoResult = "[no stored result]"

// Show returns what a spreadsheet shows in a cell. If that is not known, it returns what is stored.
func (c Calendar) Show(cell Cell) (shown string, known bool) {
	switch {
	case cell.Value == "" && cell.State == Pending:
		return NoResult, false
	case cell.Value == "" && cell.State == Failed:
		return failures[cell.failure], true
	case cell.isTruth && (cell.Value == "0" || cell.Value == "1"):
		return strings.ToUpper(strconv.FormatBool(cell.Value == "1")), true
	}
	if !cell.isNumber {
		return cell.Value, true
	}
	value, err := strconv.ParseFloat(cell.Value, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return cell.Value, true
	}
	sections := []formatSection{{{code: "general"}}}
	if int(cell.style) < len(c.formats) {
		sections = c.formats[cell.style]
	}
	if shown = strings.TrimSpace(c.showNumber(sections, value, cell.Value)); shown == "" {
		return c.Spell(cell), false
	}
	return shown, true
}

// showNumber returns "" for a format that it cannot follow, or that hides the number.
func (c Calendar) showNumber(sections []formatSection, value float64, stored string) string {
	if len(sections) > 1 && sections[len(sections)-1].has("@") { // that is for texts
		sections = sections[:len(sections)-1]
	}
	at, sign := 0, ""
	switch {
	case len(sections) == 0:
		return ""
	case value < 0 && len(sections) > 1:
		at = 1
	case value < 0:
		sign = "-"
	case value == 0 && len(sections) > 2:
		at = 2
	}
	s, digits := sections[at], significant(strings.TrimPrefix(stored, "-"), math.Abs(value))
	var shown string
	switch {
	case slices.ContainsFunc(s, func(p formatPiece) bool { return p.unit() != 0 || strings.HasPrefix(p.code, "aaa") }):
		return c.showDate(s, value)
	case s.has("general", "@"):
		k := s.index("general", "@")
		shown = s[:k].literal() + digits + s[k+1:].literal()
	case s.has("/") && s.has("?", "#"):
		shown = s.showFraction(math.Abs(value))
	case s.has("e+", "e-"):
		shown = s.showScientific(math.Abs(value))
	default:
		shown = s.showDecimal(digits)
	}
	if shown == "" {
		return ""
	}
	return sign + strings.TrimSpace(shown)
}

// significant keeps the 15 digits of a fraction that a spreadsheet shows, so that 0.1+0.2 is 0.3.
func significant(stored string, value float64) string {
	if !strings.Contains(stored, ".") {
		return stored
	}
	return plainNumber(strconv.FormatFloat(value, 'e', 14, 64))
}

func (s formatSection) literal() string {
	var text strings.Builder
	for _, piece := range s {
		text.WriteString(piece.text)
	}
	return text.String()
}

func (s formatSection) digits() (count int) {
	for _, piece := range s {
		if piece.isDigit() {
			count++
		}
	}
	return count
}

// showDecimal rounds in decimal, as a spreadsheet does: 1.005 is 1.01.
func (s formatSection) showDecimal(digits string) string {
	value, ok := new(big.Rat).SetString(digits)
	if !ok {
		return ""
	}
	point, grouped := s.index("."), false
	for k, piece := range s {
		switch {
		case piece.code == "%":
			value.Mul(value, big.NewRat(100, 1))
		case piece.code != "," || s[:k].digits() == 0:
		case k < point && s[k:point].digits() > 0:
			grouped = true
		default:
			value.Mul(value, big.NewRat(1, 1000))
		}
	}
	whole, fraction, _ := strings.Cut(value.FloatString(s[point:].digits()), ".")
	return s[:point].showWhole(strings.TrimLeft(whole, "0"), grouped, point < len(s)) + s[point:].showDecimals(fraction)
}

// showWhole fills the places from the right. The first takes all digits that are left.
func (s formatSection) showWhole(digits string, grouped, hasPoint bool) string {
	if s.digits() == 0 && hasPoint {
		return s.literal() + digits
	}
	var parts []string
	places, written := s.digits(), 0
	write := func(digit string) {
		if grouped && written > 0 && written%3 == 0 {
			digit += ","
		}
		parts = append(parts, digit)
		written++
	}
	for _, piece := range slices.Backward(s) {
		if !piece.isDigit() {
			if piece.code != "," {
				parts = append(parts, piece.text)
			}
			continue
		}
		places--
		if digits == "" && piece.code == "0" {
			digits = "0"
		}
		for first := true; digits != "" && (first || places == 0); first = false {
			write(digits[len(digits)-1:])
			digits = digits[:len(digits)-1]
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

// showDecimals takes the pieces from the point on, and a digit for each of their places.
func (s formatSection) showDecimals(digits string) string {
	var shown strings.Builder
	for _, piece := range s {
		switch {
		case piece.isDigit():
			if piece.code == "0" || strings.Trim(digits, "0") != "" {
				shown.WriteByte(digits[0])
			}
			digits = digits[1:]
		case piece.code != ",":
			shown.WriteString(piece.text)
		}
	}
	return shown.String()
}

func (s formatSection) showScientific(value float64) string {
	at := s.index("e+", "e-")
	mantissa := s[:at]
	point := mantissa.index(".")
	if mantissa[:point].digits() != 1 {
		return ""
	}
	digits, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', mantissa[point:].digits(), 64), "e")
	sign := power[:1]
	if sign == "+" && s[at].code == "e-" {
		sign = ""
	}
	return mantissa.showDecimal(digits) + s[at].text[:1] + sign + s[at+1:].showDecimal(power[1:])
}

func (s formatSection) showFraction(value float64) string {
	slash := s.index("/")
	from, to := slash, slash+1
	for from > 0 && s[from-1].isDigit() {
		from--
	}
	for to < len(s) && (s[to].isDigit() || len(s[to].text) == 1 && strings.ContainsAny(s[to].text, "123456789")) {
		to++
	}
	const mostPlaces, largest = 4, 1e11
	if from == slash || to == slash+1 || to-slash-1 > mostPlaces || value > largest {
		return ""
	}
	var whole float64
	if s[:from].digits() > 0 {
		whole, value = math.Modf(value)
	}
	below, err := strconv.Atoi(s[slash+1 : to].literal())
	if err != nil || below == 0 {
		below = bestDenominator(value, int(math.Pow10(to-slash-1))-1)
	}
	above := int64(math.Round(value * float64(below)))
	if above == int64(below) && s[:from].digits() > 0 {
		whole, above = whole+1, 0
	}
	before := s[:from].showDecimal(strconv.FormatFloat(whole, 'f', 0, 64))
	switch {
	case above != 0:
		before += strconv.FormatInt(above, 10) + "/" + strconv.Itoa(below)
	case !strings.ContainsAny(before, "0123456789"):
		before += "0"
	}
	return before + s[to:].literal()
}

// bestDenominator returns the smallest of those that come closest.
func bestDenominator(value float64, most int) (best int) {
	const noise = 1e-12
	least := math.Inf(1)
	for below := 1; below <= most && least > noise; below++ {
		scaled := value * float64(below)
		if off := math.Abs(scaled-math.Round(scaled)) / float64(below); off < least-noise {
			best, least = below, off
		}
	}
	return best
}
