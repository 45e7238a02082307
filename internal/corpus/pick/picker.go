package pick

import (
	"bytes"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/content"
)

// A Picker makes the fields of one record after another from the values of its
// columns, whatever the format. It serves one goroutine.
type Picker struct {
	column.Choice
	textWriter
	slots [][][]byte // the cells so far for each of the values that Choice.All lists
	found []bool     // by slot: some record had it
	cells []byte     // the content so far, as content.Cells
	row   []byte     // the whole row so far, if that is kept
	added []namedValue
	Seen  map[string]bool // the names of content, beyond those that the plans show

	namedContent map[string]bool
	whole, list  tuple
	parts        [][]byte

	others [][]byte // with EveryField, the fields of the columns that were not chosen
	apart  [][]byte // and those that come last, so as to stand between no others
	joined []byte

	members []jsonscan.Member // with HasSeveral, the values of the text columns
}

// namedValue is content that may come in several parts.
type namedValue struct {
	name  string
	value []byte
}

// New returns a picker for the chosen columns.
func New(chosen column.Choice) *Picker {
	slots := len(chosen.All())
	return &Picker{
		Choice:       chosen,
		slots:        make([][][]byte, slots),
		found:        make([]bool, slots),
		Seen:         map[string]bool{},
		namedContent: map[string]bool{},
	}
}

// Start begins a record.
func (p *Picker) Start() {
	p.reset()
	for slot := range p.slots {
		p.slots[slot] = p.slots[slot][:0]
	}
	p.cells, p.added, p.row = p.cells[:0], p.added[:0], p.row[:0]
	p.others, p.apart, p.members = p.others[:0], p.apart[:0], p.members[:0]
}

// Copy adds the value of a column to the whole row, if that is kept.
func (p *Picker) Copy(c *column.Plan, value []byte, isJSON bool) {
	if p.WholeRows {
		p.CopyCell(batch.Cell{Name: c.Name, TextSlot: c.TextSlot(), Value: value, IsJSON: isJSON})
	}
}

// CopyCell is Copy for a value that stands in no column of the file.
func (p *Picker) CopyCell(cell batch.Cell) {
	if p.WholeRows {
		p.row = batch.AppendCell(p.row, cell)
	}
}

// SetText gives the cells of the text, for a format that has no columns.
func (p *Picker) SetText(cells [][]byte) { p.slots[0] = cells }

// TakeText takes a value that is plain text.
func (p *Picker) TakeText(c *column.Plan, value []byte) {
	for _, u := range c.Uses {
		p.TakeTextFor(u, c, value)
	}
	if c.Role != column.Bookkeeping {
		p.TakeContent(c, value)
	}
}

// TakeTextFor takes a value for one use of its column.
func (p *Picker) TakeTextFor(u column.Use, c *column.Plan, value []byte) {
	switch {
	case u.Path != "":
	case p.EveryField && u.IsText:
		p.slots[u.Slot] = p.appendField(p.slots[u.Slot], value)
		p.found[u.Slot] = true
	case p.IsChat && u.Slot == 0 && len(value) > 0 && value[0] == '[' && jsonscan.IsJSON(value):
		p.fill(u.Slot, c, [][]byte{value}) // a table stores a chat as JSON in a cell
	default:
		p.slots[u.Slot] = append(p.slots[u.Slot], value)
		p.found[u.Slot] = true
	}
}

// TakeJSON takes a value that is JSON.
func (p *Picker) TakeJSON(c *column.Plan, value []byte) {
	if value[0] == '"' && c.Counts() {
		p.TakeText(c, p.text(value))
		return
	}
	p.parts = p.parts[:0] // what is taken out of the column's own content
	for _, u := range c.Uses {
		from := len(p.parts)
		p.parts = follow(p.parts, value, u.Path)
		p.fill(u.Slot, c, p.parts[from:])
	}
	for _, path := range c.Agreed {
		for _, part := range follow(nil, value, path) {
			p.AddContent(c.Name+"."+path, p.Content(part))
		}
	}
	if c.Role == column.Bookkeeping {
		return
	}
	if p.EveryField {
		p.others = p.appendFields(p.others, value)
		return
	}
	for _, path := range c.Disregarded {
		p.parts = follow(p.parts, value, path)
	}
	if len(p.parts) > 0 {
		value = leaveOut(value, p.parts)
	}
	if c.Role != column.AnswersWithin {
		p.TakeContent(c, p.Content(value))
		return
	}
	p.takeAnswers(c.Name, value)
}

// takeAnswers takes from metadata the members that are named like content, at any depth.
func (p *Picker) takeAnswers(name string, value []byte) {
	for _, element := range jsonscan.ElementsOf(value) {
		if element[0] == '{' {
			p.takeAnswers(name, element)
		}
	}
	for _, m := range jsonscan.MembersOf(value) {
		if p.isNamedContent(m.Name) {
			p.AddContent(name+"."+m.Name, p.Content(m.Value))
		} else if jsonscan.IsContainer(m.Value) && strings.Count(name, ".") < deepestAnswer {
			p.takeAnswers(name+"."+m.Name, m.Value)
		}
	}
}

// deepestAnswer keeps the search linear in a value that is nested without end.
const deepestAnswer = 8

