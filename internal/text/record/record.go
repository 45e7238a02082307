// Package record gives the stages their view of the records: texts and shingle
// sets by record number, and subsets of the records.
package record

import (
	"context"
	"fmt"
	"math"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/text/wording"
)

// MaxRecords is the most that one run takes: stages number them in 32 bits.
const MaxRecords = math.MaxInt32

// Texts are the records of a run. It is one type with engine.Texts.
type Texts = interface {
	Len() int
	Text(i int) string
}

// Table is Texts whose records have content too.
type Table interface {
	Texts
	Content(i int) content.Cells
}

// Record is one record, with all that bears on whether it may be dropped.
type Record struct {
	Text    string
	Content content.Cells
	InPool  bool // it is a record of --against
}

// Edge joins two records that match. A is the earlier.
type Edge struct {
	A, B       uint32
	Similarity float64
}

// TextError is the refusal of one record.
type TextError struct {
	Record int
	Err    error
}

func (e *TextError) Error() string { return fmt.Sprintf("text at index %d: %v", e.Record, e.Err) }

func (e *TextError) Unwrap() error { return e.Err }

// Source derives folds, normal forms and shingles whenever they are asked for. That
// is cheaper than keeping them, since few records are needed a second time.
type Source struct {
	Texts
	Normalize normalize.Options
	Shingle   shingle.Spec
	Kernel    asm.Kernel
	// LongestCut, unless zero, is the most characters that a text may have and still get shingles.
	LongestCut int
	Wording    wording.Method
	// Columns, unless nil, are the content columns. The texts are then a Table.
	Columns *content.Columns
	// Pool is how many records at the start are only there to be matched by the
	// rest. They are not compared with each other.
	Pool int
	// Against is how many records at the start are those of --against. It is less
	// than Pool in a part of a job, whose pool is the leaders of the parts before.
	Against int
	// Reused, unless nil, keeps scratch memory from one run to the next, where one goroutine makes many small ones.
	Reused map[any]any

	readers []*Reader
}

// Of returns a source that reads other texts in the same way, for so many workers.
func (s Source) Of(texts Texts, pool, threads int) *Source {
	s.Texts, s.Pool, s.Against = texts, pool, pool
	s.readers = make([]*Reader, threads)
	return &s
}

// Record returns record i.
func (s *Source) Record(i uint32) Record {
	r := Record{Text: s.Text(int(i)), InPool: int(i) < s.Against}
	if s.Columns != nil {
		r.Content = s.Texts.(Table).Content(int(i))
	}
	return r
}

// Threads is the number of workers that may read at once.
func (s *Source) Threads() int { return len(s.readers) }

// InRanges calls do on ranges of n records or pairs, on all of the source's workers.
func (s *Source) InRanges(ctx context.Context, n int, do func(worker, from, to int) error) error {
	return parallel.Ranges(ctx, s.Threads(), n, TaskSize(n), do)
}

// Reader returns the Reader of one worker.
func (s *Source) Reader(worker int) *Reader {
	if s.readers[worker] == nil {
		normalizer := s.NewNormalizer(s.Normalize)
		s.readers[worker] = &Reader{
			Cutter:     s.NewCutter(),
			source:     s,
			normalizer: normalizer,
			wordings:   s.Wording.NewReader(normalizer),
		}
	}
	return s.readers[worker]
}

// NewNormalizer returns one that uses the source's kernel.
func (s *Source) NewNormalizer(spelling normalize.Options) *normalize.Normalizer {
	normalizer := normalize.New(spelling)
	normalizer.Kernel = s.Kernel
	return normalizer
}

// NewCutter returns one for the source's shingles.
func (s *Source) NewCutter() shingle.Cutter {
	return shingle.Cutter{Spec: s.Shingle, Set: shingle.Set{Kernel: s.Kernel}}
}

// Reader reads records for one goroutine. What a method returns is valid until
// its next call.
type Reader struct {
	shingle.Cutter
	source     *Source
	normalizer *normalize.Normalizer
	wordings   *wording.Reader
	text       normalize.Text
}

// Fold returns the fold of record i.
func (r *Reader) Fold(i int) (_ normalize.Text, err error) {
	r.text, err = r.normalizer.Fold(r.text, r.source.Text(i))
	if err != nil {
		return nil, &TextError{i, err}
	}
	return r.text, nil
}

// NormalForm returns the normal form of record i.
func (r *Reader) NormalForm(i int) (_ normalize.Text, err error) {
	r.text, err = r.normalizer.Text(r.text, r.source.Text(i))
	if err != nil {
		return nil, &TextError{i, err}
	}
	return r.text, nil
}

// Shingles returns the fold of record i and its shingles.
func (r *Reader) Shingles(i int) (normalize.Text, []uint64, error) {
	text, err := r.Fold(i)
	if err != nil || r.source.TooLong(text) {
		return text, nil, err
	}
	return text, r.Cut(text), nil
}

// VariantKey returns a hash of Variant, given the fold of record i. It is zero only for an empty text.
func (r *Reader) VariantKey(i int, fold normalize.Text) uint64 {
	switch {
	case len(fold) == 0:
		return 0
	case r.source.TooLong(fold):
		return xxhash.Sum64(fold.Bytes()) | 1
	}
	return r.wordings.VariantKey(r.reword(i, fold)) | 1
}

func (r *Reader) reword(i int, fold normalize.Text) normalize.Text {
	if r.wordings.IsPlain(fold) {
		return r.wordings.Wording(wording.Plain{}, fold)
	}
	return r.wordings.Wording(r.wordings.Plain(r.source.Text(i), fold), fold)
}

// Wording returns the fold of record i after the wording rules.
func (r *Reader) Wording(i int) (normalize.Text, error) {
	fold, err := r.Fold(i)
	if err != nil || r.source.TooLong(fold) {
		return fold, err
	}
	return r.reword(i, fold), nil
}

// Variant returns what record i has in common with its variants, and with all that have its wording.
func (r *Reader) Variant(i int) (normalize.Text, error) {
	fold, err := r.Fold(i)
	if err != nil || r.source.TooLong(fold) {
		return fold, err
	}
	return r.wordings.Variant(r.reword(i, fold)), nil
}

// ScratchBytes bounds the memory that a Reader takes for a text of so many bytes.
func (s *Source) ScratchBytes(length int) int {
	const perCharacter, perWord, perShingle = 10, 16, 44
	switch {
	case s.Shingle.Words:
		return length * perWord
	case s.LongestCut > 0:
		return length*perCharacter + min(length, s.LongestCut)*perShingle
	}
	return length * (perCharacter + perShingle)
}

// Prefetch starts to bring a text into the cache, for a stage that skips among them.
func (s *Source) Prefetch(i uint32) {
	text := s.Text(int(i))
	asm.Prefetch(s.Kernel, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// LongText is the characters from which on a text takes long enough to ask whether the run was cancelled.
const LongText = 1 << 12

// Stretch is how many items to prefetch together, so that their waits for memory overlap.
const Stretch = 32

// TooLong reports whether text is past LongestCut.
func (s *Source) TooLong(text normalize.Text) bool {
	return s.LongestCut > 0 && len(text) > s.LongestCut
}

// Sample returns up to size of the numbers below n, in order: one from each of
// size equal stretches, because real files run source by source.
func Sample(n, size int, seed uint64) []int {
	size = min(size, n)
	sample := make([]int, size)
	for i := range sample {
		from, to := i*n/size, (i+1)*n/size
		sample[i] = from + int(shingle.Mix(shingle.Mix(seed)+uint64(i+1))%uint64(to-from))
	}
	return sample
}
