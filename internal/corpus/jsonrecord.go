package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A jsonParser takes the fields out of one JSON record after another.
type jsonParser struct {
	chosen choice
	paths  []string // of all chosen columns; "" is the whole record
	values [][]byte
	found  []bool // whether any record had the path

	// names are those of the record before. Comparing with them is a cheap way
	// to notice a column that the sample lacked.
	names []string
	late  map[string]bool

	scanner     jsonScanner
	cells, list tuple
	unescaped   []byte
	err         error
}

func newJSONParser(columns []column, chosen choice) *jsonParser {
	p := &jsonParser{chosen: chosen, late: map[string]bool{}}
	for _, i := range chosen.all() {
		p.paths = append(p.paths, columns[i].name)
	}
	p.values, p.found = make([][]byte, len(p.paths)), make([]bool, len(p.paths))
	return p
}

func (p *jsonParser) parse(record []byte, into *fields) (cause error) {
	clear(p.values)
	p.unescaped, p.err = p.unescaped[:0], nil
	p.scanner = scanRecord(record)
	s := &p.scanner
	if c := s.peek(); c == '{' || c == '[' {
		n := 0
		s.members(func(name, value []byte) {
			p.notice(n, name)
			n++
			for i, path := range p.paths {
				p.match(i, path, name, value)
			}
		})
	} else if value := s.value(); c == '"' && slices.Equal(p.paths, []string{""}) {
		p.values[0], p.found[0] = value, true
	} else if s.err == nil && c != 'n' {
		return fmt.Errorf("the record is %s, not an object", quote(excerpt(value)))
	}
	if s.end(); s.err != nil {
		return s.err
	}
	for i, value := range p.values {
		p.values[i] = p.text(value)
	}
	*into = p.chosen.fields(p.values, &p.cells)
	return p.err
}

func (p *jsonParser) notice(n int, name []byte) {
	if n == len(p.names) {
		p.names = append(p.names, "")
	}
	if p.names[n] == string(name) {
		return
	}
	p.names[n] = string(name)
	const most = 1000 // records may be keyed by their ids
	if _, seen := p.late[p.names[n]]; !seen {
		_, isOption := optionLabel(p.names[n])
		if matters := isOption || isTextName(p.names[n]); matters || len(p.late) < most {
			p.late[p.names[n]] = matters
		}
	}
}

// match takes value, or a part of it, for path i if its name starts that path.
func (p *jsonParser) match(i int, path string, name, value []byte) {
	switch {
	case len(path) < len(name) || path[:len(name)] != string(name):
	case len(path) == len(name):
		if p.values[i] != nil && !bytes.Equal(p.values[i], value) {
			p.err = fmt.Errorf("the record has two values for %s", quote(p.paths[i]))
		}
		p.values[i], p.found[i] = value, true
	case path[len(name)] == '.' && isContainer(value):
		inner, rest := jsonScanner{data: value}, path[len(name)+1:]
		inner.members(func(name, value []byte) { p.match(i, rest, name, value) })
	}
}

// text returns what a value says. That of an object or array is the tuple of
// all its names and scalars, so that spacing and escapes make no difference.
func (p *jsonParser) text(value []byte) []byte {
	switch {
	case len(value) == 0 || value[0] == 'n' || value[0] == 'N': // missing, null or NaN
		return nil
	case value[0] == '"':
		return p.unescape(value[1 : len(value)-1])
	case !isContainer(value):
		return value
	}
	p.flatten(&jsonScanner{data: value})
	return p.list.value(&p.unescaped)
}

func (p *jsonParser) flatten(s *jsonScanner) {
	if c := s.peek(); c != '{' && c != '[' {
		p.list.add(p.text(s.value()))
		return
	}
	s.each(func(key []byte) {
		if key != nil {
			p.list.add(p.unescape(key))
		}
		p.flatten(s)
	})
}

func (p *jsonParser) unescape(s []byte) []byte {
	if bytes.IndexByte(s, '\\') < 0 {
		return s
	}
	from := len(p.unescaped)
	var err error
	if p.unescaped, err = appendUnescaped(p.unescaped, s); err != nil {
		p.err = err
	}
	return p.unescaped[from:]
}

// jsonColumns lists the names in the sample, and the paths into their values.
func (j *jsonFile) jsonColumns() []column {
	const mostNested, deepest = 200, 6
	var (
		top, nested []column
		seen        = map[string]bool{}
		p           jsonParser
		visit       func(path string, depth int, value []byte)
	)
	visit = func(path string, depth int, value []byte) {
		if depth > deepest || depth > 1 && len(nested) >= mostNested || len(top) >= maxColumns {
			return
		}
		if !seen[path] && (depth > 0 || value[0] == '"') {
			seen[path] = true
			c := column{path, excerpt(value), depth > 1}
			if len(value) <= excerptBytes {
				c.sample = string(p.text(value))
			}
			if depth == 0 && c.sample == "" {
				c.sample = `""` // a column without name or sample counts as absent
			}
			if c.nested {
				nested = append(nested, c)
			} else {
				top = append(top, c)
			}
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
		j.mapping.drop(record)
	}
	return append(top, nested...)
}

// dotted turns a path such as $.turns[0].text into turns.0.text.
func dotted(path string) string {
	return strings.TrimLeft(strings.NewReplacer("[", ".", "]", "").Replace(path), "$.")
}
