package corpus

import (
	"bytes"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/content"
)

// A picker makes the fields of one record after another from the values of its
// columns, whatever the format. It serves one goroutine.
type picker struct {
	choice
	textWriter
	slots [][][]byte // the cells so far for each of the values that choice.all lists
	found []bool     // by slot: some record had it
	cells []byte     // the content so far, as content.Cells
	added []namedValue
	seen  map[string]bool // the names of content, beyond those that the plans show

	namedContent map[string]bool
	whole, list  tuple
	parts        [][]byte
}

// namedValue is content that may come in several parts.
type namedValue struct {
	name  string
	value []byte
}

// newPicker returns a picker for the chosen columns.
func newPicker(chosen choice) *picker {
	slots := len(chosen.all())
	return &picker{
		choice:       chosen,
		slots:        make([][][]byte, slots),
		found:        make([]bool, slots),
		seen:         map[string]bool{},
		namedContent: map[string]bool{},
	}
}

// start begins a record.
func (p *picker) start() {
	p.reset()
	for slot := range p.slots {
		p.slots[slot] = p.slots[slot][:0]
	}
	p.cells, p.added = p.cells[:0], p.added[:0]
}

// setText gives the cells of the text, for a format that has no columns.
func (p *picker) setText(cells [][]byte) { p.slots[0] = cells }

// takeText takes a value that is plain text.
func (p *picker) takeText(c *columnPlan, value []byte) {
	for _, u := range c.uses {
		p.takeTextFor(u, c, value)
	}
	if c.role != bookkeeping {
		p.takeContent(c, value)
	}
}

// takeTextFor takes a value for one use of its column.
func (p *picker) takeTextFor(u use, c *columnPlan, value []byte) {
	switch {
	case u.path != "":
	case p.isChat && u.slot == 0 && len(value) > 0 && value[0] == '[' && isJSON(value): // as a table stores one
		p.fill(u.slot, c, [][]byte{value})
	default:
		p.slots[u.slot], p.found[u.slot] = append(p.slots[u.slot], value), true
	}
}

// takeJSON takes a value that is JSON.
func (p *picker) takeJSON(c *columnPlan, value []byte) {
	if value[0] == '"' && c.isRead() {
		p.takeText(c, p.textWriter.text(value))
		return
	}
	p.parts = p.parts[:0] // what is taken out of the column's own content
	for _, u := range c.uses {
		from := len(p.parts)
		p.parts = follow(p.parts, value, u.path)
		p.fill(u.slot, c, p.parts[from:])
	}
	for _, path := range c.agreed {
		for _, part := range follow(nil, value, path) {
			p.addContent(c.name+"."+path, p.content(part))
		}
	}
	if c.role == bookkeeping {
		return
	}
	for _, path := range c.disregarded {
		p.parts = follow(p.parts, value, path)
	}
	if len(p.parts) > 0 {
		value = leaveOut(value, p.parts)
	}
	if c.role != answersWithin {
		p.takeContent(c, p.content(value))
		return
	}
	p.takeAnswers(c.name, value)
}

// takeAnswers takes from metadata the members that are named like content, at any depth.
func (p *picker) takeAnswers(name string, value []byte) {
	for _, element := range elementsOf(value) {
		if element[0] == '{' {
			p.takeAnswers(name, element)
		}
	}
	for _, m := range membersOf(value) {
		if p.isNamedContent(m.name) {
			p.addContent(name+"."+m.name, p.content(m.value))
		} else if isContainer(m.value) && strings.Count(name, ".") < deepestAnswer {
			p.takeAnswers(name+"."+m.name, m.value)
		}
	}
}

// deepestAnswer keeps the search linear in a value that is nested without end.
const deepestAnswer = 8

// isNamedContent remembers its answers, since metadata has the same names in every record.
func (p *picker) isNamedContent(name string) bool {
	is, known := p.namedContent[name]
	if !known {
		is = isContentName(name) && roleOfName(name) == allContent
		p.namedContent[strings.Clone(name)] = is
	}
	return is
}