// isNamedContent remembers its answers, since metadata has the same names in every record.
func (p *Picker) isNamedContent(name string) bool {
	is, known := p.namedContent[name]
	if !known {
		is = column.IsContentName(name) && column.RoleOfName(name) == column.AllContent
		p.namedContent[strings.Clone(name)] = is
	}
	return is
}

// fill puts what a path has led to into a slot: a cell for each turn, option or element.
func (p *Picker) fill(slot int, c *column.Plan, values [][]byte) {
	p.found[slot] = p.found[slot] || len(values) > 0
	isText := slot < len(p.Text)
	if isText && p.EveryField {
		for _, value := range values {
			p.slots[slot] = p.appendFields(p.slots[slot], value)
		}
		return
	}
	if isText && p.HasSeveral {
		for _, value := range values {
			p.members = append(p.members, jsonscan.Member{Name: c.Name, Value: value})
		}
		return
	}
	if len(values) == 1 && isText && jsonscan.IsContainer(values[0]) {
		if options := OptionsOf(values[0]); options != nil || values[0][0] == '[' {
			values = options
		}
	}
	if turns := turnsOf(values); turns != nil && isText {
		p.slots[slot] = p.appendTurns(p.slots[slot], turns, c.Name)
		return
	}
	for _, value := range values {
		p.slots[slot] = append(p.slots[slot], p.element(value, len(values) > 1))
	}
}

// element keeps the brackets of a list that stands among other values.
func (p *Picker) element(value []byte, amongOthers bool) []byte {
	if value[0] != '[' || !amongOthers {
		return p.text(value)
	}
	from := len(p.scratch)
	p.write(value)
	return p.scratch[from:]
}

// TakeContent takes a value as content, if the role of its column allows.
func (p *Picker) TakeContent(c *column.Plan, value []byte) {
	switch {
	case p.EveryField:
		p.AddContent(c.Name, value)
	case c.Role == column.AnswersWithin && len(value) > 0 && jsonscan.IsContainer(value) && jsonscan.IsJSON(value):
		p.takeAnswers(c.Name, value)
	case c.Role == column.AnswersWithin,
		c.Role == column.MediaOnly && !column.NamesMedia(value),
		c.Role == column.UnlessStamp && column.IsStamp(value):
	case c.Name == system: // a chat may have another within
		p.AddContent(system, value)
	case c.Role == column.AllContent && c.Name == "tools" &&
		len(value) > 0 && jsonscan.IsContainer(value) && jsonscan.IsJSON(value):
		p.cells = content.Append(p.cells, c.Name, p.Content(value)) // some layouts keep the list in a string
	case c.Role == column.AllContent:
		p.cells = content.Append(p.cells, c.Name, value)
	default:
		p.AddContent(c.Name, value)
	}
}

// Declare lists a content column, even if no record fills it.
func (p *Picker) Declare(name string) {
	if !p.Seen[name] && (name != system || p.wantsSystem()) {
		p.Seen[name] = true
	}
}

// wantsSystem holds under any --agree: the prompt is a part of the compared column.
func (p *Picker) wantsSystem() bool { return !p.Agreement.Auto() || p.Wants(system) }

// AddContent adds a value to the content of a name.
func (p *Picker) AddContent(name string, value []byte) {
	if len(bytes.TrimSpace(value)) == 0 {
		return
	}
	if p.EveryField {
		if p.TakesAll {
			p.others = p.appendField(p.others, value)
		}
		return
	}
	p.Declare(name)
	at := slices.IndexFunc(p.added, func(g namedValue) bool { return g.name == name })
	switch {
	case !p.Seen[name]:
	case at < 0:
		p.added = append(p.added, namedValue{name, slices.Clip(value)})
	default:
		p.added[at].value = append(append(p.added[at].value, column.ListSeparator...), value...)
	}
}

// Finish returns the record's fields, which are valid until the next Start.
func (p *Picker) Finish() (f batch.Fields) {
	for _, g := range p.added {
		p.cells = content.Append(p.cells, g.name, g.value)
	}
	f.Content, f.Row = p.cells, p.row
	texts := len(p.Text)
	switch {
	case p.EveryField:
		f.Text = p.joinFields()
	case p.HasSeveral:
		f.Text = p.joinItems()
	default:
		f.Text = p.join(p.slots[:texts])
	}
	if p.ID >= 0 {
		f.ID = p.oneCell(p.slots[texts])
	}
	if p.Weight >= 0 {
		f.Weight = p.oneCell(p.slots[texts+min(p.ID+1, 1)]) // after the id, if there is one
	}
	if p.Rank >= 0 {
		f.Rank = p.oneCell(p.slots[len(p.slots)-1])
	}
	return f
}

// join returns the text of some slots. A list in the last one is spread out, so
// that it equals the same options in columns. An earlier one stays one cell, or
// nothing would show where it ends.
func (p *Picker) join(slots [][][]byte) []byte {
	last := slots[len(slots)-1]
	if len(slots) == 1 && len(last) == 1 && !source.Blank(last[0]) { // by far the commonest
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
	stemless := p.HasStem && source.Blank(p.whole.cells[0])
	text := p.whole.text()
	if stemless {
		return nil
	}
	return text
}

func (p *Picker) oneCell(cells [][]byte) []byte {
	for _, cell := range cells {
		p.list.add(cell)
	}
	return p.list.value(&p.scratch)
}
