// Package parquet is the format Apache Parquet. It reads pages itself, so that all cores
// can share one row group, and writes the kept rows anew.
//
// In its files, the qualifier parquet means the library parquet-go.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/parquet/parquetmeta"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Format is Apache Parquet.
var Format = &format.Format{
	Kind:       source.Kind{Name: "parquet", HasColumns: true},
	Extensions: []string{".parquet", ".pq", ".parq"},
	Codecs:     []string{".gz", ".gzip", ".zst", ".zstd", ".snappy", ".br", ".brotli", ".lz4"},
	Joins:      true,
	Read:       readParquet,
	Write:      writeParquet,
	WriteTable: writeTable,
	Estimate:   estimateParquet,
}

type parquetFile struct {
	*batch.File
	footer *parquetmeta.Footer
	schema *parquet.File     // its pages are read through split
	stored []*parquet.Column // the leaves, with the bare types that pages are decoded by
	rough  bool              // its ranges serve only to estimate memory
}

func open(f *batch.File) (p parquetFile, err error) {
	p.File = f
	p.footer, err = parquetmeta.Read(f.Reader())
	if err != nil {
		return p, p.explain(err)
	}
	p.schema, err = p.footer.Open(f.Reader())
	if err != nil {
		return p, p.explain(err)
	}
	stored, err := p.footer.Stored()
	if err != nil {
		return p, p.explain(err)
	}
	p.stored = leavesOf(stored)
	return p, nil
}

// explain tells a valid file that cannot be read from a damaged one.
func (p parquetFile) explain(err error) error {
	if errors.As(err, new(parquetmeta.MissingFeature)) {
		return source.Unreadable(p.Path, err)
	}
	return p.Damaged(err)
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
func estimateParquet(ctx context.Context, contents *source.File) (unpacked, needs int64) {
	f := &batch.File{File: contents}
	_ = guarded(f, func() error {
		p, err := open(f)
		if err != nil {
			return err
		}
		p.rough = true
		ranges, err := p.splitAll(ctx, 1)
		for _, group := range p.footer.RowGroups {
			unpacked += min(max(group.TotalByteSize, 0), source.UnpackedLimit(f.Length))
		}
		needs = rangeBytes(ranges)
		return err
	})
	return max(unpacked, int64(f.Length)), needs
}

// split cuts the rows into ranges of about size unpacked bytes.
func (p parquetFile) split(ctx context.Context, threads int, leaves []*parquet.Column, size int) ([]rowRange, error) {
	groups, limit := p.footer.RowGroups, source.UnpackedLimit(p.Length)
	chunks := make([]*chunk, len(groups)*len(leaves))
	var unpacked atomic.Int64
	err := parallel.Each(ctx, threads, len(chunks), func(_, i int) error {
		return guarded(p.File, func() error {
			group, leaf := groups[i/len(leaves)], leaves[i%len(leaves)].Index()
			c, err := openChunk(p.Reader(), p.stored[leaf], group.Columns[leaf].Chunk, limit)
			if err != nil {
				return p.explain(err)
			}
			total := unpacked.Add(c.unpacked)
			if total > limit {
				return p.Damaged(source.ErrUnpacked)
			}
			chunks[i] = c
			if p.rough {
				c.guessRows(group.NumRows)
				return nil
			}
			return p.Damaged(c.countRows(group.NumRows))
		})
	})
	if err != nil || len(leaves) == 0 {
		return nil, err
	}

	var ranges []rowRange
	first := 0
	for g, group := range groups {
		whole := rowRange{chunks: chunks[g*len(leaves):][:len(leaves)], to: int(group.NumRows), first: first}
		ranges = append(ranges, whole.cut(size)...)
		first += whole.to
	}
	return ranges, nil
}

// cut parts a row group at the pages of its largest column, which is thus decoded only once.
func (r rowRange) cut(size int) (ranges []rowRange) {
	largest, total := r.chunks[0], int64(0)
	for _, c := range r.chunks {
		total += c.unpacked
		if c.unpacked > largest.unpacked {
			largest = c
		}
		size = max(size, c.dictionary.unpacked/2) // which each range decodes anew
	}
	for _, page := range largest.pages {
		share := float64(page.firstRow-r.from) / float64(r.to)
		if page.firstRow < r.to && share*float64(total) >= float64(size) {
			ranges = append(ranges, rowRange{r.chunks, r.from, page.firstRow, r.first})
			r.first += page.firstRow - r.from
			r.from = page.firstRow
		}
	}
	if r.from < r.to {
		ranges = append(ranges, r)
	}
	return ranges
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
func guarded(f *batch.File, do func() error) (err error) {
	defer func() {
		r := recover()
		if r != nil {
			err = f.Damaged(fmt.Errorf("%v", r))
		}
	}()
	return do()
}
