package corpus

import (
	"context"
	"unsafe"
)

// Records are some records of a stored corpus, numbered from 0 in the order asked.
type Records struct {
	count      int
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
	text := r.texts.at(k)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// AppendID is as for a Corpus, if the records were fetched with their ids.
func (r *Records) AppendID(dst []byte, k int) []byte {
	return append(dst, r.ids.at(k)...)
}

// Fetch reads the records of a list that ascends without repeats from a stored
// corpus. It fails with ErrTooLarge if their texts pass mostBytes, or if several
// have values of --id that do. Besides its text, each takes 12 bytes, and with its
// id about 50.
func (c *Corpus) Fetch(ctx context.Context, threads int, records []int, mostBytes int, withIDs bool) (_ *Records, err error) {
	r, g := &Records{count: len(records)}, c.newGathering(threads, records)
	if r.texts, err = g.values(ctx, textSection, mostBytes); err == nil && withIDs {
		r.ids, err = g.ids(ctx, mostBytes)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// FetchIDs is Fetch for the ids alone.
func (c *Corpus) FetchIDs(ctx context.Context, threads int, records []int, mostBytes int) (_ *Records, err error) {
	r := &Records{count: len(records)}
	r.ids, err = c.newGathering(threads, records).ids(ctx, mostBytes)
	return r, err
}
