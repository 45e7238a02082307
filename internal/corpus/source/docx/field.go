package docx

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A field has a code, and then the result that Word shows for it.
type field struct {
	inCode bool
	code   []span
}

var errOpenField = errors.New("a field has no end, which hides the text after it")

// isInCode reports whether text now goes into the code of a field, and so is not shown.
func (c *converter) isInCode() bool {
	return slices.ContainsFunc(c.fields, func(f *field) bool { return f.inCode })
}

// stepField follows a field through its beginning, the end of its code, and its end.
func (p *paragraph) stepField(n *node) {
	step := n.attr("fldCharType")
	if step == "begin" {
		p.write(formState(n.child("ffData")), 0)
		p.fields = append(p.fields, &field{inCode: true})
		if len(p.fields) > maxDepth {
			p.err = errDeep
			p.fields = nil
		}
		return
	}
	if len(p.fields) == 0 {
		return
	}
	f := p.fields[len(p.fields)-1]
	if f.inCode {
		f.inCode = false
		p.write(formulaIn(spell(f.code)), 0)
	}
	if step == "end" {
		p.fields = p.fields[:len(p.fields)-1]
	}
}

// formulaIn returns a code that is itself what the reader sees, and "" for any other.
func formulaIn(code string) string {
	code = strings.TrimSpace(code)
	if formulaCode().MatchString(code) {
		return "{" + code + "}"
	}
	return ""
}

// formState returns what a check box or a drop-down list shows, since those have no result.
func formState(form *node) string {
	if box := form.child("checkBox"); box != nil {
		if cmp.Or(box.child("checked"), box.child("default")).isOn() {
			return "☑"
		}
		return "☐"
	}
	list := form.child("ddList")
	entries, chosen := list.all("listEntry"), integer(list.value("result"))
	if 0 <= chosen && chosen < len(entries) {
		return entries[chosen].attr("val")
	}
	return ""
}

// formulaCode allows for the marks of the runs that a code is made of.
var formulaCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:<\w+>|[_^]\{|[\s_])*(?i:eq|symbol)\b`)
})
