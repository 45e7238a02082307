package corpus

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/segmentio/asm/utf8"
)

// The shapes of a JSON file. Names and contents often disagree, so the contents
// decide.
const (
	jsonValues = "values" // one after another, as a rule one a line
	jsonArray  = "array"  // alone, or as the one list in an object
)

// A jsonFile is a JSON file whose records have been located.
type jsonFile struct {
	*file
	ctx    context.Context
	sample [][]byte
	cuts   []int  // bounds of the batches; nil if records are lines
	fault  error  // the first malformed line in the sample
	unfit  extent // the longest record that there is no room for
}

func readJSON(ctx context.Context, f *file, opts Options) error {
	j := jsonFile{file: f, ctx: ctx}
	located := j.locate(opts)
	if err := cmp.Or(ctx.Err(), located, f.checkRecord(j.unfit.from, j.unfit.to)); err != nil {
		return err
	}
	f.mapping.drop(f.data)
	columns := j.jsonColumns()
	if j.isByColumn() {
		return fmt.Errorf("%s is one object with all values of each column, as pandas saves a table by default; "+
			`save it with to_json(orient="records", lines=True)`, f.name())
	}
	if len(j.sample) == 0 || len(columns) == 0 && len(opts.Text) == 0 {
		// With no text in sight there is nothing to choose, unless some follows.
		parsers, err := j.parseRecords([]column{{}}, choice{text: []int{0}, id: -1, rank: -1, agreement: opts.Agree}, opts)
		if columns = lateColumns(parsers, nil); err != nil || len(columns) == 0 {
			return err
		}
	}
	sampled := len(columns)
	columns = askForPaths(columns, &opts)
	for {
		chosen, err := f.choose(columns, opts)
		if err != nil && j.fault != nil {
			return j.fault
		} else if err != nil {
			return err
		}
		parsers, err := j.parseRecords(columns, chosen, opts)
		if err != nil {
			return err
		}
		if late := lateColumns(parsers, columns); len(late) > 0 && len(opts.Text) == 0 {
			top := len(matching(columns, func(c column) bool { return !c.nested }))
			columns = slices.Insert(columns, top, late...)
			continue
		}
		if missing := chosen.missingPath(columns, pickersOf(parsers), opts); sampled > 0 && missing != "" {
			return f.columnError("no record has "+quote(missing), columns[:sampled])
		}
		f.noteChoice(columns, chosen, opts)
		return nil
	}
}

// lateColumns returns the text and option columns that the sample lacked.
func lateColumns(parsers []*jsonParser, columns []column) []column {
	names := map[string]bool{}
	for _, p := range parsers {
		for _, name := range p.late {
			names[name] = true
		}
	}
	var late []column
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !slices.ContainsFunc(columns, func(c column) bool { return c.name == name && !c.nested }) {
			late = append(late, column{name: name})
		}
	}
	return late
}

// locate tells the file's shape from its first value.
func (j *jsonFile) locate(opts Options) error {
	s := j.scanFrom(0)
	open, from := s.peek(), s.at
	if from == len(j.data) {
		return nil
	}
	firstLine := j.data[from:s.trail.lineEnd(j.data, from)]
	if open == '[' {
		j.walkArray(&s)
	} else {
		s.value()
	}
	oneLine := s.at <= from+len(firstLine)
	s.peek()
	alone := s.err == nil && s.at == len(j.data)
	// JSON Lines may have one line only, which is a list of columns.
	isRow := oneLine && j.format.name == "jsonl" && len(opts.Text) > 0 && len(j.sample) > 0 && !isContainer(j.sample[0])
	if alone && open == '[' && !isRow {
		return nil
	}
	if alone && open == '{' && (!oneLine || j.format.name == "json") {
		if at := j.listIn(opts); at >= 0 {
			j.walkArray(new(j.scanFrom(at)))
			return nil
		}
	}
	if s.err != nil && (open == '[' && j.format.name == "json" || len(bytes.TrimSpace(firstLine)) == 1) {
		return &fault{j.file, s.at, s.err}
	}

	j.shape, j.head, j.tail, j.sample, j.cuts = jsonValues, 0, 0, nil, nil
	if s.err != nil || oneLine {
		j.sampleLines()
		return nil //nolint:nilerr // a malformed first line is one record's fault
	}
	s, j.cuts = j.scanFrom(0), []int{0}
	for s.peek(); s.at < len(j.data) && s.err == nil; s.peek() {
		j.step(&s)
	}
	if s.err != nil {
		return &fault{j.file, s.at, s.err}
	}
	j.cuts = append(j.cuts, len(j.data))
	return nil
}

// scanFrom starts a pass over the whole file.
func (j *jsonFile) scanFrom(at int) jsonScanner {
	j.mapping.drop(j.data)
	return jsonScanner{data: j.data, at: at, trail: j.trailFrom(at)}
}

