package store

import (
	"context"
	"encoding/binary"
	"math"
	"sort"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A fetcher reads values of listed records from the pieces.
type fetcher struct {
	records []int
	groups  []group
	buffers [][]byte // one for each thread
}

// A group is the part of the list that lies in one batch.
type group struct {
	*batchEntry
	file     *batch.File
	from, to int // in the list
}

func newFetcher(files []*batch.File, threads int, records []int) *fetcher {
	g := &fetcher{records: records, buffers: make([][]byte, max(threads, 1))}
	for from := 0; from < len(records); {
		ref := batch.Locate(files, records[from])
		b := &pieceOf(ref.File).entries[ref.Index]
		n := max(1, sort.SearchInts(records[from:], ref.File.First+b.First+int(b.Records)))
		g.groups = append(g.groups, group{b, ref.File, from, from + n})
		from += n
	}
	return g
}

// within returns the number in its batch of the list's record k.
func (g *fetcher) within(b *group, k int) int { return g.records[k] - b.file.First - b.First }

// read calls got with the bytes at the place of each record whose batch has the
// section. Places that lie close are read as one.
func (g *fetcher) read(ctx context.Context, s batch.Section,
	place func(b *group, k int) (at int64, size int), got func(k int, found []byte),
) error {
	const (
		widestGap  = 4 << 10 // a piece is read in such pages anyway
		longestRun = 128 << 10
	)
	return parallel.Each(ctx, len(g.buffers), len(g.groups), func(worker, i int) error {
		b, buf := &g.groups[i], &g.buffers[worker]
		if _, size := b.section(s); size == 0 {
			return nil
		}
		for k := b.from; k < b.to; {
			start, size := place(b, k)
			next, end := k+1, start+int64(size)
			for ; next < b.to; next++ {
				at, size := place(b, next)
				if at-end > widestGap || at+int64(size)-start > longestRun {
					break
				}
				end = at + int64(size)
			}
			*buf = source.Resized(*buf, int(end-start))
			if err := spill.Read(*buf, b.piece, start); err != nil {
				return err
			}
			for ; k < next; k++ {
				at, size := place(b, k)
				got(k, (*buf)[at-start:][:size])
			}
		}
		return nil
	})
}

// numbers reads n numbers from each record's own on.
func (g *fetcher) numbers(ctx context.Context, s batch.Section, n int, got func(k int, found []byte)) error {
	return g.read(ctx, s, func(b *group, k int) (int64, int) {
		at, _ := b.section(s)
		return at + int64(g.within(b, k))*numberBytes, n * numberBytes
	}, got)
}

func (g *fetcher) values(ctx context.Context, s batch.Section, mostBytes int) (packed, error) {
	p, offsets := packed{starts: make([]int, len(g.records)+1)}, make([]uint32, len(g.records))
	err := g.numbers(ctx, s, 2, func(k int, found []byte) {
		offsets[k] = binary.NativeEndian.Uint32(found)
		p.starts[k+1] = int(binary.NativeEndian.Uint32(found[numberBytes:]) - offsets[k])
	})
	if err != nil {
		return p, err
	}
	for k := range g.records {
		p.starts[k+1] += p.starts[k]
	}
	if p.starts[len(g.records)] > mostBytes {
		return p, source.ErrTooLarge
	}
	p.bytes = make([]byte, p.starts[len(g.records)])
	return p, g.read(ctx, s, func(b *group, k int) (int64, int) {
		return b.values(s) + int64(offsets[k]), p.starts[k+1] - p.starts[k]
	}, func(k int, found []byte) { copy(p.at(k), found) })
}

func (g *fetcher) ids(ctx context.Context, mostBytes int) (packed, error) {
	if len(g.records) <= 1 {
		mostBytes = math.MaxInt
	}
	values, err := g.values(ctx, batch.IDSection, mostBytes)
	if err != nil {
		return values, err
	}
	// A batch without gaps stores no lines, since they equal the numbers of its records.
	lines := make([]uint32, len(g.records))
	err = g.numbers(ctx, batch.LineSection, 1, func(k int, found []byte) {
		lines[k] = binary.NativeEndian.Uint32(found)
	})
	ids := packed{make([]byte, 0, len(values.bytes)), make([]int, 1, len(values.starts))}
	for i := range g.groups {
		b := &g.groups[i]
		_, idBytes := b.section(batch.IDSection)
		for k := b.from; k < b.to; k++ {
			line := b.LinesBefore + max(int(lines[k]), g.within(b, k)) + 1
			ids.bytes = b.file.AppendID(ids.bytes, g.records[k], line, values.at(k), idBytes > 0)
			ids.starts = append(ids.starts, len(ids.bytes))
		}
	}
	return ids, err
}
