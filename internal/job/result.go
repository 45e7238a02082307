package job

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/text/record"
)

// result is a finished search, in memory or on disk. The outputs are written from it.
type result interface {
	stats() engine.Stats
	overruled() []engine.Overruled

	// Findings counts the dropped and held records, which are in the order of the input.
	Findings() int
	FindingsBefore(record int) (int, error)
	// Read returns some findings, and if the job annotates, the walk.Root of each.
	Read(from, to int) (findings []engine.Finding, roots []record.Ref, err error)
	// Positions returns those of the record and the match of some findings.
	Positions(from, to int) ([][2]int, error)
	Bystanders() int
	ReadBystanders(from, to int) ([]engine.Bystander, error)

	// pairsFrom returns at least one of the pairs from a number on. The numbers must ascend.
	pairsFrom(from, all int) ([]engine.Pair, error)

	// windowRows is how many rows of an output to take at a time, of so many that are left.
	windowRows(left int, withTexts bool) int
	// lookUp gets the records of as many of the rows as fit, and returns how many those are.
	lookUp(ctx context.Context, rows rows, withTexts bool) (lookup, int, error)
	// lookUpIDs gets the ids of all the rows, on the caller's goroutine.
	lookUpIDs(ctx context.Context, rows rows) (lookup, error)
	// room is what counting the groups may take.
	room() spill.Room
	// canWriteAtOnce reports whether the report, so many files of records and perhaps the groups fit together.
	canWriteAtOnce(files int, withGroups bool) bool
}

// rows are some rows of an output, each of which names two records.
type rows struct {
	count int
	refs  func(row int) (a, b record.Ref)
}

// rowsOfOne are rows that name one record each.
func rowsOfOne(count int, ref func(row int) record.Ref) rows {
	return rows{count, func(row int) (a, b record.Ref) { return ref(row), ref(row) }}
}

// lookup has the records of some rows. Row n has the uses 2n and 2n+1.
type lookup interface {
	record(use int, ref record.Ref) record.Record
	appendID(dst []byte, use int, ref record.Ref) []byte
}

// findingsOf is Read for the records from one index up to another.
func findingsOf(r result, from, to int) ([]engine.Finding, []record.Ref, error) {
	first, err := r.FindingsBefore(from)
	end, endErr := r.FindingsBefore(to)
	if err := cmp.Or(err, endErr); err != nil {
		return nil, nil, err
	}
	return r.Read(first, end)
}

// meanRowBytes is about the length of what a row shows of a record, or zero for an id alone.
func meanRowBytes(records *corpus.Corpus, withTexts bool) int {
	if !withTexts {
		return 0
	}
	texts, _ := records.Lengths()
	contents, _ := records.ContentLengths()
	return int(texts+2*contents) / max(records.Len(), 1)
}
