package xlsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A shape is something that floats over a sheet: a picture, text box, chart,
// embedded object or control. Newer ones are in a drawing, older ones and the
// boxes of comments in a VML drawing.
type shape struct {
	*element
	column, top, bottom int // the rows count from 1
}

// shapeOf reports whether an element is a shape that is anchored to a cell.
func shapeOf(e *element) (s shape, ok bool) {
	s.element = e
	switch e.name.Local {
	case "oneCellAnchor", "twoCellAnchor", "anchor":
		s.column, s.top = numberIn(e.find("from", "col")), numberIn(e.find("from", "row"))+1
		s.bottom = numberIn(e.find("to", "row")) + 1
		return s, e.child("from") != nil
	}
	data := e.child("ClientData")
	if data == nil {
		return s, false
	}
	if corners := vmlCorners(data); corners != nil {
		s.column, s.top, s.bottom = corners[0], corners[2]+1, corners[6]+1
		ok = true
	}
	if s.isNote() && data.child("Row") != nil { // whose box may start in the row above
		s.column, s.top = numberIn(data.find("Column")), numberIn(data.find("Row"))+1
		ok = true
	}
	return s, ok
}

// vmlCorners returns the column, offset, row and offset of two corners, or nil.
func vmlCorners(data *element) (numbers []int) {
	for field := range strings.SplitSeq(data.find("Anchor").content(), ",") {
		n, _ := strconv.Atoi(strings.TrimSpace(field))
		numbers = append(numbers, n)
	}
	if len(numbers) != 8 {
		return nil
	}
	return numbers
}

func (s shape) isNote() bool { return s.find("ClientData").attr("ObjectType") == "Note" }

// vmlID returns the number by which a sheet's objects and controls name a VML shape.
func (s shape) vmlID() string {
	id := cmp.Or(s.attr("spid"), s.attr("id"))
	return id[strings.LastIndex(id, "_s")+1:]
}

// isAboutSheet reports whether a shape is a chart or slicer, which has nothing
// to do with the row under its corner, unless it fits into that row.
func (s shape) isAboutSheet() bool {
	for e := range s.descendants() {
		if e.is("graphicData") && !strings.HasSuffix(e.attr("uri"), "/diagram") {
			return s.bottom != s.top && s.bottom != s.top+1
		}
	}
	return false
}

func shapesIn(root *element) (shapes []shape) {
	for e := range root.descendants() {
		if s, ok := shapeOf(e); ok {
			shapes = append(shapes, s)
		}
	}
	return shapes
}

// owner returns the row that a shape anchored in the given one belongs to: the
// nearest with values, from there up. It is 0 if there is none.
func (g *Grid) owner(row int) int {
	after, _ := slices.BinarySearch(g.valued, row+1)
	if after == 0 {
		return 0
	}
	return g.valued[after-1]
}

// describe returns the digests and texts that tell a shape from others.
func (w *Workbook) describe(s shape, drawing *part, objects map[string]link) (string, error) {
	var words, outlines []string
	for e := range s.descendants() {
		switch e.name.Local {
		case "p", "textbox":
			words = append(words, strings.TrimSpace(e.content()))
		case "oMath": // whose letters alone would make x/2 equal x²
			words = append(words, "[equation "+digest(e.appendTo(nil))+"]")
		case "prstGeom":
			outlines = append(outlines, "[shape "+e.attr("prst")+"]")
		case "custGeom":
			outlines = append(outlines, "[shape "+digest(e.appendTo(nil))+"]")
		}
		for _, a := range e.attrs {
			l, ok := drawing.links[a.Value]
			if !ok || a.Name.Space == "" || l.kind == "hyperlink" {
				continue
			}
			sum, err := w.digestOf(l)
			if err != nil {
				return "", err
			}
			words = append(words, pictureValue(sum))
		}
	}
	if object, ok := objects[s.vmlID()]; ok { // different files may show the same icon
		sum, err := w.digestOf(object)
		if err != nil {
			return "", err
		}
		words = append(words, "[object "+sum+"]")
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	return cmp.Or(strings.Join(words, " "), strings.Join(outlines, " ")), nil
}
