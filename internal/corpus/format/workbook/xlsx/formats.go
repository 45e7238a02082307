package xlsx

import (
	"strconv"
	"strings"
	"sync/atomic"
)

const mostStyles = 1 << 16

// A styleSet has the styles of rows and their cells. It is filled on all cores.
type styleSet []atomic.Bool

func (s styleSet) note(row *element) {
	s.add(row, "s")
	for _, c := range row.children {
		s.add(c, "s")
	}
}

func (s styleSet) add(e *element, attr string) {
	style := 0
	if e.attr(attr) != "" {
		style = e.number(attr)
	}
	// Reading first spares the cores from passing the memory back and forth.
	if 0 <= style && style < len(s) && !s[style].Load() {
		s[style].Store(true)
	}
}

func (s styleSet) has(style int) bool { return style < len(s) && s[style].Load() }

// forgetFormats removes the number formats that nothing has any more, since one may hold any text.
func (r *rewrite) forgetFormats() {
	const firstCustom = 164
	r.edit(partOf(r.book.links, "styles"), func(root *element) {
		r.forgetRuleFormats(root)
		needed := r.formatsBesideCells(root)
		styles := root.find("styleSheet", "cellXfs").all("xf")
		for i, style := range styles {
			if i == 0 || r.used.styles.has(i) {
				needed[style.number("numFmtId")] = true
			}
		}
		isGone := func(e *element) bool { return e.number("numFmtId") >= firstCustom && !needed[e.number("numFmtId")] }
		for _, style := range styles {
			if isGone(style) {
				style.set("numFmtId", "0")
			}
		}
		root.prune(func(e *element) pruning {
			if e.is("styleSheet") || e.is("numFmts") {
				return search
			}
			return discardIf(e.is("numFmt") && isGone(e))
		})
	})
}

// formatsBesideCells returns those of named styles, rules and pivot tables, and notes the columns' styles as used.
func (r *rewrite) formatsBesideCells(styles *element) map[int]bool {
	for _, s := range r.sheets {
		for _, column := range s.frame.top().find("cols").all("col") {
			r.used.styles.add(column, "style")
		}
	}
	users := []*element{styles.find("styleSheet", "cellStyleXfs"), styles.find("styleSheet", "dxfs")}
	for _, name := range r.allOfKind("pivotTable", "pivotCacheDefinition") {
		users = append(users, r.read(name))
	}
	formats := map[int]bool{}
	for _, user := range users {
		for e := range user.descendants() {
			formats[e.number("numFmtId")] = true
		}
	}
	return formats
}

// forgetRuleFormats takes the number format out of each style for rules and tables that none of them names.
func (r *rewrite) forgetRuleFormats(styles *element) {
	users := []*element{styles}
	for _, s := range r.sheets {
		users = append(users, s.frame)
	}
	for _, name := range r.allOfKind("table", "pivotTable", "queryTable", "namedSheetView") {
		users = append(users, r.read(name))
	}
	named := map[string]bool{}
	for _, user := range users {
		for e := range user.descendants() {
			for _, a := range e.attrs {
				if strings.HasSuffix(strings.ToLower(a.Name.Local), "dxfid") {
					named[a.Value] = true
				}
			}
		}
	}
	for i, style := range styles.find("styleSheet", "dxfs").all("dxf") {
		if !named[strconv.Itoa(i)] {
			style.remove(func(e *element) bool { return e.is("numFmt") })
		}
	}
}
