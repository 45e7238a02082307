package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// neededKinds lists the links without whose part a sheet has lost something. Sound
// files often lack others, such as printer settings or properties.
var neededKinds = strings.Fields(`worksheet chartsheet styles table comments threadedComment person
	drawing vmlDrawing image chart chartEx diagramData oleObject package control ctrlProp cellImage
	sheetMetadata rdRichValue rdRichValueStructure rdRichValueWebImage richValueRel
	pivotTable pivotCacheDefinition pivotCacheRecords externalLink vbaProject`)

// otherEncoding matches XML that parse cannot judge, which add-ins and some libraries write.
var otherEncoding = regexp.MustCompile(`^(?:[^<]{0,3}<\x00|[^<]{0,3}<\?xml[^>]*encoding=["'](?i:utf-16|[^u]))`)

// check fails for a part that is missing or cut short, which a checksum does not tell.
func (r *rewrite) check() {
	if r.book.parts[contentTypesPart] == nil {
		r.fail(missingPart("[Content_Types].xml"))
	}
	kinds := r.reachable()
	kinds[contentTypesPart] = ""
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		r.fail(r.ctx.Err())
		if r.err != nil {
			return
		}
		if r.book.parts[name] == nil {
			continue
		}
		r.checkLinks(name)
		if path.Ext(name) == ".xml" && kinds[name] != "sharedStrings" && !strings.HasPrefix(name, "customxml/") {
			r.fail(r.checkXML(name, kinds[name]))
		}
	}
}

func missingPart(name string) error { return fmt.Errorf("its part %q is missing", name) }

func (r *rewrite) checkLinks(from string) {
	for _, l := range r.linksFrom(from) {
		// Excel writes NULL for a picture that it never had.
		isLost := l.part != "" && r.book.parts[l.part] == nil && path.Base(l.part) != "null"
		if !isLost || !slices.Contains(neededKinds, l.kind) {
			continue
		}
		// Some libraries link these just in case.
		if slices.Contains([]string{"drawing", "vmlDrawing", "image"}, l.kind) {
			data, err := r.book.unpack(from)
			r.fail(err)
			if !bytes.Contains(data, []byte(`"`+l.id+`"`)) {
				continue
			}
		}
		r.fail(missingPart(l.part))
	}
}

// checkXML skips the rows of a sheet, which take long and are parsed wherever they matter.
func (r *rewrite) checkXML(name, kind string) (err error) {
	data := r.frame
	if name != r.own.part {
		data, err = r.book.unpack(name)
	}
	if err != nil || otherEncoding.Match(data[:min(len(data), 100)]) {
		return err
	}
	if kind == "worksheet" {
		if l, err := cutList(data, "sheetData", "row"); err == nil {
			data = l.frame
		}
	}
	hasLinks := r.book.parts[linksPart(name)] != nil
	root, err := parseEach(data, func(root *element) {
		for e := range root.descendants() {
			if !hasLinks && needsLink(e) {
				r.fail(missingPart(linksPart(name)))
			}
		}
	})
	if err == nil && len(root.children) == 0 && (slices.Contains(neededKinds, kind) || name == contentTypesPart) {
		err = errors.New("it is empty")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.book.parts[name].Name, err)
	}
	return nil
}

func needsLink(e *element) bool {
	switch e.name.Local {
	case "drawing", "legacyDrawing", "tablePart", "chart", "blip", "rel":
		return e.attr("id") != "" || e.attr("embed") != ""
	}
	return false
}
