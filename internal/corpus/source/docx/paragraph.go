package docx

import (
	"cmp"
	"strings"
)

// A paragraph gathers the spans of one.
type paragraph struct {
	*converter
	style string
	spans []span
}

// paragraph returns the text of one, unless its end is deleted and so the next goes on with it.
func (c *converter) paragraph(n *node) (text string, ends bool) {
	settings := n.child("pPr")
	p := paragraph{c, cmp.Or(settings.value("pStyle"), c.styles.usual), c.carried}
	c.carried = nil
	end := settings.child("rPr")
	if end.child("del") != nil || end.child("moveFrom") != nil {
		p.add(n, 0)
		c.carried = p.spans
		return "", false
	}
	label := c.numbering.next(settings, p.style)
	p.add(n, 0)
	return label + spell(p.spans), true
}

// write adds text to the paragraph, or to the code of the field that it stands in.
func (p *paragraph) write(text string, m marks) {
	if text == "" {
		return
	}
	to := &p.spans
	for _, f := range p.fields {
		if f.inCode {
			to = &f.code
		}
	}
	*to = append(*to, span{text, m})
}

// add writes an element, with the marks of the run around it.
func (p *paragraph) add(n *node, m marks) {
	switch n.name {
	case "pPr", "rPr", "sdtPr", "del", "moveFrom":
	case "r":
		p.addRun(n)
	case "tab", "ptab":
		p.write("\t", m)
	case "br", "cr":
		p.write("\n", 0)
	case "noBreakHyphen":
		p.write("-", m)
	case "sym":
		p.write(symbolOf(n), m)
	case "fldChar":
		p.stepField(n)
	case "fldSimple":
		p.write(formulaIn(n.attr("instr")), m)
		p.addChildren(n, m)
	case "oMath":
		p.write("$"+p.formula(n)+"$", 0)
	case "drawing", "pict", "object", "contentPart":
		p.write(p.picture(n), 0)
	case "footnoteReference", "endnoteReference":
		p.write(p.note(n), 0)
	case "ruby":
		p.addChildren(n.child("rubyBase"), m)
		p.write("(", m)
		p.addChildren(n.child("rt"), m)
		p.write(")", m)
	case "AlternateContent":
		before := len(p.spans)
		p.addChildren(n.child("Choice"), m)
		if len(p.spans) == before {
			p.addChildren(n.child("Fallback"), m)
		}
	default:
		p.addChildren(n, m)
	}
}

func (p *paragraph) addChildren(n *node, m marks) {
	for _, child := range n.elements() {
		p.add(child, m)
	}
}

func (p *paragraph) addRun(run *node) {
	own := run.child("rPr")
	setting := func(name string) *node { return p.styles.ofRun(own, p.style, name) }
	m := marksOf(setting)
	for _, child := range run.children {
		if child.name == "t" || child.name == "instrText" && len(p.fields) > 0 {
			p.write(inFont(string(child.text), setting("rFonts").attr("ascii")), m)
		} else {
			p.add(child, m)
		}
	}
}

// aside returns the paragraphs of a text box or a note as one line, so that none can start a question.
func (c *converter) aside(n *node) string {
	fields, carried := c.fields, c.carried
	c.fields, c.carried = nil, nil
	var texts []string
	var visit func(*node)
	visit = func(n *node) {
		for _, child := range n.elements() {
			if child.name != "p" {
				visit(child)
			} else if text, _ := c.paragraph(child); strings.TrimSpace(text) != "" {
				texts = append(texts, strings.TrimSpace(text))
			}
		}
	}
	visit(n)
	if c.isInCode() {
		c.err = cmp.Or(c.err, errOpenField)
	}
	texts = append(texts, spell(c.carried))
	c.fields, c.carried = fields, carried
	return strings.ReplaceAll(strings.TrimSpace(strings.Join(texts, " ")), "\n", " ")
}
