package disk

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// texts are the stored records, by position.
type texts struct {
	inputs, against *corpus.Stored // against is nil without a pool
	pool, all       int
	bytes           int64
	longest         int
	contentBytes    int64
	order           indexList // of the positions past the pool; nil if they are in order
	sifted          indexList // of the pool's positions; nil if it is whole
	leftOut         int       // of the pool, by the sieve
}

// openTexts returns them as the tasks of a stage see them.
func (w Worker) openTexts(stage string) (_ *texts, err error) {
	t := new(texts)
	t.inputs, err = w.Inputs.Open(w.Room, w.readTasks(false))
	if err != nil {
		return nil, err
	}
	t.bytes, t.longest = t.inputs.Lengths()
	if w.Pool != nil {
		t.against, err = w.Pool.Open(w.Room, w.readTasks(true))
		if err != nil {
			return nil, err
		}
		bytes, longest := t.against.Lengths()
		t.pool, t.bytes, t.longest = t.against.Len(), t.bytes+bytes, max(t.longest, longest)
	}
	for _, c := range []*corpus.Stored{t.inputs, t.against} {
		if c != nil {
			bytes, _ := c.ContentLengths()
			t.contentBytes += bytes
		}
	}
	t.all = t.pool + t.inputs.Len()
	if w.isAfter(stage, arrangeStage) {
		piece, err := w.Room.Folder.Open(work.Task{Stage: arrangeStage}, nil)
		if err != nil {
			return nil, err
		}
		t.order.add(piece, t.inputs.Len())
	}
	if w.isAfter(stage, siftStage) {
		err = w.leaveOutSifted(t)
	}
	return t, err
}

func (t *texts) columns() *content.Columns {
	if t.against == nil {
		return content.NewColumns(t.inputs.ContentColumns(), nil)
	}
	return content.NewColumns(t.inputs.ContentColumns(), t.against.ContentColumns())
}

// only returns the inputs or the pool, which may be nil, in the order of their files.
func (t *texts) only(records *corpus.Stored) *texts {
	if records == nil {
		return new(texts)
	}
	return &texts{inputs: records, all: records.Len(), longest: t.longest}
}

func (t *texts) meanLength(withContent bool) int {
	bytes := t.bytes
	if withContent {
		bytes += t.contentBytes
	}
	return int(bytes/int64(max(t.all+t.leftOut, 1))) + 1
}

// inPool counts those of the ascending positions that are the pool's.
func (t *texts) inPool(positions []int) int {
	n, _ := slices.BinarySearch(positions, t.pool)
	return n
}

// refs names the records at some positions as the caller knows them.
func (t *texts) refs(uses []int) ([]record.Ref, error) {
	refs := make([]record.Ref, len(uses))
	for k, position := range uses {
		refs[k] = record.RefAt(position, t.pool)
	}
	if t.order == nil && t.sifted == nil {
		return refs, nil
	}
	positions, places := record.Renumber(uses)
	pool := t.inPool(positions)
	inPool, poolErr := t.sifted.at(positions[:pool], 0)
	inInputs, err := t.order.at(positions[pool:], t.pool)
	if err := cmp.Or(poolErr, err); err != nil {
		return nil, err
	}
	indexes := slices.Concat(inPool, inInputs)
	for k, place := range places {
		refs[k] = record.RefTo(indexes[place], refs[k].InPool())
	}
	return refs, nil
}

// withWholePool returns the position that a record would have, had the pool not been sifted.
func (t *texts) withWholePool(position int, ref record.Ref) int {
	if ref.InPool() {
		return ref.Index()
	}
	return position + t.leftOut
}

// fetched is some of the texts, in memory.
type fetched struct {
	against, inputs *corpus.Records
	pool, all       int
	places          []uint32 // in inputs; nil if they are in order
}

func (f *fetched) Len() int { return f.all }

func (f *fetched) Text(i int) string {
	records, k := f.locate(i)
	return records.Text(k)
}

func (f *fetched) Content(i int) content.Cells {
	records, k := f.locate(i)
	return records.Content(k)
}

func (f *fetched) locate(i int) (_ *corpus.Records, k int) {
	switch {
	case i < f.pool:
		return f.against, i
	case f.places != nil:
		return f.inputs, int(f.places[i-f.pool])
	}
	return f.inputs, i - f.pool
}

// fetch loads the records at ascending positions. It fails with corpus.ErrTooLarge
// if they pass mostBytes.
func (t *texts) fetch(
	ctx context.Context, threads int, positions []int, mostBytes int, withContent bool,
) (_ *fetched, err error) {
	parts := corpus.Parts{Text: true, Content: withContent}
	f := &fetched{pool: t.inPool(positions), all: len(positions)}
	if f.pool > 0 {
		indexes := positions[:f.pool]
		if t.sifted != nil {
			indexes, err = t.sifted.at(indexes, 0)
		}
		if err == nil {
			f.against, err = t.against.Fetch(ctx, threads, indexes, mostBytes, parts)
		}
		if err != nil {
			return nil, err
		}
		mostBytes -= f.against.Bytes()
	}
	indexes := positions[f.pool:]
	if t.pool > 0 || t.order != nil {
		indexes, err = t.order.at(indexes, t.pool)
		if err != nil {
			return nil, err
		}
	}
	if t.order != nil {
		indexes, f.places = record.Renumber(indexes)
	}
	f.inputs, err = t.inputs.Fetch(ctx, threads, indexes, mostBytes, parts)
	return f, err
}

func bytesOf(texts record.Texts) (n int) {
	for i := range texts.Len() {
		n += len(texts.Text(i))
	}
	return n
}

// sampler reads texts one at a time, for the steps that take only a sample. A
// text that cannot be read is empty, and its error is kept.
type sampler struct {
	ctx   context.Context
	texts *texts

	mu  sync.Mutex
	err error
}

func (s *sampler) Len() int { return s.texts.all }

func (s *sampler) Text(position int) string {
	f, err := s.texts.fetch(s.ctx, 1, []int{position}, s.texts.longest, false)
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = err
		return ""
	}
	return f.Text(0)
}
