package xlsx

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

const contentTypesPart = "[content_types].xml"

// A store holds the parts of a workbook while they are edited. It keeps its
// first error, so that the many small steps need not pass errors on.
type store struct {
	source *Workbook
	edited map[string][]byte
	done   map[string]bool   // written already, or dropped
	links  map[string][]link // by the part that they are from
	err    error
}

func newStore(w *Workbook) *store {
	return &store{source: w, edited: map[string][]byte{}, done: map[string]bool{}, links: map[string][]link{}}
}

func (s *store) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// read parses a part as it is now. One that is missing or damaged is empty.
func (s *store) read(name string) *element {
	if s.source.parts[name] == nil {
		return new(element)
	}
	var (
		root *element
		err  error
	)
	if data, ok := s.edited[name]; ok {
		root, err = parse(data)
	} else {
		root, err = s.source.parse(name)
	}
	if err != nil {
		s.fail(err)
		return new(element)
	}
	return root
}

// edit changes a part. If nothing comes of it, the part is copied byte for byte.
func (s *store) edit(name string, change func(root *element)) {
	root := s.read(name)
	if s.changeTree(name, root, change) {
		s.edited[name] = root.document()
	}
}

// discardAll removes elements from a part, at any depth.
func (s *store) discardAll(name string, unwanted func(*element) bool) {
	s.edit(name, func(root *element) {
		root.prune(func(e *element) pruning {
			if unwanted(e) {
				return discard
			}
			return search
		})
	})
}

// editEach is edit for a drawing, which may have a shape for every row. It
// changes one child of the top element at a time, in the part as it came.
func (s *store) editEach(name string, change func(root *element)) {
	if s.source.parts[name] == nil {
		return
	}
	var (
		log      changeLog
		children []byte
	)
	frame, err := s.source.parseEach(name, func(root *element) {
		children = append(children, log.apply(root, change)...)
	})
	s.fail(err)
	if err == nil && s.conclude(name, log) {
		head, tail, _ := frame.around(frame.top())
		s.edited[name] = slices.Concat(head, children, tail)
	}
}

// changeTree reports whether a part's XML has changed.
func (s *store) changeTree(name string, root *element, change func(root *element)) bool {
	var log changeLog
	log.apply(root, change)
	return s.conclude(name, log)
}

// A changeLog is what changes have done to a part.
type changeLog struct {
	changed bool
	named   map[string]bool // has each id of a link that the XML named, and whether it still does
}

// apply returns the XML as it is after the change.
func (c *changeLog) apply(root *element, change func(root *element)) []byte {
	before := root.appendTo(nil)
	c.noteLinks(root, false)
	change(root)
	c.noteLinks(root, true)
	after := root.appendTo(make([]byte, 0, len(before)))
	c.changed = c.changed || !bytes.Equal(before, after)
	return after
}

// noteLinks takes any attribute with a prefix for the id of a link.
func (c *changeLog) noteLinks(root *element, stay bool) {
	if c.named == nil {
		c.named = map[string]bool{}
	}
	for e := range root.descendants() {
		for _, a := range e.attrs {
			if a.Name.Space != "" {
				c.named[a.Value] = c.named[a.Value] || stay
			}
		}
	}
}

// conclude removes the links that a part has stopped naming, since they hold
// addresses and keep other parts alive. It reports whether the part has changed.
func (s *store) conclude(name string, log changeLog) bool {
	if log.changed {
		s.unlink(name, func(l link) bool {
			stays, named := log.named[l.id]
			return named && !stays
		})
	}
	return log.changed
}

func (s *store) linksFrom(name string) []link {
	links, known := s.links[name]
	if !known {
		links = linksIn(s.read(linksPart(name)), name)
		s.links[name] = links
	}
	return links
}

// linked returns the parts of a kind that a part links to.
func (s *store) linked(from, kind string) (parts []string) {
	for _, l := range s.linksFrom(from) {
		if l.kind == kind && l.part != "" && !slices.Contains(parts, l.part) {
			parts = append(parts, l.part)
		}
	}
	return parts
}

func (s *store) unlink(from string, unwanted func(link) bool) {
	if !slices.ContainsFunc(s.linksFrom(from), unwanted) {
		return
	}
	s.discardAll(linksPart(from), func(e *element) bool { return e.is("Relationship") && unwanted(linkIn(e, from)) })
	delete(s.links, from)
}

// reachable returns the parts that links lead to from the top, each with its link's kind.
func (s *store) reachable() map[string]string {
	kinds := map[string]string{"": "", s.source.cellImagesPart(): "cellImage"}
	queue := slices.Collect(maps.Keys(kinds))
	for i := 0; i < len(queue); i++ {
		for _, l := range s.linksFrom(queue[i]) {
			if _, seen := kinds[l.part]; !seen {
				kinds[l.part] = l.kind
				queue = append(queue, l.part)
			}
		}
	}
	return kinds
}

// allOfKind returns the parts of some kinds, wherever they are linked from.
func (s *store) allOfKind(kinds ...string) (parts []string) {
	for name, kind := range s.reachable() {
		if slices.Contains(kinds, kind) {
			parts = append(parts, name)
		}
	}
	slices.Sort(parts)
	return parts
}

// dropUnlinked drops the parts that nothing leads to, such as a removed row's
// picture. Programs find a few parts by their names alone, so those stay.
func (s *store) dropUnlinked() {
	wanted := map[string]bool{
		contentTypesPart: true, "xl/styles.xml": true, "xl/theme/theme1.xml": true,
		"docprops/core.xml": true, "docprops/app.xml": true,
	}
	for name := range s.reachable() {
		wanted[name], wanted[linksPart(name)] = true, true
	}
	for name := range s.source.parts {
		if !wanted[name] {
			s.done[name] = true
		}
	}
	s.discardAll(contentTypesPart, func(e *element) bool {
		return e.is("Override") && !wanted[partKey(e.attr("PartName"))]
	})
}

// create starts a part anew in the output.
func (s *store) create(out *zip.Writer, name string) (io.Writer, error) {
	f := s.source.parts[name]
	s.done[name] = true
	return out.CreateHeader(&zip.FileHeader{Name: f.Name, Method: zip.Deflate, Modified: f.Modified})
}

// writeRest writes the parts that are neither written nor dropped yet.
func (s *store) writeRest(ctx context.Context, out *zip.Writer) error {
	for _, f := range s.source.archive.File {
		if err := ctx.Err(); err != nil {
			return err
		}
		name := partKey(f.Name)
		isHidden := s.source.parts[name] != f // by a later part of the same name
		if s.done[name] || isHidden || strings.HasSuffix(f.Name, "/") {
			continue
		}
		if err := s.writePart(out, name); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) writePart(out *zip.Writer, name string) error {
	data, isEdited := s.edited[name]
	if isEdited {
		w, err := s.create(out, name)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	}
	// A part is copied still packed, so only unpacking it tells whether it is sound.
	f := s.source.parts[name]
	if err := unpackTo(io.Discard, f); err != nil {
		return err
	}
	return out.Copy(f)
}

func unpackTo(w io.Writer, f *zip.File) error {
	r, err := f.Open()
	if err == nil {
		defer r.Close()
		_, err = io.Copy(w, r)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return nil
}
