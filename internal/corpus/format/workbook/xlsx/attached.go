package xlsx

import (
	"cmp"
	"slices"
	"strings"
)

// attach gives rows and cells what other parts hold for them.
func (g *Grid) attach(frame *element) error {
	sheet, err := g.book.withLinks(g.part, frame)
	if err != nil {
		return err
	}
	if err := g.showPictures(); err != nil {
		return err
	}
	g.readAddresses()
	g.attachLinks(sheet)
	for _, row := range g.rows {
		if slices.ContainsFunc(row.Cells, Cell.hasValue) {
			g.valued = append(g.valued, row.Number)
		}
	}
	links, err := g.book.linksOf(g.part)
	if err != nil {
		return err
	}
	if err := g.attachComments(links); err != nil {
		return err
	}
	return g.attachShapes(sheet, links)
}

func (g *Grid) attachLinks(sheet *part) {
	for _, e := range sheet.top().find("hyperlinks").all("hyperlink") {
		linked, ok := parseArea(e.attr("ref"))
		if !ok {
			continue
		}
		target := sheet.links[e.attr("id")].target
		if location := e.attr("location"); location != "" {
			target += "#" + location
		}
		for _, row := range g.rows[g.rowIndex(linked.top.row):g.rowIndex(linked.bottom.row+1)] {
			for i, c := range row.Cells {
				if linked.overlaps(cellAt(c.Column, row.Number)) {
					row.Cells[i].Link = target
				}
			}
		}
	}
}

// An attachment is a text that belongs to a row.
type attachment struct {
	column, row int
	text        string
}

// distribute joins the texts of each row in order of column, into a field of that row.
func (g *Grid) distribute(all []attachment, field func(*Row) *string) {
	slices.SortStableFunc(all, func(a, b attachment) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	var texts []string
	for k, a := range all {
		if a.text != "" {
			texts = append(texts, a.text)
		}
		if k+1 < len(all) && all[k+1].row == a.row {
			continue
		}
		if i := g.rowIndex(a.row); i < len(g.rows) && g.rows[i].Number == a.row {
			*field(&g.rows[i]) = strings.Join(texts, "\n")
		}
		texts = texts[:0]
	}
}

func (g *Grid) attachComments(links []link) error {
	var all []attachment
	threaded := map[area]bool{} // such a cell also has a note, for older programs
	for _, kind := range []string{"threadedComment", "comments"} {
		comments, err := g.book.open(partOf(links, kind))
		if err != nil {
			return err
		}
		for e := range comments.root.descendants() {
			at, ok := parseArea(e.attr("ref"))
			if !ok || e.is("comment") && threaded[at] {
				continue
			}
			threaded[at] = e.is("threadedComment")
			text := strings.TrimSpace(unescape(e.find("text").content()))
			g.anchored = append(g.anchored, at.top.row)
			all = append(all, attachment{at.top.column, g.owner(at.top.row), text})
		}
	}
	g.distribute(all, func(r *Row) *string { return &r.Comments })
	return nil
}

func (g *Grid) attachShapes(sheet *part, links []link) error {
	objects := map[string]link{} // by the id of the VML shape that shows each
	for e := range sheet.top().find("oleObjects").descendants() {
		if e.is("oleObject") {
			objects["s"+e.attr("shapeId")] = sheet.links[e.attr("id")]
		}
	}
	var all []attachment
	for _, l := range links {
		if l.kind != "drawing" && l.kind != "vmlDrawing" || g.book.parts[l.part] == nil {
			continue
		}
		drawing, err := g.book.withLinks(l.part, nil)
		if err != nil {
			return err
		}
		var failure error
		_, err = g.book.parseEach(l.part, func(root *element) {
			for _, s := range shapesIn(root) {
				if s.isNote() || s.isAboutSheet() {
					continue
				}
				text, err := g.book.describe(s, drawing, objects)
				failure = cmp.Or(failure, err)
				g.anchored = append(g.anchored, s.top)
				all = append(all, attachment{s.column, g.owner(s.top), text})
			}
		})
		if err := cmp.Or(err, failure); err != nil {
			return err
		}
	}
	g.distribute(all, func(r *Row) *string { return &r.Pictures })
	return nil
}
