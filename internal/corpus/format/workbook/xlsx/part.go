package xlsx

import (
	"net/url"
	"path"
	"strings"
)

// A link is a relationship from one part to another, or to an outside address.
type link struct {
	id, kind string
	target   string // as it is written
	part     string // "" for an outside address
}

// A part is one XML file of a workbook, parsed.
type part struct {
	name  string
	root  *element
	links map[string]link // by id
}

func (p *part) top() *element { return p.root.top() }

// open parses a part. One that the workbook lacks is empty.
func (w *Workbook) open(name string) (*part, error) {
	if w.parts[name] == nil {
		return &part{name: name, root: new(element)}, nil
	}
	root, err := w.parse(name)
	if err != nil {
		return nil, err
	}
	return w.withLinks(name, root)
}

func (w *Workbook) withLinks(name string, root *element) (*part, error) {
	links, err := w.linksOf(name)
	p := &part{name, root, map[string]link{}}
	for _, l := range links {
		p.links[l.id] = l
	}
	return p, err
}

func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func linksPart(part string) string {
	folder, name := path.Split(part)
	return folder + "_rels/" + name + ".rels"
}

func (w *Workbook) linksOf(part string) ([]link, error) {
	if w.parts[linksPart(part)] == nil {
		return nil, nil
	}
	root, err := w.parse(linksPart(part))
	if err != nil {
		return nil, err
	}
	return linksIn(root, part), nil
}

// linksIn reads the list of the links from a part.
func linksIn(root *element, from string) (links []link) {
	for _, e := range root.find("Relationships").all("Relationship") {
		links = append(links, linkIn(e, from))
	}
	return links
}

func linkIn(e *element, from string) link {
	l := link{id: e.attr("Id"), kind: path.Base(e.attr("Type")), target: e.attr("Target")}
	target := strings.ReplaceAll(l.target, `\`, "/")
	switch {
	case e.attr("TargetMode") == "External":
	case path.IsAbs(target):
		l.part = partKey(target)
	default:
		l.part = partKey(path.Join(path.Dir(from), target))
	}
	return l
}

func partOf(links []link, kind string) string {
	for _, l := range links {
		if strings.EqualFold(l.kind, kind) {
			return l.part
		}
	}
	return ""
}
