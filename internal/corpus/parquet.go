package corpus

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/parallel"
)

type parquetFile struct {
	*file
	source *parquet.File
	rough  bool // its ranges serve only to estimate memory
}

func openParquet(f *file) (p parquetFile, err error) {
	p.file = f
	p.source, err = parquet.OpenFile(f.reader(), int64(f.length),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return p, f.damaged(err)
	}
	return p, nil
}

// A rowRange is some rows of one row group: a task.
type rowRange struct {
	chunks   []*chunk // one for each leaf asked for
	from, to int
	first    int // the file's number for the row from
}

// rangeBytes is the most that a thread takes for one of the ranges: its pages
// unpacked, and on their way in or out.
func rangeBytes(ranges []rowRange) (most int64) {
	const copies, perColumn = 3, 64 << 10
	for _, r := range ranges {
		var total int64
		for _, c := range r.chunks {
			total += copies*c.bytesOf(r.from, r.to) + perColumn
		}
		most = max(most, total)
	}
	return most
}

// estimateParquet goes by the ranges of the output, which have all columns.
func (f *file) estimateParquet(ctx context.Context) (unpacked, needs int64) {
	_ = f.guarded(func() error {
		p, err := openParquet(f)
		if err != nil {
			return err
		}
		p.rough = true
		ranges, err := p.splitAll(ctx, 1)
		for _, group := range p.source.Metadata().RowGroups {
			unpacked += min(max(group.TotalByteSize, 0), unpackedLimit(f.length))
		}
		needs = rangeBytes(ranges)
		return err
	})
	return max(unpacked, int64(f.length)), needs
}

// split cuts the rows into ranges of about size unpacked bytes, at the pages of
// the largest column, which is thus decoded only once.
func (p parquetFile) split(ctx context.Context, threads int, leaves []*parquet.Column, size int) ([]rowRange, error) {
	groups, limit := p.source.RowGroups(), unpackedLimit(p.length)
	chunks := make([]*chunk, len(groups)*len(leaves))
	var unpacked atomic.Int64
	err := parallel.Each(ctx, threads, len(chunks), func(_, i int) error {
		return p.guarded(func() (err error) {
			g, leaf := i/len(leaves), leaves[i%len(leaves)].Index()
			meta := &p.source.Metadata().RowGroups[g].Columns[leaf].MetaData
			if chunks[i], err = openChunk(p.reader(), groups[g].ColumnChunks()[leaf], meta, limit); err != nil {
				return p.damaged(err)
			}
			if unpacked.Add(chunks[i].unpacked) > limit {
				return p.damaged(errUnpacked)
			}
			if chunks[i].repeated() && p.rough {
				chunks[i].guessRows(groups[g].NumRows())
			} else if chunks[i].repeated() && len(chunks[i].pages) > 1 {
				return p.damaged(chunks[i].countRows())
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}

	var ranges []rowRange
	first := 0
	for g, group := range groups {
		r := rowRange{chunks: chunks[g*len(leaves):][:len(leaves)], first: first}
		cut := func(row int) {
			if r.to = row; r.to > r.from {
				ranges = append(ranges, r)
				r.from, r.first = row, first+row
			}
		}
		largest, total, least := r.chunks[0], int64(0), size
		for _, c := range r.chunks {
			if total += c.unpacked; c.unpacked > largest.unpacked {
				largest = c
			}
			least = max(least, c.dictionary.unpacked/2) // which each range decodes anew
		}
		rows := int(group.NumRows())
		for _, page := range largest.pages {
			if page.firstRow < rows && float64(page.firstRow-r.from)/float64(rows)*float64(total) >= float64(least) {
				cut(page.firstRow)
			}
		}
		cut(rows)
		first += rows
	}
	return ranges, nil
}

// leavesOf returns the columns under c that hold values.
func leavesOf(c *parquet.Column) (leaves []*parquet.Column) {
	if c.Leaf() {
		return []*parquet.Column{c}
	}
	for _, child := range c.Columns() {
		leaves = append(leaves, leavesOf(child)...)
	}
	return leaves
}

// guarded runs the library on a file's bytes, where damage can make it panic.
func (f *file) guarded(do func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = f.damaged(fmt.Errorf("%v", r))
		}
	}()
	return do()
}
