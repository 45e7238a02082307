package xlsx

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Calendar tells a workbook's dates from its numbers, which differ only in
// their style, and knows how each style shows them.
type Calendar struct {
	isDate  []bool            // by style
	formats [][]formatSection // likewise
	epoch   time.Time
}

// Calendar reads the workbook's styles.
func (w *Workbook) Calendar() (Calendar, error) {
	c := Calendar{epoch: time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)}
	if w.from1904 {
		c.epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	part := partOf(w.links, "styles")
	if w.parts[part] == nil {
		return c, nil
	}
	root, err := w.parse(part)
	if err != nil {
		return c, err
	}
	codes, parsed := map[string]string{}, map[string][]formatSection{}
	for _, format := range root.find("styleSheet", "numFmts").all("numFmt") {
		codes[format.attr("numFmtId")] = format.attr("formatCode")
	}
	for _, style := range root.find("styleSheet", "cellXfs").all("xf") {
		code, isDate := codes[style.attr("numFmtId")], false
		if code == "" {
			id, _ := strconv.Atoi(style.attr("numFmtId"))
			code, isDate = builtInFormats[id], isBuiltInDate(id)
		} else {
			isDate = showsDate(code)
		}
		if _, met := parsed[code]; !met {
			parsed[code] = parseFormat(code)
		}
		c.isDate, c.formats = append(c.isDate, isDate), append(c.formats, parsed[code])
	}
	return c, nil
}

// isBuiltInDate includes the East Asian formats, from 27 on.
func isBuiltInDate(id int) bool {
	return 14 <= id && id <= 17 || id == 22 ||
		27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 54 || id == 57 || id == 58
}

// showsDate reports whether a number format has a year or a day outside its
// literal text, colours and conditions.
func showsDate(code string) bool {
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case 'y', 'Y', 'd', 'D':
			return true
		case '\\', '_', '*':
			i++
		case '"':
			i += strings.IndexByte(code[i+1:], '"') + 1
		case '[':
			i += strings.IndexByte(code[i+1:], ']') + 1
		}
	}
	return false
}

const millisADay, lastDay = 86_400_000, 2_958_465 // of the year 9999

// Spell returns a cell's value, with a date as in 2024-01-05T13:30:00.
func (c Calendar) Spell(cell Cell) string {
	if !cell.isNumber || int(cell.style) >= len(c.isDate) || !c.isDate[cell.style] {
		return cell.Value
	}
	days, err := strconv.ParseFloat(cell.Value, 64)
	if err != nil || math.Abs(days) > lastDay+1 {
		return cell.Value
	}
	millis := c.epoch.UnixMilli() + int64(math.Round(days*millisADay))
	return time.UnixMilli(millis).UTC().Format("2006-01-02T15:04:05.999")
}

// showDate is showNumber for a date or a time.
func (c Calendar) showDate(s formatSection, days float64) string {
	if days < 0 || days > lastDay {
		return ""
	}
	const mostDecimals = 3
	step := math.Pow10(mostDecimals - min(s.digits(), mostDecimals)) // in milliseconds
	millis := int64(math.Round(days*millisADay/step) * step)
	at := time.UnixMilli(c.epoch.UnixMilli() + millis).UTC()
	if c.epoch.Year() < 1900 && days < 60 { // spreadsheets count a 29 February 1900
		at = at.AddDate(0, 0, 1)
	}
	var shown strings.Builder
	decimals := fmt.Sprintf("%03d", millis%1000)
	for k, piece := range s {
		if piece.isDigit() && decimals != "" {
			shown.WriteByte(decimals[0])
			decimals = decimals[1:]
		} else {
			shown.WriteString(s.showDatePiece(k, at, millis/1000))
		}
	}
	return shown.String()
}

// dateLayouts has the codes that package time can spell.
var dateLayouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "s": "5", "ss": "05", "am/pm": "PM",
}

func (s formatSection) showDatePiece(k int, at time.Time, seconds int64) string {
	code, unit := s[k].code, s[k].unit()
	padded := func(n int) string { return fmt.Sprintf("%0*d", min(len(strings.Trim(code, "[]")), 2), n) }
	weekday := string([]rune("日一二三四五六")[at.Weekday()])
	switch {
	case strings.HasPrefix(code, "["):
		return padded(int(seconds / map[byte]int64{'h': 3600, 'm': 60, 's': 1}[unit]))
	case unit == 'h' && s.has("am/pm", "上午/下午"):
		return padded((at.Hour()+11)%12 + 1)
	case unit == 'h':
		return padded(at.Hour())
	case unit == 'm' && len(code) <= 2 && s.isMinutes(k):
		return padded(at.Minute())
	case code == "上午/下午":
		return strings.Split(code, "/")[at.Hour()/12]
	case code == "aaa":
		return weekday
	case code == "aaaa":
		return "星期" + weekday
	case dateLayouts[code] != "":
		return at.Format(dateLayouts[code])
	case unit != 0: // a longer run than any above
		return at.Format(dateLayouts[code[:min(len(code), 4)]])
	}
	return s[k].text
}

// isMinutes tells them from months: they follow hours, or come before seconds.
func (s formatSection) isMinutes(k int) bool {
	isUnit := func(p formatPiece) bool { return p.unit() != 0 }
	if next := slices.IndexFunc(s[k+1:], isUnit); next >= 0 && s[k+1+next].unit() == 's' {
		return true
	}
	for _, piece := range slices.Backward(s[:k]) {
		if isUnit(piece) {
			return piece.unit() == 'h'
		}
	}
	return false
}
