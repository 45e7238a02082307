// Package json is the formats JSON and JSON Lines. A file's contents decide whether its
// records are lines, values in a row or the elements of a list.
package json

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// LinesFormat is JSON Lines, where the contents leave the shape in doubt.
var LinesFormat = &format.Format{
	Kind:       source.Kind{Name: "jsonl", IsText: true, HasLines: true, HasColumns: true},
	Extensions: []string{".jsonl", ".ndjson"},
	Splits:     true,
	Joins:      true,
	Read:       read,
	Write:      write,
	WriteTable: writeLinesTable,
	Nests:      true,
	CheckNames: checkNames,
}

// Format is one JSON value, where the contents leave the shape in doubt.
var Format = &format.Format{
	Kind:       source.Kind{Name: "json", IsText: true, HasColumns: true},
	Extensions: []string{".json"},
	Joins:      true,
	Read:       read,
	Write:      write,
	WriteTable: writeListTable,
	Nests:      true,
	CheckNames: checkNames,
}

// The shapes of a JSON file. Names and contents often disagree, so the contents
// decide.
const (
	valuesShape = "values" // one after another, as a rule one a line
	arrayShape  = "array"  // alone, or as the one list in an object
)

// A file is a JSON file whose records have been located.
type file struct {
	*batch.File
	ctx     context.Context
	sample  [][]byte
	cuts    []int        // bounds of the batches; nil if records are lines
	fault   error        // the first malformed line in the sample
	tooLong batch.Extent // the longest record that there is no room for
}

func read(ctx context.Context, f *batch.File, opts reading.Options) error {
	j := file{File: f, ctx: ctx}
	located := j.locate(opts)
	if err := cmp.Or(ctx.Err(), located, f.CheckRecord(j.tooLong.From, j.tooLong.To)); err != nil {
		return err
	}
	f.Release(f.Data)
	columns := j.sampleColumns()
	if j.isByColumn() {
		return fmt.Errorf("%s is one object with all values of each column, as pandas saves a table by default; "+
			`save it with to_json(orient="records", lines=True)`, f.Name())
	}
	if len(j.sample) == 0 || len(columns) == 0 && len(opts.Text) == 0 {
		// With no text in sight there is nothing to choose, unless some follows.
		parsers, err := j.parseRecords([]column.Column{{}}, &pick.Group{Choice: column.Sole(opts)}, opts)
		columns = lateColumns(parsers, nil)
		if err != nil || len(columns) == 0 {
			return err
		}
	}
	sampled := len(columns)
	columns = column.AskForPaths(columns, &opts)
	for {
		chosen, err := column.Choose(f, columns, opts)
		if err != nil && j.fault != nil {
			return j.fault
		} else if err != nil {
			return err
		}
		pickers := &pick.Group{Choice: chosen}
		parsers, err := j.parseRecords(columns, pickers, opts)
		if err != nil {
			return err
		}
		if late := lateColumns(parsers, columns); len(late) > 0 && len(opts.Text) == 0 && !opts.EveryField {
			top := len(column.TopNames(columns))
			columns = slices.Insert(columns, top, late...)
			continue
		}
		if missing := pickers.Missing(columns, opts); sampled > 0 && missing != "" {
			return column.UsageError(f, "no record has "+show.Quote(missing), columns[:sampled])
		}
		chosen.Note(f, columns, opts)
		return nil
	}
}

// lateColumns returns the text and option columns that the sample lacked.
func lateColumns(parsers []*parser, columns []column.Column) []column.Column {
	names := map[string]bool{}
	for _, p := range parsers {
		for _, name := range p.late {
			names[name] = true
		}
	}
	var late []column.Column
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !slices.ContainsFunc(columns, func(c column.Column) bool { return c.Name == name && !c.Nested }) {
			late = append(late, column.Column{Name: name})
		}
	}
	return late
}

// parseRecords fills in the batches, and returns the parsers for what they saw.
func (j *file) parseRecords(columns []column.Column, pickers *pick.Group, opts reading.Options) ([]*parser, error) {
	var (
		parsers []*parser
		mu      sync.Mutex
	)
	plans := pickers.Choice.PlanAll(columns)
	makeParser := func() batch.Parser {
		mu.Lock()
		defer mu.Unlock()
		parsers = append(parsers, newParser(pickers.New(), columns, plans))
		return parsers[len(parsers)-1].parse
	}
	var err error
	if j.cuts == nil {
		err = batch.ReadLines(j.ctx, j.File, opts, makeParser)
	} else {
		err = batch.Read(j.ctx, j.File, opts, j.cuts, makeParser, splitValues)
	}
	column.NoteContent(j.File, plans, pickers.Seen(), opts)
	return parsers, err
}

// splitValues adds the values in a batch that locate has found well-formed. In
// an array, the space before a value belongs to it.
func splitValues(w *batch.Worker) error {
	s := jsonscan.Scanner{Data: w.Raw}
	for from := 0; s.Peek() != 0; from = s.At {
		if !w.File.IsList {
			from = s.At
		}
		s.Value()
		if err := w.Record(from, s.At); err != nil {
			return err
		}
		if s.Peek() == ',' {
			s.At++
		}
	}
	return nil
}
