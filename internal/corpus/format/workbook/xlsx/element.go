package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxDepth is far beyond any workbook, and keeps recursion shallow.
const maxDepth = 1000

var errUnbalanced = errors.New("its XML is incomplete")

// An element is a node of XML that can be edited and written again with its
// prefixes as they were. One without a name is text, or the root.
type element struct {
	name     xml.Name
	attrs    []xml.Attr
	children []*element
	text     string
	from, to uint32 // where it was in the XML
}

// parse returns a root whose children are the top-level nodes of data.
func parse(data []byte) (*element, error) { return parseEach(data, nil) }

// parseEach is parse for a part whose tree would be too large to hold. It hands
// each child of the top element to take, under a root of its own, and keeps none.
func parseEach(data []byte, take func(root *element)) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	open := []*element{{}}
	for {
		offset := uint32(decoder.InputOffset())
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			if len(open) > 1 {
				return nil, errUnbalanced
			}
			return open[0], nil
		} else if err != nil {
			return nil, err
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return nil, errors.New("its XML is nested deeper than 1,000 levels")
			}
			child := &element{name: token.Name, attrs: token.Attr, from: offset}
			parent.children = append(parent.children, child)
			open = append(open, child)
		case xml.EndElement:
			if token.Name != parent.name {
				return nil, errUnbalanced
			}
			parent.to = uint32(decoder.InputOffset())
			open = open[:len(open)-1]
			if take != nil && len(open) == 2 {
				open[1].children = nil
				take(&element{children: []*element{parent}})
			}
		case xml.CharData:
			if len(open) > 1 {
				parent.children = append(parent.children, &element{text: string(token)})
			}
		}
	}
}

var notXML = regexp.MustCompile(`(?i)</?br\s*/?>|<!\[(?:if|endif)[^\]]*\]>|&nbsp;`)

// mendVML rewrites the bits of HTML that Excel leaves in VML drawings.
func mendVML(data []byte) []byte {
	return notXML.ReplaceAllFunc(bytes.ToValidUTF8(data, []byte("\uFFFD")), func(html []byte) []byte {
		switch html[1] {
		case '!', '/':
			return nil
		case 'n', 'N':
			return []byte("\u00A0")
		}
		return []byte("<br/>")
	})
}

// xml.EscapeText would spell out every line break and tab in a text.
var (
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attrEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;",
		"\r", "&#13;", "\n", "&#10;", "\t", "&#9;")
)

func (e *element) appendTo(dst []byte) []byte {
	named := e.name.Local != ""
	if named {
		dst = appendName(append(dst, '<'), e.name)
		for _, a := range e.attrs {
			dst = append(appendName(append(dst, ' '), a.Name), `="`...)
			dst = append(append(dst, attrEscaper.Replace(a.Value)...), '"')
		}
		if len(e.children) == 0 {
			return append(dst, "/>"...)
		}
		dst = append(dst, '>')
	}
	dst = append(dst, textEscaper.Replace(e.text)...)
	for _, child := range e.children {
		dst = child.appendTo(dst)
	}
	if named {
		dst = append(appendName(append(dst, "</"...), e.name), '>')
	}
	return dst
}

func (e *element) document() []byte { return e.appendTo([]byte(xml.Header)) }

// around returns the XML before and after what a container within e holds.
func (e *element) around(container *element) (head, tail []byte, found bool) {
	const gap = "\x00" // which XML cannot hold
	container.setContent(gap)
	return bytes.Cut(e.document(), []byte(gap))
}

// top returns the outermost element under a root.
func (e *element) top() *element { return itemAt(e.elements(), "0") }

func appendName(dst []byte, name xml.Name) []byte {
	if name.Space != "" {
		dst = append(append(dst, name.Space...), ':')
	}
	return append(dst, name.Local...)
}

func (e *element) is(name string) bool { return e.name.Local == name }

func (e *element) attr(name string) string {
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e *element) isSet(name string) bool { return e.attr(name) == "1" || e.attr(name) == "true" }

// set sets an attribute, or removes it for an empty value.
func (e *element) set(name, value string) {
	i := slices.IndexFunc(e.attrs, func(a xml.Attr) bool { return a.Name.Local == name })
	switch {
	case i >= 0 && value == "":
		e.attrs = slices.Delete(e.attrs, i, i+1)
	case i >= 0:
		e.attrs[i].Value = value
	case value != "":
		e.attrs = append(e.attrs, xml.Attr{Name: xml.Name{Local: name}, Value: value})
	}
}

// like makes a new element with the prefix of e.
func (e *element) like(name string, children ...*element) *element {
	return &element{name: xml.Name{Space: e.name.Space, Local: name}, children: children}
}

// number returns an attribute that is a whole number, or 0.
func (e *element) number(name string) int {
	n, _ := strconv.Atoi(e.attr(name))
	return n
}

// numberIn returns an element's text as a whole number, or 0.
func numberIn(e *element) int {
	n, _ := strconv.Atoi(strings.TrimSpace(e.content()))
	return n
}

// child returns the first of a name, or nil.
func (e *element) child(name string) *element {
	for _, child := range e.children {
		if child.is(name) {
			return child
		}
	}
	return nil
}

// find follows a path of names, and returns an empty element if it leads nowhere.
func (e *element) find(path ...string) *element {
	for _, name := range path {
		e = e.child(name)
		if e == nil {
			return new(element)
		}
	}
	return e
}

// itemAt returns an empty element for an index that is not in the list.
func itemAt(items []*element, index string) *element {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || i < 0 || i >= len(items) {
		return new(element)
	}
	return items[i]
}

// elements returns the children that are not text.
func (e *element) elements() []*element {
	if !slices.ContainsFunc(e.children, (*element).isText) {
		return e.children
	}
	return slices.DeleteFunc(slices.Clone(e.children), (*element).isText)
}

func (e *element) isText() bool { return e.name.Local == "" }

// descendants yields all elements within e, each before its children.
func (e *element) descendants() iter.Seq[*element] {
	return func(yield func(*element) bool) { e.walk(yield) }
}

func (e *element) walk(yield func(*element) bool) bool {
	for _, child := range e.children {
		if !child.isText() && (!yield(child) || !child.walk(yield)) {
			return false
		}
	}
	return true
}

func (e *element) all(name string) []*element {
	return slices.DeleteFunc(slices.Clone(e.children), func(child *element) bool { return !child.is(name) })
}

func (e *element) remove(unwanted func(child *element) bool) {
	e.children = slices.DeleteFunc(e.children, unwanted)
}

// content returns the text within, without the reading aids of Japanese text.
// A raised run follows a ^, lest 10² be 102.
func (e *element) content() string {
	if len(e.children) == 0 {
		return e.text
	}
	if len(e.children) == 1 && e.children[0].isText() && !e.holdsRuns() {
		return e.children[0].text
	}
	var text strings.Builder
	if e.is("r") && e.find("rPr", "vertAlign").attr("val") == "superscript" {
		text.WriteByte('^')
	}
	for _, child := range e.children {
		if !child.is("rPh") && (child.name.Local != "" || !e.holdsRuns()) {
			text.WriteString(child.content())
		}
	}
	return text.String()
}

// holdsRuns reports whether text directly within is only indentation.
func (e *element) holdsRuns() bool {
	return e.is("si") || e.is("is") || e.is("r") || e.is("rPr") || e.is("p")
}

func (e *element) setContent(text string) {
	e.children = nil
	if text != "" {
		e.children = []*element{{text: text}}
	}
}
