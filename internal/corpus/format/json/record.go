package json

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A parser takes the fields out of one JSON record after another.
type parser struct {
	*pick.Picker
	textOnly bool // one text column is all that was chosen
	columns  []column.Column
	plans    map[string]*member // by name, also for those that the sample lacked
	// order has the names of the record before. Comparing with them spares most lookups.
	order  []*member
	late   []string // names that the sample lacked, and that would be a part of the text
	record int

	scanner jsonscan.Scanner
}

type member struct {
	*column.Plan
	key    string
	record int    // the latest that had it
	value  []byte // in that record
}

func newParser(picker *pick.Picker, columns []column.Column, plans []*column.Plan) *parser {
	p := &parser{Picker: picker, columns: columns, plans: map[string]*member{}}
	p.textOnly = len(p.All()) == 1
	for i, plan := range plans {
		p.plans[columns[i].Name] = &member{Plan: plan, key: columns[i].Name}
	}
	return p
}

func (p *parser) parse(record []byte, into *batch.Fields) (cause error) {
	p.Start()
	p.record++
	p.scanner = jsonscan.ScanRecord(record)
	s := &p.scanner
	if c := s.Peek(); c == '{' || c == '[' {
		n := 0
		s.Members(func(name, value []byte) {
			if p.TakesAll {
				p.TakeName(name)
			}
			p.take(p.columnNamed(n, name), value)
			n++
		})
	} else if value := s.Value(); c == '"' && s.Err == nil && p.isBareText() {
		p.Copy(p.plans[""].Plan, value, true)
		p.TakeJSON(p.plans[""].Plan, value)
	} else if s.Err == nil && c != 'n' {
		return fmt.Errorf("the record is %s, not an object", show.Quote(show.Excerpt(value)))
	}
	s.End()
	if s.Err != nil {
		return s.Err
	}
	*into = p.Finish()
	return p.Err
}

// isBareText reports whether a record that is just a string has all that is asked for.
func (p *parser) isBareText() bool {
	return p.textOnly && p.columns[p.Text[0]].Name == ""
}

func (p *parser) take(c *member, value []byte) {
	repeated := c.record == p.record
	if !repeated || !bytes.Equal(c.value, value) {
		p.Copy(c.Plan, value, true)
	}
	switch {
	case repeated && bytes.Equal(c.value, value):
	case repeated && len(c.Uses) > 0:
		p.Err = fmt.Errorf("the record has two values for %s", show.Quote(c.key))
	case repeated && c.Role != column.Bookkeeping:
		p.AddContent(c.Name+" (2)", p.Content(value))
	default:
		c.record, c.value = p.record, value
		p.TakeJSON(c.Plan, value)
	}
}

// columnNamed returns the column of a record's nth member.
func (p *parser) columnNamed(n int, name []byte) *member {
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

func (p *parser) addColumn(name string) *member {
	plan := p.Plan(append(slices.Clip(p.columns), column.Column{Name: name}), len(p.columns))
	if plan.Role == column.AllContent {
		p.Declare(plan.Name)
	}
	if _, isOption := column.OptionLabel(name); isOption || column.IsTextName(name) {
		p.late = append(p.late, name)
	}
	p.plans[name] = &member{Plan: plan, key: name}
	return p.plans[name]
}

// sampleColumns lists the names in the sample, and the paths into their values.
func (j *file) sampleColumns() []column.Column {
	const mostNested, deepest = 200, 6
	var (
		top, nested []*column.Column
		seen        = map[string]*column.Column{}
		visit       func(path string, depth int, value []byte)
	)
	visit = func(path string, depth int, value []byte) {
		if depth > deepest || depth > 1 && len(nested) >= mostNested || len(top) >= source.MaxColumns {
			return
		}
		if seen[path] == nil && (depth > 0 || value[0] == '"') {
			seen[path] = &column.Column{Name: path, Nested: depth > 1, IsFirst: len(top) == 0}
			if depth > 1 {
				nested = append(nested, seen[path])
			} else {
				top = append(top, seen[path])
			}
		}
		if c := seen[path]; c != nil && (depth > 0 || value[0] == '"') && (!c.Nested || len(c.Values) == 0) {
			c.AddValue(sampleValue(value, depth))
			c.IsList = c.IsList || jsonscan.IsContainer(value)
		}
		if jsonscan.IsContainer(value) && (depth == 0 || len(value) <= batch.TargetBytes) {
			if depth > 0 {
				path += "."
			}
			s := jsonscan.Scanner{Data: value}
			s.Members(func(name, value []byte) { visit(path+string(name), depth+1, value) })
		}
	}
	for _, record := range j.sample {
		visit("", 0, record)
		j.Release(record)
	}
	var columns []column.Column
	for _, c := range slices.Concat(top, nested) {
		columns = append(columns, *c)
	}
	return columns
}

func sampleValue(value []byte, depth int) string {
	// A column without name or sample counts as absent.
	if len(value) > show.ExcerptBytes || depth == 0 && len(value) == len(`""`) {
		return show.Excerpt(value)
	}
	return pick.ValueAsText(value)
}
