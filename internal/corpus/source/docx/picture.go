package docx

import (
	"cmp"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"hash"
	"strings"
)

// A sketch sums up what a picture, a drawing or an embedded object shows.
type sketch struct {
	*converter
	hash    hash.Hash
	isImage bool // and nothing else, so that its size and place say nothing
	boxes   []string
}

// picture returns a digest, and the text of any text boxes.
func (c *converter) picture(n *node) string {
	const digestBytes = 6
	s := sketch{converter: c, hash: sha256.New(), isImage: isOneImage(n)}
	s.add(n)
	text := fmt.Sprintf("[picture %x]", s.hash.Sum(nil)[:digestBytes])
	return strings.Join(append([]string{text}, s.boxes...), " ")
}

func isOneImage(n *node) bool {
	if data := n.find("graphicData"); data != nil {
		return data.child("pic") != nil
	}
	shapes := 0
	for _, child := range n.children {
		if child.name != "shapetype" && child.name != "OLEObject" {
			shapes++
		}
	}
	return shapes == 1 && n.child("shape").child("imagedata") != nil
}

func (s *sketch) add(n *node) {
	switch n.name {
	case "txbxContent":
		if text := s.aside(n); text != "" {
			s.boxes = append(s.boxes, text)
		}
		return
	case "docPr", "cNvPr", "shapetype": // names, and a template that only the first picture carries
		return
	}
	if !s.isImage {
		fmt.Fprintf(s.hash, "<%s %q", n.name, n.text)
	}
	for _, a := range n.attrs {
		switch {
		case strings.HasSuffix(a.Name.Space, "/relationships") || a.Name.Local == "relid":
			s.addLinked(a.Value)
		case !s.isImage && !isIdentity(a), s.isImage && changesView(n, a):
			fmt.Fprintf(s.hash, " %s=%q", a.Name.Local, a.Value)
		}
	}
	for _, child := range n.children {
		s.add(child)
	}
}

func (s *sketch) addLinked(id string) {
	if id == "" {
		return
	}
	l := s.links[id]
	if l.isExternal {
		fmt.Fprintf(s.hash, "%q", l.target)
		return
	}
	digest, err := s.digest(l.target)
	s.err = cmp.Or(s.err, err)
	if digest == nil { // nothing tells that two missing pictures are the same
		s.lost++
		digest = fmt.Append(nil, s.parts[s.main].CRC32, s.lost)
	}
	s.hash.Write(digest)
}

// isIdentity is for the attributes that differ between copies of a drawing.
func isIdentity(a xml.Attr) bool {
	switch a.Name.Local {
	case "id", "spid", "anchorId", "editId", "relativeHeight", "gfxdata", "ShapeID", "ObjectID":
		return true
	}
	return a.Name.Space == "xmlns"
}

// changesView is for the attributes that crop, turn or mirror an image. The figures of
// several questions are often cut from one scan.
func changesView(n *node, a xml.Attr) bool {
	name := a.Name.Local
	switch {
	case a.Value == "0" || a.Value == "false":
		return false
	case name == "style":
		return strings.Contains(a.Value, "rotation") || strings.Contains(a.Value, "flip")
	}
	return n.name == "srcRect" || n.name == "xfrm" || strings.HasPrefix(name, "crop")
}
