package docx

import "cmp"

// A note is a footnote or an endnote, with the links of its part.
type note struct {
	*node
	links links
}

func (c *converter) readNotes() error {
	c.notes = map[string]note{}
	for _, kind := range []string{"footnote", "endnote"} {
		part := c.links.to(kind + "s")
		if part == "" {
			continue
		}
		root, err := c.tree(part)
		if err != nil {
			return err
		}
		own, err := c.linksOf(part)
		if err != nil {
			return err
		}
		for _, n := range root.all(kind) {
			c.notes[kind+"Reference"+n.attr("id")] = note{n, own}
		}
	}
	return nil
}

// note returns the text that a reference stands for.
func (c *converter) note(reference *node) string {
	key := reference.name + reference.attr("id")
	n, found := c.notes[key]
	if c.inNote { // Word allows none there, and a chain of them would take quadratic time
		c.err = cmp.Or(c.err, errDeep)
		return ""
	}
	if !found {
		return "[note " + reference.attr("id") + "]"
	}
	delete(c.notes, key) // so that many references cannot multiply its text
	outer := c.links
	c.links, c.inNote = n.links, true
	text := c.aside(n.node)
	c.links, c.inNote = outer, false
	return "[note " + text + "]"
}
