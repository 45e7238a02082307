package corpus

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// jsonlFormat is JSON Lines, where the contents leave the shape in doubt.
var jsonlFormat = &format{
	kind:       kind{name: "jsonl", isText: true, hasLines: true, hasColumns: true},
	extensions: []string{".jsonl", ".ndjson"},
	joins:      true,
	read:       readJSON,
	write:      writeJSON,
	checkNames: checkJSONNames,
}

// jsonFormat is one JSON value, where the contents leave the shape in doubt.
var jsonFormat = &format{
	kind:       kind{name: "json", isText: true, hasColumns: true},
	extensions: []string{".json"},
	joins:      true,
	read:       readJSON,
	write:      writeJSON,
	checkNames: checkJSONNames,
}

// The shapes of a JSON file. Names and contents often disagree, so the contents
// decide.
const (
	jsonValues = "values" // one after another, as a rule one a line
	jsonArray  = "array"  // alone, or as the one list in an object
)

// A jsonFile is a JSON file whose records have been located.
type jsonFile struct {
	*file
	ctx     context.Context
	sample  [][]byte
	cuts    []int  // bounds of the batches; nil if records are lines
	fault   error  // the first malformed line in the sample
	tooLong extent // the longest record that there is no room for
}

func readJSON(ctx context.Context, f *file, opts Options) error {
	j := jsonFile{file: f, ctx: ctx}
	located := j.locate(opts)
	if err := cmp.Or(ctx.Err(), located, f.checkRecord(j.tooLong.From, j.tooLong.To)); err != nil {
		return err
	}
	f.release(f.data)
	columns := j.jsonColumns()
	if j.isByColumn() {
		return fmt.Errorf("%s is one object with all values of each column, as pandas saves a table by default; "+
			`save it with to_json(orient="records", lines=True)`, f.name())
	}
	if len(j.sample) == 0 || len(columns) == 0 && len(opts.Text) == 0 {
		// With no text in sight there is nothing to choose, unless some follows.
		parsers, err := j.parseRecords([]column{{}}, soleColumn(opts), opts)
		if columns = lateColumns(parsers, nil); err != nil || len(columns) == 0 {
			return err
		}
	}
	sampled := len(columns)
	columns = askForPaths(columns, &opts)
	for {
		chosen, err := choose(f, columns, opts)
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
			top := len(topNames(columns))
			columns = slices.Insert(columns, top, late...)
			continue
		}
		if missing := missingPath(pickersOf(parsers), chosen, columns, opts); sampled > 0 && missing != "" {
			return columnError(f, "no record has "+quote(missing), columns[:sampled])
		}
		chosen.note(f, columns, opts)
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
	noteContent(j.file, plans, seenBy(pickersOf(parsers)...), opts)
	return parsers, err
}

func pickersOf(parsers []*jsonParser) (pickers []*picker) {
	for _, p := range parsers {
		pickers = append(pickers, p.picker)
	}
	return pickers
}

// splitValues adds the values in a batch that locate has found well-formed. In
// an array, the space before a value belongs to it.
func splitValues(w *recordWorker) error {
	s := jsonScanner{data: w.raw}
	for from := 0; s.peek() != 0; from = s.at {
		if !w.file.IsList {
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
