package docx

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
)

const maxDepth = 1000

var errDeep = errors.New("its XML is nested too deeply")

// A node is an element with all that it holds. A nil node has no children and no attributes.
type node struct {
	name     string
	attrs    []xml.Attr
	children []*node
	text     []byte
}

// eachChild visits the elements up to the end of the current one. visit must read each to its end.
func eachChild(d *xml.Decoder, visit func(xml.StartElement) error) error {
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) { // within an element, the end is a syntax error instead
			return nil
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := visit(token); err != nil {
				return err
			}
		case xml.EndElement:
			return nil
		}
	}
}

func readNode(d *xml.Decoder, start xml.StartElement, depth int) (*node, error) {
	if depth > maxDepth {
		return nil, errDeep
	}
	n := &node{name: start.Name.Local, attrs: start.Attr}
	for {
		token, err := d.Token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			child, err := readNode(d, token, depth+1)
			if err != nil {
				return nil, err
			}
			n.children = append(n.children, child)
		case xml.CharData:
			n.text = append(n.text, token...)
		case xml.EndElement:
			return n, nil
		}
	}
}

func (n *node) elements() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) all(name string) (named []*node) {
	for _, child := range n.elements() {
		if child.name == name {
			named = append(named, child)
		}
	}
	return named
}

func (n *node) child(name string) *node {
	for _, child := range n.elements() {
		if child.name == name {
			return child
		}
	}
	return nil
}

// find returns the first element of a name at any depth.
func (n *node) find(name string) *node {
	for _, child := range n.elements() {
		if child.name == name {
			return child
		}
		if found := child.find(name); found != nil {
			return found
		}
	}
	return nil
}

func (n *node) attr(name string) string {
	if n == nil {
		return ""
	}
	for _, a := range n.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// value returns the setting that a child holds.
func (n *node) value(child string) string { return n.child(child).attr("val") }

// isOn is for a setting that holds by being there, unless its value says otherwise.
func (n *node) isOn() bool {
	switch n.attr("val") {
	case "0", "false", "off", "none", "nil":
		return false
	}
	return n != nil
}

// integer is 0 for what is no number.
func integer(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
