package xlsx

import "sync/atomic"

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

// forgetFormats removes the number formats that only removed rows have, since one may hold any text.
func (r *rewrite) forgetFormats() {
	const firstCustom = 164
	r.edit(partOf(r.book.links, "styles"), func(root *element) {
		styles := root.find("styleSheet", "cellXfs").all("xf")
		needed := r.formatsBesideCells(root)
		gone := map[int]bool{}
		for i, style := range styles {
			id := style.number("numFmtId")
			needed[id] = needed[id] || id < firstCustom || i == 0 || r.used.styles.has(i)
			gone[id] = !needed[id] && (gone[id] || r.used.removedStyles.has(i))
		}
		for _, style := range styles {
			if gone[style.number("numFmtId")] {
				style.set("numFmtId", "0")
			}
		}
		root.prune(func(e *element) fate {
			if e.is("styleSheet") || e.is("numFmts") {
				return search
			}
			return discardIf(e.is("numFmt") && gone[e.number("numFmtId")])
		})
	})
}

// formatsBesideCells returns the formats of named styles and pivot tables, and notes the styles of columns as used.
func (r *rewrite) formatsBesideCells(styles *element) map[int]bool {
	for _, s := range r.sheets {
		for _, column := range s.frame.top().find("cols").all("col") {
			r.used.styles.add(column, "style")
		}
	}
	users := []*element{styles.find("styleSheet", "cellStyleXfs")}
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
