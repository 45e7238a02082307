package main

import (
	"context"
	"errors"
	"slices"

	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/record"
)

// A ref names a record: by its index, with all bits flipped if it is the pool's.
type ref int

func refTo(i int, against bool) ref {
	if against {
		return ^ref(i)
	}
	return ref(i)
}

// lookup has the records that some rows of an output name, two uses to a row.
// For records in memory it needs no preparing, and goes by their refs alone.
type lookup struct {
	*job
	places         []uint32 // by use: those of the pool first
	inPool, inputs *corpus.Records
}

func (l *lookup) fetched(use int) (*corpus.Records, int) {
	if place := int(l.places[use]); place >= l.inPool.Len() {
		return l.inputs, place - l.inPool.Len()
	}
	return l.inPool, int(l.places[use])
}

func (l *lookup) record(use int, r ref) record.Record {
	var table record.Table = l.side(r < 0)
	i := int(max(r, ^r))
	if l.places != nil {
		table, i = l.fetched(use)
	}
	return record.Record{Text: table.Text(i), Content: table.Content(i), InPool: r < 0}
}

func (l *lookup) appendID(dst []byte, use int, r ref) []byte {
	if l.places == nil {
		return l.side(r < 0).AppendID(dst, int(max(r, ^r)))
	}
	records, k := l.fetched(use)
	return records.AppendID(dst, k)
}

// windowRows is how many rows of an output are looked up at a time, of so many that are left.
func (j *job) windowRows(left int, withTexts bool) int {
	mean := 0
	if withTexts {
		texts, _ := j.records.Lengths()
		contents, _ := j.records.ContentLengths()
		mean = int(texts+2*contents) / max(j.records.Len(), 1)
	}
	if j.folder == nil { // only the rendered rows take memory
		return min(left, j.reading.Threads*(16<<20/(mean+1)+4))
	}
	rowBytes := 400 + 8*mean
	return min(left, j.room.Bytes*3/4/rowBytes+1, 1<<22)
}

// lookUp prepares as many of the rows as fit, and returns how many those are.
func (j *job) lookUp(ctx context.Context, rows int, withTexts bool, refs func(row int) (a, b ref)) (*lookup, int, error) {
	for ; j.folder != nil; rows = (rows + 1) / 2 {
		mostBytes := j.room.Bytes / 8
		if rows == 1 {
			mostBytes = j.room.Bytes
		}
		if l, err := j.fetch(ctx, j.room.Threads, rows, mostBytes, withTexts, refs); !errors.Is(err, corpus.ErrTooLarge) || rows == 1 {
			return l, rows, err
		}
	}
	return &lookup{job: j}, rows, nil
}

func (j *job) fetch(ctx context.Context, threads, rows, mostBytes int, withTexts bool, refs func(row int) (a, b ref)) (l *lookup, err error) {
	pool, uses := j.poolSize(), make([]int, 0, 2*rows)
	for row := range rows {
		a, b := refs(row)
		for _, r := range [...]ref{a, b} {
			if r < 0 {
				uses = append(uses, int(^r))
			} else {
				uses = append(uses, pool+int(r))
			}
		}
	}
	records, places := record.Renumber(uses)
	split, _ := slices.BinarySearch(records, pool)
	for k := split; k < len(records); k++ {
		records[k] -= pool
	}
	from := func(c *corpus.Stored, records []int) (found *corpus.Records) {
		if len(records) == 0 || err != nil {
			return new(corpus.Records)
		}
		found, err = c.Fetch(ctx, threads, records, mostBytes, corpus.Parts{Text: withTexts, Content: withTexts, ID: true})
		return found
	}
	l = &lookup{j, places, from(j.storedPool, records[:split]), from(j.stored, records[split:])}
	return l, err
}
