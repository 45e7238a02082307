package docx

import "cmp"

// styles has the settings that paragraphs and runs inherit.
type styles struct {
	byID  map[string]*node
	usual string // of a paragraph that names none
}

func newStyles(root *node) styles {
	s := styles{byID: map[string]*node{}}
	for _, style := range root.all("style") {
		id, isDefault := style.attr("styleId"), style.attr("default")
		if id == "" {
			continue
		}
		s.byID[id] = style
		if style.attr("type") == "paragraph" && (isDefault == "1" || isDefault == "true") {
			s.usual = id
		}
	}
	return s
}

// setting follows a path in a style, or else in those that it is based on.
func (s styles) setting(id string, path ...string) *node {
	const mostBases = 20 // they may form a circle
	for range mostBases {
		style := s.byID[id]
		if style == nil {
			break
		}
		n := style
		for _, name := range path {
			n = n.child(name)
		}
		if n != nil {
			return n
		}
		id = style.value("basedOn")
	}
	return nil
}

// ofRun returns a run's own setting, or else that of its style or its paragraph's.
func (s styles) ofRun(own *node, paragraphStyle, name string) *node {
	return cmp.Or(own.child(name), s.setting(own.value("rStyle"), "rPr", name), s.setting(paragraphStyle, "rPr", name))
}
