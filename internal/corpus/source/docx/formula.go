package docx

import "strings"

// formula spells an element of Office Math. Whatever has no shorter form is its
// name, its settings and its arguments, so that no structure is lost.
func (c *converter) formula(n *node) string {
	arg := func(name string) string { return "{" + c.formulas(n.child(name)) + "}" }
	switch n.name {
	case "oMath", "e", "ins", "moveTo", "box", "fName", "sdt", "sdtContent":
		return c.formulas(n)
	case "del", "moveFrom", "bookmarkStart", "bookmarkEnd", "proofErr":
		return ""
	case "r":
		return c.formulaRun(n)
	case "sSup":
		return c.base(n) + "^" + arg("sup")
	case "sSub":
		return c.base(n) + "_" + arg("sub")
	case "sSubSup":
		return c.base(n) + "_" + arg("sub") + "^" + arg("sup")
	case "f":
		if n.child("fPr").value("type") == "noBar" {
			return `\atop` + arg("num") + arg("den")
		}
		return `\frac` + arg("num") + arg("den")
	case "rad":
		if degree := c.formulas(n.child("deg")); degree != "" {
			return `\sqrt[` + degree + "]" + arg("e")
		}
		return `\sqrt` + arg("e")
	case "d":
		return c.bracketed(n)
	}
	if isSettings(n) {
		return ""
	}
	var out strings.Builder
	out.WriteString(`\` + n.name)
	for _, setting := range n.child(n.name + "Pr").elements() {
		switch setting.name {
		case "chr", "pos", "show", "strikeH", "strikeV", "strikeBLTR", "strikeTLBR": // the rest are layout
			out.WriteString("[" + setting.name + "=" + setting.attr("val") + "]")
		}
	}
	for _, child := range n.children {
		if !isSettings(child) {
			out.WriteString("{" + c.argument(child) + "}")
		}
	}
	return out.String()
}

func isSettings(n *node) bool { return strings.HasSuffix(n.name, "Pr") }

func (c *converter) formulas(n *node) string {
	var out strings.Builder
	for _, child := range n.elements() {
		out.WriteString(c.formula(child))
	}
	return out.String()
}

func (c *converter) argument(n *node) string {
	if n.name == "mr" || n.name == "r" { // a row of a matrix has arguments of its own
		return c.formula(n)
	}
	return c.formulas(n)
}

// base returns what a script is attached to.
func (c *converter) base(n *node) string {
	text := c.formulas(n.child("e"))
	if len([]rune(text)) == 1 {
		return text
	}
	return "{" + text + "}"
}

func (c *converter) formulaRun(run *node) string {
	p := paragraph{converter: c}
	p.addRun(run)
	// Braces that are typed must not pass for structure.
	text := strings.NewReplacer("{", `\{`, "}", `\}`, "\n", " ").Replace(spell(p.spans))
	if script := run.child("rPr").value("scr"); script != "" && script != "roman" {
		text = `\` + script + "{" + text + "}"
	}
	if strings.HasPrefix(run.child("rPr").value("sty"), "b") { // a vector
		text = `\mathbf{` + text + "}"
	}
	return text
}

func (c *converter) bracketed(n *node) string {
	sign := func(name, usual string) string {
		setting := n.child("dPr").child(name)
		if setting == nil {
			return usual
		}
		return strings.NewReplacer("{", `\{`, "}", `\}`).Replace(setting.attr("val"))
	}
	var parts []string
	for _, e := range n.all("e") {
		parts = append(parts, c.formulas(e))
	}
	return sign("begChr", "(") + strings.Join(parts, sign("sepChr", "|")) + sign("endChr", ")")
}
