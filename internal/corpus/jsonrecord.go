package corpus

import (
	"bytes"
	"fmt"
	"slices"
)

// A jsonParser takes the fields out of one JSON record after another.
type jsonParser struct {
	*picker
	chosen   choice
	textOnly bool // one text column is all that was chosen
	columns  []column
	plans    map[string]*jsonColumn // by name, also for those that the sample lacked
	// order has the names of the record before. Comparing with them spares most lookups.
	order  []*jsonColumn
	late   []string // names that the sample lacked, and that would be a part of the text
	record int

	scanner jsonScanner
}

type jsonColumn struct {
	*columnPlan
	key    string
	record int    // the latest that had it
	value  []byte // in that record
}

func newJSONParser(columns []column, chosen choice, plans []*columnPlan) *jsonParser {
	p := &jsonParser{picker: newPicker(chosen), chosen: chosen, columns: columns, plans: map[string]*jsonColumn{}}
	p.textOnly = len(chosen.all()) == 1
	for i, plan := range plans {
		p.plans[columns[i].name] = &jsonColumn{columnPlan: plan, key: columns[i].name}
	}
	return p
}

func (p *jsonParser) parse(record []byte, into *fields) (cause error) {
	p.start()
	p.record++
	p.scanner = scanRecord(record)
	s := &p.scanner
	if c := s.peek(); c == '{' || c == '[' {
		n := 0
		s.members(func(name, value []byte) {
			p.take(p.columnNamed(n, name), value)
			n++
		})
	} else if value := s.value(); c == '"' && s.err == nil && p.isBareText() {
		p.takeJSON(p.plans[""].columnPlan, value)
	} else if s.err == nil && c != 'n' {
		return fmt.Errorf("the record is %s, not an object", quote(excerpt(value)))
	}
	s.end()
	if s.err != nil {
		return s.err
	}
	*into = p.finish()
	return p.err
}

// isBareText reports whether a record that is just a string has all that is asked for.
func (p *jsonParser) isBareText() bool {
	return p.textOnly && p.columns[p.chosen.text[0]].name == ""
}

func (p *jsonParser) take(c *jsonColumn, value []byte) {
	repeated := c.record == p.record
	switch {
	case repeated && bytes.Equal(c.value, value):
	case repeated && len(c.uses) > 0:
		p.err = fmt.Errorf("the record has two values for %s", quote(c.key))
	case repeated && c.role != bookkeeping:
		p.addContent(c.name+" (2)", p.content(value))
	default:
		c.record, c.value = p.record, value
		p.takeJSON(c.columnPlan, value)
	}
}

// columnNamed returns the column of a record's nth member.
func (p *jsonParser) columnNamed(n int, name []byte) *jsonColumn {
	if n < len(p.order) && p.order[n].key == string(name) {
		return p.order[n]
	}
	c := p.plans[string(name)]
	if c == nil {
		c = p.addColumn(string(name))
	}
	p.order = append(p.order[:n], c)
	return c
}

func (p *jsonParser) addColumn(name string) *jsonColumn {
	plan := p.chosen.plan(append(slices.Clip(p.columns), column{name: name}), len(p.columns))
	if plan.role == allContent {
		p.declare(plan.name)
	}
	if _, isOption := optionLabel(name); isOption || isTextName(name) {
		p.late = append(p.late, name)
	}
	p.plans[name] = &jsonColumn{columnPlan: plan, key: name}
	return p.plans[name]
}

// jsonColumns lists the names in the sample, and the paths into their values.
func (j *jsonFile) jsonColumns() []column {
	const mostNested, deepest = 200, 6
	var (
		top, nested []*column
		seen        = map[string]*column{}
		visit       func(path string, depth int, value []byte)
	)
	visit = func(path string, depth int, value []byte) {
		if depth > deepest || depth > 1 && len(nested) >= mostNested || len(top) >= maxColumns {
			return
		}
		if seen[path] == nil && (depth > 0 || value[0] == '"') {
			seen[path] = &column{name: path, nested: depth > 1, isFirst: len(top) == 0}
			if depth > 1 {
				nested = append(nested, seen[path])
			} else {
				top = append(top, seen[path])
			}
		}
		if c := seen[path]; c != nil && (depth > 0 || value[0] == '"') && (!c.nested || len(c.values) == 0) {
			c.addValue(jsonSample(value, depth))
			c.isList = c.isList || isContainer(value)
		}
		if isContainer(value) && (depth == 0 || len(value) <= batchBytes) {
			if depth > 0 {
				path += "."
			}
			(&jsonScanner{data: value}).members(func(name, value []byte) { visit(path+string(name), depth+1, value) })
		}
	}
	for _, record := range j.sample {
		visit("", 0, record)
		j.release(record)
	}
	var columns []column
	for _, c := range slices.Concat(top, nested) {
		columns = append(columns, *c)
	}
	return columns
}

func jsonSample(value []byte, depth int) string {
	if len(value) > excerptBytes || depth == 0 && len(value) == len(`""`) { // a column without name or sample counts as absent
		return excerpt(value)
	}
	return valueAsText(value)
}
