package xlsx

import (
	"bytes"
	"context"
	"io"
	"path"
	"slices"
	"sort"
	"strconv"

	"github.com/klauspost/compress/zip"

	"github.com/neardup/neardup/internal/parallel"
)

// An Edit is the changes to a sheet. Its rows go by their old numbers.
type Edit struct {
	Removed []int // ascending; the rows below move up

	Columns  int // of strings, to add right of all that is in FirstRow and below
	FirstRow int
	Values   func(row int, dst []string) []string // appends a row's, if it gets any; called on all cores
}

// Write writes the workbook with the sheet edited.
func (g *Grid) Write(ctx context.Context, w io.Writer, edit Edit, threads int) error {
	s := shift(edit.Removed)
	var edited map[string][]byte
	if len(s) > 0 {
		var err error
		if edited, err = g.editParts(s); err != nil {
			return err
		}
	}
	out := zip.NewWriter(w)
	for _, f := range g.book.archive.File {
		part := partKey(f.Name)
		data, isEdited := edited[part]
		err := ctx.Err()
		switch {
		case err != nil:
		case part == g.part && len(s)+edit.Columns > 0:
			err = replace(out, f, func(w io.Writer) error { return g.writeSheet(ctx, w, edit, threads) })
		case data != nil:
			err = replace(out, f, func(w io.Writer) error { _, err := w.Write(data); return err })
		case !isEdited && !f.FileInfo().IsDir():
			err = out.Copy(f)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

func replace(out *zip.Writer, f *zip.File, write func(io.Writer) error) error {
	w, err := out.CreateHeader(&zip.FileHeader{Name: f.Name, Method: zip.Deflate, Modified: f.Modified})
	if err != nil {
		return err
	}
	return write(w)
}

// editParts returns the other parts that change, with nil for one that goes.
func (g *Grid) editParts(s shift) (map[string][]byte, error) {
	links, err := g.book.linksOf(g.part)
	if err != nil {
		return nil, err
	}
	edits := map[string]func(root *element){}
	for _, l := range links {
		switch l.kind {
		case "table":
			edits[l.part] = s.moveTable
		case "comments", "threadedComment", "drawing":
			edits[l.part] = func(root *element) { s.move(root) }
		}
	}
	edited := map[string][]byte{}
	// The order of calculation lists cells by address, and is rebuilt if absent.
	if chain := partOf(g.book.links, "calcChain"); chain != "" {
		edited[chain] = nil
		edits[linksPart(g.book.main)] = func(root *element) {
			root.find("Relationships").remove(func(e *element) bool { return path.Base(e.attr("Type")) == "calcChain" })
		}
		edits["[content_types].xml"] = func(root *element) {
			root.find("Types").remove(func(e *element) bool { return partKey(e.attr("PartName")) == chain })
		}
	}
	for part, edit := range edits {
		if g.book.parts[part] == nil {
			continue
		}
		root, err := g.book.parse(part)
		if err != nil {
			return nil, err
		}
		edit(root)
		edited[part] = root.document()
	}
	return edited, nil
}

func (g *Grid) writeSheet(ctx context.Context, w io.Writer, edit Edit, threads int) error {
	s := shift(edit.Removed)
	l, err := g.book.cut(g.part, "sheetData", "row")
	if err != nil {
		return err
	}
	frame, err := parse(l.frame)
	if err != nil {
		return err
	}
	heirs, err := g.mergeHeirs(l, frame, s)
	if err != nil {
		return err
	}
	const gap = "\x00" // which XML cannot hold
	s.move(frame)
	var free int
	if edit.Columns > 0 {
		if free, err = g.widen(frame.find("worksheet"), edit.FirstRow, edit.Columns); err != nil {
			return err
		}
	}
	frame.find("worksheet", "sheetData").setContent(gap)
	head, tail, found := bytes.Cut(frame.document(), []byte(gap))
	if !found {
		return errUnbalanced
	}

	if _, err := w.Write(head); err != nil {
		return err
	}
	err = parallel.Write(ctx, threads, len(l.pieces), w, func(_, k int, buf []byte) ([]byte, error) {
		root, err := parse(l.pieces[k])
		if err != nil {
			return nil, err
		}
		var values []string
		for i, row := range root.all("row") {
			old := g.rows[g.pieces[k]+i].Number
			number, removed := s.row(old)
			if removed {
				continue
			}
			for _, heir := range heirs[old] {
				put(row, heir)
			}
			if len(s) > 0 {
				g.moveRow(row, s, old, number)
			}
			if edit.Columns > 0 {
				values = edit.Values(old, values[:0])
				if err := addCells(row, number, free, values); err != nil {
					return nil, err
				}
			}
			buf = row.appendTo(buf)
		}
		return buf, nil
	})
	if err == nil {
		_, err = w.Write(tail)
	}
	return err
}

// moveRow renumbers a row. A formula stays one if it reads only its own row, or
// has no stored result; any other could now give another value, so its result
// takes its place.
func (g *Grid) moveRow(row *element, s shift, old, number int) {
	row.set("r", strconv.Itoa(number))
	for _, c := range cells(row) {
		if at, ok := parseAddress(c.attr("r")); ok {
			c.set("r", address{at.letters, number}.String())
		}
		hasResult := c.find("v").content() != "" && !g.book.isPending(c)
		c.remove(func(f *element) bool {
			if !f.is("f") {
				return false
			}
			text, local := s.formula(f.content(), old)
			f.setContent(text)
			f.set("ref", s.area(f.attr("ref")))
			stays := local && (f.attr("t") == "" || f.attr("t") == "normal")
			return !stays && hasResult
		})
	}
}

// mergeHeirs finds the cells that hold the value of a merged range and are in a
// removed row. It returns them by the first row of their range that stays.
func (g *Grid) mergeHeirs(l list, frame *element, s shift) (map[int][]*element, error) {
	heirs, parsed := map[int][]*element{}, map[int][]*element{}
	for _, merge := range frame.find("worksheet", "mergeCells").all("mergeCell") {
		top, bottom, ok := parseRange(merge.attr("ref"))
		if _, removed := s.row(top.row); !ok || !removed {
			continue
		}
		at := sort.Search(len(g.rows), func(i int) bool { return g.rows[i].Number >= top.row })
		heir := slices.IndexFunc(g.rows[at:], func(r Row) bool {
			_, removed := s.row(r.Number)
			return !removed || r.Number > bottom.row
		})
		if heir < 0 || g.rows[at+heir].Number > bottom.row {
			continue
		}
		k := sort.SearchInts(g.pieces, at+1) - 1
		if parsed[k] == nil {
			root, err := parse(l.pieces[k])
			if err != nil {
				return nil, err
			}
			parsed[k] = root.all("row")
		}
		for column, c := range cells(parsed[k][at-g.pieces[k]]) {
			if column == top.column() {
				own := *c // a copy, since damaged ranges may share their corner
				own.attrs, own.children = slices.Clone(c.attrs), slices.Clone(c.children)
				own.set("r", top.String())
				own.remove(func(e *element) bool { return e.is("f") })
				number := g.rows[at+heir].Number
				heirs[number] = append(heirs[number], &own)
			}
		}
	}
	return heirs, nil
}

// put puts a cell into a row, in place of the row's own in that column.
func put(row, cell *element) {
	at, _ := parseAddress(cell.attr("r"))
	from, to := len(row.children), len(row.children)
	for column, c := range cells(row) {
		if column >= at.column() {
			from = slices.Index(row.children, c)
			if to = from; column == at.column() {
				to++
			}
			break
		}
	}
	row.children = slices.Replace(row.children, from, to, cell)
}