// fill puts what a path has led to into a slot: a cell for each turn, option or element.
func (p *picker) fill(slot int, c *columnPlan, values [][]byte) {
	p.found[slot] = p.found[slot] || len(values) > 0
	isText := slot < len(p.choice.text)
	if len(values) == 1 && isText && isContainer(values[0]) {
		if options := optionsOf(values[0]); options != nil || values[0][0] == '[' {
			values = options
		}
	}
	if turns := turnsOf(values); turns != nil && isText {
		p.slots[slot] = p.appendTurns(p.slots[slot], turns, c.name)
		return
	}
	for _, value := range values {
		p.slots[slot] = append(p.slots[slot], p.element(value, len(values) > 1))
	}
}

// element keeps the brackets of a list that stands among other values.
func (p *picker) element(value []byte, amongOthers bool) []byte {
	if value[0] != '[' || !amongOthers {
		return p.textWriter.text(value)
	}
	from := len(p.scratch)
	p.write(value)
	return p.scratch[from:]
}

// takeContent takes a value as content, if the role of its column allows.
func (p *picker) takeContent(c *columnPlan, value []byte) {
	switch {
	case c.role == answersWithin && len(value) > 0 && isContainer(value) && isJSON(value):
		p.takeAnswers(c.name, value)
	case c.role == answersWithin, c.role == mediaOnly && !namesMedia(value), c.role == unlessStamp && isStamp(value):
	case c.name == system: // a chat may have another within
		p.addContent(system, value)
	case c.role == allContent && c.name == "tools" && len(value) > 0 && isContainer(value) && isJSON(value):
		p.cells = content.Append(p.cells, c.name, p.content(value)) // some layouts keep the list in a string
	case c.role == allContent:
		p.cells = content.Append(p.cells, c.name, value)
	default:
		p.addContent(c.name, value)
	}
}

// declare lists a content column, even if no record fills it.
func (p *picker) declare(name string) {
	if !p.seen[name] && (name != system || p.wantsSystem()) {
		p.seen[name] = true
	}
}

// wantsSystem holds under any --agree: the prompt is a part of the compared column.
func (p *picker) wantsSystem() bool { return !p.agreement.Auto() || p.wants(system) }

// addContent adds a value to the content of a name.
func (p *picker) addContent(name string, value []byte) {
	if len(bytes.TrimSpace(value)) == 0 {
		return
	}
	p.declare(name)
	at := slices.IndexFunc(p.added, func(g namedValue) bool { return g.name == name })
	switch {
	case !p.seen[name]:
	case at < 0:
		p.added = append(p.added, namedValue{name, slices.Clip(value)})
	default:
		p.added[at].value = append(append(p.added[at].value, listSeparator...), value...)
	}
}

// finish returns the record's fields, which are valid until the next start.
func (p *picker) finish() (f fields) {
	for _, g := range p.added {
		p.cells = content.Append(p.cells, g.name, g.value)
	}
	f.content = p.cells
	texts := len(p.choice.text)
	f.text = p.join(p.slots[:texts])
	if p.id >= 0 {
		f.id = p.oneCell(p.slots[texts])
	}
	if p.rank >= 0 {
		f.rank = p.oneCell(p.slots[len(p.slots)-1])
	}
	return f
}

// join returns the text of some slots. A list in the last one is spread out, so
// that it equals the same options in columns. An earlier one stays one cell, or
// nothing would show where it ends.
func (p *picker) join(slots [][][]byte) []byte {
	last := slots[len(slots)-1]
	if len(slots) == 1 && len(last) == 1 && !blank(last[0]) { // by far the commonest
		return last[0]
	}
	for _, slot := range slots[:len(slots)-1] {
		p.whole.add(p.oneCell(slot))
	}
	for _, cell := range last {
		p.whole.add(cell)
	}
	if len(last) == 0 {
		p.whole.add(nil)
	}
	// Options without a stem have no text: their question is a picture, or stands in a row above.
	stemless := p.hasStem && blank(p.whole.cells[0])
	text := p.whole.text()
	if stemless {
		return nil
	}
	return text
}

func (p *picker) oneCell(cells [][]byte) []byte {
	for _, cell := range cells {
		p.list.add(cell)
	}
	return p.list.value(&p.scratch)
}
