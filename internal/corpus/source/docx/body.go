package docx

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// A converter walks the body of one document.
type converter struct {
	*archive
	main      string
	links     links // of the part that is being read
	styles    styles
	numbering *numbering
	notes     map[string]note

	fields  []*field // that have begun and not ended
	carried []span   // of paragraphs whose ends are deleted
	inNote  bool     // a footnote or an endnote is being read
	lost    int      // how many pictures were missing
	kept    int64    // bytes of XML that stay in memory throughout
	err     error    // the first from within a paragraph
}

// WriteText writes the text of the document that r holds.
func WriteText(ctx context.Context, w io.Writer, r io.ReaderAt, size int64, limits Limits) error {
	a, err := openArchive(ctx, r, size, limits)
	if err != nil {
		return err
	}
	c := &converter{archive: a}
	if err := c.readParts(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	writeLine := func(line string) error {
		_, err := out.WriteString(line + "\n")
		return err
	}
	err = a.decode(c.main, func(d *xml.Decoder) error {
		isDocument := false
		err := eachChild(d, func(root xml.StartElement) error {
			isDocument = root.Name.Local == "document"
			return c.blocks(d, 0, writeLine)
		})
		if err == nil && !isDocument {
			return errors.New("it holds no Word document")
		}
		return err
	})
	if err == nil && c.isInCode() {
		return errOpenField
	}
	if err == nil && len(c.carried) > 0 {
		err = writeLine(spell(c.carried))
	}
	return cmp.Or(err, out.Flush())
}

// IsDocument tells a Word document from other zip archives.
func IsDocument(r io.ReaderAt, size int64) bool {
	a, err := openArchive(context.Background(), r, size, Limits{Unpacked: 1 << 62})
	return err == nil && a.parts[usualMain] != nil
}

const usualMain = "/word/document.xml"

// readParts reads what the body refers to.
func (c *converter) readParts() error {
	top, err := c.linksOf("/")
	if err != nil {
		return err
	}
	c.main = cmp.Or(top.to("officeDocument"), usualMain)
	c.links, err = c.linksOf(c.main)
	if err != nil {
		return err
	}
	root, err := c.tree(c.links.to("styles"))
	if err != nil {
		return err
	}
	c.styles = newStyles(root)
	root, err = c.tree(c.links.to("numbering"))
	if err != nil {
		return err
	}
	c.numbering = newNumbering(root, c.styles)
	err = c.readNotes()
	c.kept = c.held
	return err
}

// blocks emits the paragraphs and table rows within the current element.
func (c *converter) blocks(d *xml.Decoder, depth int, emit func(string) error) error {
	if depth > maxDepth {
		return errDeep
	}
	return eachChild(d, func(start xml.StartElement) error {
		switch start.Name.Local {
		case "p", "oMath", "oMathPara":
			n, err := readNode(d, start, depth)
			if err != nil {
				return err
			}
			text, ends := c.paragraph(n)
			c.held = c.kept
			if c.err != nil || !ends {
				return c.err
			}
			return emit(text)
		case "tr":
			return c.row(d, depth+1, emit)
		case "altChunk": // leaving it out could lose whole questions
			return ErrImported
		case "del", "moveFrom", "Fallback":
			return d.Skip()
		}
		return c.blocks(d, depth+1, emit)
	})
}

// row puts tabs between its cells. If one has several lines, each cell starts a line,
// since a label counts only there.
func (c *converter) row(d *xml.Decoder, depth int, emit func(string) error) error {
	var cells []string
	isDeleted := false
	err := eachChild(d, func(start xml.StartElement) error {
		switch {
		case isDeleted, start.Name.Local != "trPr" && !holdsCells(start):
			return d.Skip()
		case start.Name.Local == "trPr":
			n, err := readNode(d, start, depth)
			isDeleted = n.child("del") != nil
			return err
		}
		var lines []string
		err := c.blocks(d, depth+1, func(line string) error {
			lines = append(lines, line)
			return nil
		})
		cells = append(cells, strings.Trim(strings.Join(lines, "\n"), "\n"))
		return err
	})
	if err != nil || isDeleted {
		return err
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		return emit(strings.Join(cells, "\n"))
	}
	return emit(strings.Join(cells, "\t"))
}

func holdsCells(start xml.StartElement) bool {
	return start.Name.Local == "tc" || start.Name.Local == "sdt" || start.Name.Local == "customXml"
}
