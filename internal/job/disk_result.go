package job

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/text/record"
)

// onDisk is the result of a search on disk.
type onDisk struct {
	*disk.Result
	whole    spill.Room // for writing the outputs
	fileRoom int64      // the most of it that one file of records takes

	pairs     []engine.Pair
	firstPair int
}

func (d *onDisk) stats() engine.Stats { return d.Stats }

func (d *onDisk) overruled() []engine.Overruled { return d.Overruled }

func (d *onDisk) pairsFrom(from, all int) (_ []engine.Pair, err error) {
	left := slices.Delete(d.pairs, 0, from-d.firstPair)
	d.firstPair = from
	d.pairs, err = d.AppendPairs(left, d.windowRows(all-from, false))
	return d.pairs, err
}

func (d *onDisk) windowRows(left int, withTexts bool) int {
	const bytesPerRow, copiesOfText, mostRows = 400, 8, 1 << 22
	rowBytes := bytesPerRow + copiesOfText*meanRowBytes(d.Inputs.Corpus, withTexts)
	return min(left, outputRows.Of(d.whole.Bytes)/rowBytes+1, mostRows)
}

func (d *onDisk) room() spill.Room { return d.whole.Share(outputGroups) }

func (d *onDisk) canWriteAtOnce(files int, withGroups bool) bool {
	return !withGroups && files <= 1 && d.fileRoom <= int64(besideReport.Of(d.whole.Bytes))
}

func (d *onDisk) lookUp(ctx context.Context, r rows, withTexts bool) (lookup, int, error) {
	parts := corpus.Parts{Text: withTexts, Content: withTexts, ID: true}
	for ; r.count > 1; r.count = (r.count + 1) / 2 {
		found, err := d.fetch(ctx, d.whole.Threads, r, outputTexts.Of(d.whole.Bytes), parts)
		if !errors.Is(err, corpus.ErrTooLarge) {
			return found, r.count, err
		}
	}
	found, err := d.fetch(ctx, d.whole.Threads, r, d.whole.Bytes, parts)
	return found, r.count, err
}

func (d *onDisk) lookUpIDs(ctx context.Context, r rows) (lookup, error) {
	return d.fetch(ctx, 1, r, math.MaxInt, corpus.Parts{ID: true})
}

// fetched is the records of some rows, each once.
type fetched struct {
	places       []uint32 // by use: those of the pool first
	pool, inputs *corpus.Records
}

func (d *onDisk) fetch(ctx context.Context, threads int, r rows, mostBytes int, parts corpus.Parts) (lookup, error) {
	uses := make([]int, 0, 2*r.count)
	for row := range r.count {
		a, b := r.refs(row)
		uses = append(uses, a.Position(d.Against), b.Position(d.Against))
	}
	records, places := record.Renumber(uses)
	inPool, _ := slices.BinarySearch(records, d.Against)
	for k := inPool; k < len(records); k++ {
		records[k] -= d.Against
	}
	f := &fetched{places: places, pool: new(corpus.Records)}
	var err error
	if inPool > 0 {
		f.pool, err = d.Pool.Fetch(ctx, threads, records[:inPool], mostBytes, parts)
	}
	if err == nil {
		f.inputs, err = d.Inputs.Fetch(ctx, threads, records[inPool:], mostBytes, parts)
	}
	return f, err
}

func (f *fetched) locate(use int) (*corpus.Records, int) {
	place := int(f.places[use])
	if place < f.pool.Len() {
		return f.pool, place
	}
	return f.inputs, place - f.pool.Len()
}

func (f *fetched) record(use int, ref record.Ref) record.Record {
	records, k := f.locate(use)
	return record.Record{Text: records.Text(k), Content: records.Content(k), InPool: ref.InPool()}
}

func (f *fetched) appendID(dst []byte, use int, _ record.Ref) []byte {
	records, k := f.locate(use)
	return records.AppendID(dst, k)
}