// fits reports whether a record may be read, and remembers the longest that may not.
func (j *jsonFile) fits(from, to int) bool {
	if to-from > max(j.longestRecord(), j.unfit.size()) {
		j.unfit = extent{from, to}
	}
	return to-from <= min(j.longestRecord(), maxRecordBytes)
}

// step steps over a record, and cuts a batch before it if it is time.
func (j *jsonFile) step(s *jsonScanner) {
	if s.at >= j.cuts[len(j.cuts)-1]+batchBytes {
		j.cuts, s.err = append(j.cuts, s.at), j.ctx.Err()
	}
	if value := s.value(); s.err == nil && j.fits(s.at-len(value), s.at) && len(j.sample) < sampleRows && utf8.Valid(value) {
		j.sample = append(j.sample, value)
	}
}

func (j *jsonFile) walkArray(s *jsonScanner) {
	end := s.at + 1
	j.shape, j.head, j.cuts = jsonArray, end, []int{end}
	s.each(func([]byte) {
		j.step(s)
		end = s.at
	})
	j.cuts, j.tail = append(j.cuts, end), j.length-end
}

// listIn returns the offset of the array that an object only wraps, as in
// {"version": 2, "data": [...]}, or -1 if the object is itself a record.
func (j *jsonFile) listIn(opts Options) int {
	var lists, listsOfObjects []int
	isRecord := false
	s := j.scanFrom(0)
	s.members(func(name, value []byte) {
		if value[0] == '[' {
			lists = append(lists, s.at-len(value))
			if (&jsonScanner{data: value[1:]}).peek() == '{' {
				listsOfObjects = append(listsOfObjects, s.at-len(value))
			}
		}
		isRecord = isRecord || value[0] != '[' && isTextName(string(name)) || isChatName(string(name)) && startsWithTurn(value) ||
			len(opts.Text) > 0 && strings.HasPrefix(dotted(opts.Text[0])+".", string(name)+".")
	})
	if len(listsOfObjects) > 0 {
		lists = listsOfObjects
	}
	if isRecord || len(lists) != 1 {
		return -1
	}
	return lists[0]
}

func (j *jsonFile) sampleLines() {
	trail := j.scanFrom(0).trail
	for from := 0; from < len(j.data) && len(j.sample) < sampleRows; {
		to := trail.lineEnd(j.data, from)
		if line := j.data[from:to]; j.fits(from, to) && !blank(line) {
			s := jsonScanner{data: line}
			value := s.value()
			if !utf8.Valid(line) {
				s.err = errNotUTF8
			}
			if s.err == nil {
				j.sample = append(j.sample, value)
			} else if j.fault == nil {
				j.fault = &fault{j.file, from, s.err}
			}
		}
		from = skipBreak(j.data, to)
	}
}

// parseRecords fills in the batches, and returns the parsers for what they saw.
func (j *jsonFile) parseRecords(columns []column, chosen choice, opts Options) ([]*jsonParser, error) {
	var (
		parsers []*jsonParser
		mu      sync.Mutex
	)
	plans := chosen.planAll(columns)
	newParser := func() recordParser {
		mu.Lock()
		defer mu.Unlock()
		parsers = append(parsers, newJSONParser(columns, chosen, plans))
		return parsers[len(parsers)-1].parse
	}
	var err error
	if j.cuts == nil {
		err = readLines(j.ctx, j.file, opts, newParser)
	} else {
		err = readBatches(j.ctx, j.file, opts, j.cuts, newParser, splitValues)
	}
	j.noteContent(plans, metBy(pickersOf(parsers)...), opts)
	return parsers, err
}

func pickersOf(parsers []*jsonParser) (pickers []*picker) {
	for _, p := range parsers {
		pickers = append(pickers, p.picker)
	}
	return pickers
}

// isByColumn reports whether the file is one object whose members are columns, and no record.
func (j *jsonFile) isByColumn() bool {
	if len(j.sample) != 1 || j.shape == jsonArray {
		return false
	}
	members, hasText := membersOf(j.sample[0]), false
	rows := func(m member) int { return len(membersOf(m.value)) + len(elementsOf(m.value)) }
	for _, m := range members {
		if rows(m) < 2 || rows(m) != rows(members[0]) || turnsOf(elementsOf(m.value)) != nil {
			return false
		}
		cells := membersOf(m.value)
		isNumbered := len(cells) > 0 && numberLength([]byte(cells[0].name)) > 0
		hasText = hasText || isNumbered || isTextName(m.name) && len(members) > 1
	}
	return hasText
}

// splitValues adds the values in a batch that locate has found well-formed. In
// an array, the space before a value belongs to it.
func splitValues(w *recordWorker) error {
	s := jsonScanner{data: w.raw}
	for from := 0; s.peek() != 0; from = s.at {
		if w.file.shape != jsonArray {
			from = s.at
		}
		s.value()
		if err := w.record(from, s.at); err != nil {
			return err
		}
		if s.peek() == ',' {
			s.at++
		}
	}
	return nil
}
