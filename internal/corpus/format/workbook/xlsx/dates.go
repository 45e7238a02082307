package xlsx

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// A Calendar tells a workbook's dates from its numbers, which differ only in
// their style.
type Calendar struct {
	isDate []bool // by style
	epoch  time.Time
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
	codes := map[string]string{}
	for _, format := range root.find("styleSheet", "numFmts").all("numFmt") {
		codes[format.attr("numFmtId")] = format.attr("formatCode")
	}
	for _, style := range root.find("styleSheet", "cellXfs").all("xf") {
		if code, custom := codes[style.attr("numFmtId")]; custom {
			c.isDate = append(c.isDate, showsDate(code))
		} else {
			id, _ := strconv.Atoi(style.attr("numFmtId"))
			c.isDate = append(c.isDate, isBuiltInDate(id))
		}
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

// Spell returns a cell's value, with a date as in 2024-01-05T13:30:00.
func (c Calendar) Spell(cell Cell) string {
	if !cell.isNumber || int(cell.style) >= len(c.isDate) || !c.isDate[cell.style] {
		return cell.Value
	}
	const millisADay, lastDay = 86_400_000, 2_958_465 // of the year 9999
	days, err := strconv.ParseFloat(cell.Value, 64)
	if err != nil || math.Abs(days) > lastDay+1 {
		return cell.Value
	}
	millis := c.epoch.UnixMilli() + int64(math.Round(days*millisADay))
	return time.UnixMilli(millis).UTC().Format("2006-01-02T15:04:05.999")
}
