package xlsx

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// marks has a bit for each of markNames.
type marks uint8

var markNames = [...]string{
	"underlined", "double underlined", "struck through", "dotted", "bold", "italic", "subscript",
}

// seenOnSpaces are the underlines, which make a blank to fill in.
const seenOnSpaces marks = 1<<0 | 1<<1

// marksOf reads a font, or the properties of a run.
func marksOf(font *element) (found marks) {
	value := func(name string) string {
		e := font.child(name)
		if e == nil {
			return ""
		}
		switch e.attr("val") {
		case "0", "false", "none":
			return ""
		case "":
			return "on"
		}
		return e.attr("val")
	}
	underline := value("u")
	double := strings.HasPrefix(underline, "double")
	for bit, isSet := range [len(markNames)]bool{
		underline != "" && !double, double, value("strike") != "", value("em") != "",
		value("b") != "", value("i") != "", value("vertAlign") == "subscript",
	} {
		if isSet {
			found |= 1 << bit
		}
	}
	return found
}

// A run is a stretch of a cell's text in one font.
type run struct {
	text     string
	marks    marks
	inherits bool // the font is the cell's
}

// A richText is a text of several runs, which many cells may share.
type richText struct {
	runs      []run
	described sync.Map // by the marks of the cell's font
}

// richTextOf returns nil for a text in one font.
func richTextOf(item *element) *richText {
	if item.child("r") == nil {
		return nil
	}
	rich := new(richText)
	for _, e := range item.children {
		if e.is("t") {
			rich.runs = append(rich.runs, run{text: unescape(e.content()), inherits: true})
		} else if e.is("r") {
			text := unescape(e.find("t").content())
			rich.runs = append(rich.runs, run{text, marksOf(e.find("rPr")), e.child("rPr") == nil})
		}
	}
	return rich
}

// emphasis describes the parts of a cell's text that stand out from the rest.
func (w *Workbook) emphasis(rich *richText, cell *element) string {
	if rich == nil {
		return ""
	}
	var own marks
	style, _ := strconv.Atoi(cell.attr("s"))
	if fonts := w.fontMarks(); style >= 0 && style < len(fonts) {
		own = fonts[style]
	}
	if known, ok := rich.described.Load(own); ok {
		return known.(string)
	}
	var kinds []string
	for bit, name := range markNames {
		if parts := rich.marked(1<<bit, own); parts != nil {
			kinds = append(kinds, name+": "+strings.Join(parts, ", "))
		}
	}
	description := strings.Join(kinds, "; ")
	rich.described.Store(own, description)
	return description
}

// marked returns the parts that have a mark, or nil if the whole text has it.
func (r *richText) marked(mark, own marks) (parts []string) {
	var (
		whole    strings.Builder
		spans    [][2]int
		end      int // of the last run that is unmarked and not only spaces
		hasPlain bool
	)
	for _, run := range r.runs {
		if run.inherits {
			run.marks = own
		}
		from := whole.Len()
		whole.WriteString(run.text)
		switch {
		case run.marks&mark == 0 && strings.TrimSpace(run.text) != "":
			hasPlain, end = true, whole.Len()
		case run.marks&mark == 0 || run.text == "":
		case len(spans) > 0 && spans[len(spans)-1][1] > end:
			spans[len(spans)-1][1] = whole.Len()
		default:
			spans = append(spans, [2]int{from, whole.Len()})
		}
	}
	if !hasPlain {
		return nil
	}
	text := whole.String()
	for _, span := range spans {
		part := strings.TrimSpace(text[span[0]:span[1]])
		if part == "" {
			if mark&seenOnSpaces != 0 {
				parts = append(parts, "(blank)")
			}
			continue
		}
		// The same word may stand in the text twice.
		if earlier := strings.Count(text[:span[0]], part); earlier > 0 {
			part = fmt.Sprintf("%s (occurrence %d)", part, earlier+1)
		}
		parts = append(parts, part)
	}
	return parts
}

// readFontMarks returns the marks of each cell style. Styles that cannot be
// read have none: the texts are still there, and writing reports the damage.
func (w *Workbook) readFontMarks() (byStyle []marks) {
	root, err := w.parse(partOf(w.links, "styles"))
	if err != nil {
		return nil
	}
	fonts := root.find("styleSheet", "fonts").all("font")
	for _, style := range root.find("styleSheet", "cellXfs").all("xf") {
		byStyle = append(byStyle, marksOf(itemAt(fonts, style.attr("fontId"))))
	}
	return byStyle
}
