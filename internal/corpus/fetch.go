package corpus

import (
	"context"
	"slices"
	"sort"
	"unsafe"

	"github.com/neardup/neardup/internal/spill"
)

// Records are some records of a corpus, numbered from 0 in the order asked.
type Records struct {
	// Those of a corpus in memory are a view: of a list, or else of a range.
	view        *Corpus
	list        []int
	from, count int

	texts, ids packed
}

// packed is values in a row. Value k ends where the next starts.
type packed struct {
	bytes  []byte
	starts []int
}

func (p *packed) at(k int) []byte { return p.bytes[p.starts[k]:p.starts[k+1]] }

// Len is the number of records.
func (r *Records) Len() int { return r.count }

// Text is as for a Corpus.
func (r *Records) Text(k int) string {
	if r.view != nil {
		return r.view.Text(r.record(k))
	}
	text := r.texts.at(k)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// AppendID is as for a Corpus, if the records were fetched with their ids.
func (r *Records) AppendID(dst []byte, k int) []byte {
	if r.view != nil {
		return r.view.AppendID(dst, r.record(k))
	}
	return append(dst, r.ids.at(k)...)
}

func (r *Records) record(k int) int {
	if r.list != nil {
		return r.list[k]
	}
	return r.from + k
}

// FetchRange returns the records from one on, up to another or as many as have
// texts of mostBytes, but at least one. Besides its text, each takes 8 bytes.
func (c *Corpus) FetchRange(from, to, mostBytes int) (*Records, error) {
	r := &Records{from: from}
	if c.storage == nil {
		for r.view = c; from+r.count < to; r.count++ {
			if mostBytes -= len(c.Text(from + r.count)); mostBytes < 0 && r.count > 0 {
				break
			}
		}
		return r, nil
	}

	type run struct {
		file     *file
		at       int64
		from, to int // in the texts
	}
	var (
		runs    []run
		offsets []uint32
		starts  = []int{0}
		total   int
	)
	for full := false; from+r.count < to && !full; r.count = len(starts) - 1 {
		ref := c.find(from + r.count)
		b := &ref.file.storedBatches[ref.index]
		first := from + r.count - ref.file.first - b.First
		offsets = resized(offsets, min(int(b.Records)-first, to-from-r.count)+1)
		if err := spill.Read(offsets, ref.file.piece, b.At+int64(first)*numberBytes); err != nil {
			return nil, err
		}
		base, ends := total-int(offsets[0]), offsets[1:]
		fit := sort.Search(len(ends), func(i int) bool { return base+int(ends[i]) > mostBytes && r.count+i > 0 })
		full, starts = fit < len(ends), slices.Grow(starts, fit)
		for _, end := range ends[:fit] {
			starts = append(starts, base+int(end))
		}
		runs = append(runs, run{ref.file, b.values(textSection) + int64(offsets[0]), total, starts[len(starts)-1]})
		total = starts[len(starts)-1]
	}
	r.texts = packed{make([]byte, total), starts}
	for _, run := range runs {
		if err := spill.Read(r.texts.bytes[run.from:run.to], run.file.piece, run.at); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Fetch returns the records of a list that ascends without repeats, which must not
// change while they are in use. It fails with ErrTooLarge if their texts pass
// mostBytes, or if several stored records have values of --id that do. Besides its
// text, each takes 12 bytes, and with its id about 50.
func (c *Corpus) Fetch(ctx context.Context, threads int, records []int, mostBytes int, withIDs bool) (*Records, error) {
	r := &Records{count: len(records)}
	if c.storage == nil {
		for _, record := range records {
			if mostBytes -= len(c.Text(record)); mostBytes < 0 {
				return nil, ErrTooLarge
			}
		}
		r.view, r.list = c, records
		return r, nil
	}
	g := c.newGathering(max(threads, 1), records)
	var err error
	if r.texts, err = g.values(ctx, textSection, mostBytes); err == nil && withIDs {
		r.ids, err = g.ids(ctx, mostBytes)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// FetchIDs is Fetch for the ids alone, from a stored corpus.
func (c *Corpus) FetchIDs(ctx context.Context, threads int, records []int, mostBytes int) (_ *Records, err error) {
	r := &Records{count: len(records)}
	r.ids, err = c.newGathering(max(threads, 1), records).ids(ctx, mostBytes)
	return r, err
}
