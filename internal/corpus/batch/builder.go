package batch

import (
	"errors"
	"slices"

	"github.com/segmentio/asm/utf8"

	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Fields are the values that are read from a record.
type Fields struct{ Text, Content, ID, Rank, Weight, Row []byte }

// A Builder makes one batch after another in the same scratch memory, so that
// each batch is allocated once and at its exact size.
type Builder struct {
	Batch
	opts    *reading.Options
	Scratch []byte // for the holder to use

	reducedBytes int // of the texts that Options.Reduce has taken the place of
}

// NewBuilders allocates them apart, so that workers share no cache line.
func NewBuilders(threads int) []*Builder {
	builders := make([]*Builder, threads)
	for i := range builders {
		builders[i] = new(Builder)
	}
	return builders
}

// Start begins a batch whose raw bytes are a prefix of Raw.
func (b *Builder) Start(f *File, opts *reading.Options, raw []byte, offset int) {
	b.opts, b.reducedBytes = opts, 0
	b.Batch = Batch{
		File: f, Raw: raw, Offset: offset,
		Built: b.Built[:0], Texts: b.Texts[:0], Contents: b.Contents[:0], IDs: b.IDs[:0], Ranks: b.Ranks[:0],
		Weights: b.Weights[:0], Rows: b.Rows[:0], Extents: b.Extents[:0], Lines: b.Lines[:0],
	}
}

// store returns the span of value, which it copies unless it is part of Raw.
func (b *Builder) store(value []byte) Span {
	if len(value) == 0 {
		return Span{}
	}
	if at := cap(b.Raw) - cap(value); 0 <= at && at < len(b.Raw) && &b.Raw[at] == &value[0] {
		return Span{uint32(at), uint32(at + len(value))}
	}
	at := len(b.Built)
	b.Built = append(b.Built, value...)
	return Span{uint32(at) + InBuilt, uint32(len(b.Built))}
}

// add adds a record on the line or row that LineCount has reached.
func (b *Builder) add(f *Fields) {
	if b.opts.Reduce != nil {
		from := len(b.Built)
		b.Built = b.opts.Reduce(b.Built, source.View(f.Text))
		b.Texts = append(b.Texts, Span{uint32(from) + InBuilt, uint32(len(b.Built))})
		b.reducedBytes += len(f.Text)
	} else {
		b.Texts = append(b.Texts, b.store(f.Text))
	}
	b.Lines = append(b.Lines, uint32(b.LineCount))
	if len(f.Content) > 0 {
		b.padContents(len(b.Texts) - 1)
		b.Contents = append(b.Contents, b.store(f.Content))
	}
	if b.opts.ID != "" {
		b.IDs = append(b.IDs, b.store(f.ID))
	}
	if b.opts.Rank != "" {
		b.Ranks = append(b.Ranks, b.store(f.Rank))
	}
	if b.opts.Weight != "" {
		b.Weights = append(b.Weights, b.store(f.Weight))
	}
	if b.opts.WholeRows {
		b.Rows = append(b.Rows, b.store(f.Row))
	}
}

// padContents gives the records that have no content, up to record n, an empty span.
func (b *Builder) padContents(n int) {
	b.Contents = append(b.Contents, make([]Span, n-len(b.Contents))...)
}

// AddExtent adds the record that stands in Raw[from:to]. If it has a cause to
// be malformed, it is an error or else a record without text.
func (b *Builder) AddExtent(from, to int, f *Fields, cause error) error {
	if to-from > source.MaxRecordBytes {
		cause = source.ErrLongRecord
	}
	if cause != nil {
		if err := b.reject(b.File.FaultAt(b.Offset+from, cause)); err != nil {
			return err
		}
		*f = Fields{}
	}
	b.Extents = append(b.Extents, Span{uint32(from), uint32(to)})
	b.add(f)
	return nil
}

// AddRow adds a record of a format that is not text.
func (b *Builder) AddRow(row int, f Fields) error {
	var cause error
	if len(f.Text)+len(f.Content)+len(f.ID)+len(f.Rank)+len(f.Weight) > source.MaxRecordBytes {
		cause = source.ErrLongRecord
	} else if !utf8.Valid(f.Text) || !utf8.Valid(f.ID) {
		cause = errors.New("a value is not UTF-8 text")
	}
	if cause != nil {
		if err := b.reject(b.File.FaultAt(row, cause)); err != nil {
			return err
		}
		f = Fields{}
	}
	b.add(&f)
	return nil
}

// reject counts a malformed record, or fails if those are not to be kept.
// One that is over a limit always fails.
func (b *Builder) reject(f *Fault) error {
	if errors.Is(f.cause, source.ErrLongRecord) || errors.Is(f.cause, source.ErrDeep) {
		return f
	}
	if !b.opts.KeepMalformed {
		return MalformedError{f}
	}
	b.Malformed++
	if b.FirstFault == nil {
		b.FirstFault, f.line = f, b.LineCount
	}
	return nil
}

// Finish returns the batch, which covers the first size bytes of Raw.
func (b *Builder) Finish(size int) (*Batch, error) {
	b.Raw, b.Records = b.Raw[:size], len(b.Texts)
	if len(b.Contents) > 0 {
		b.padContents(b.Records)
	}
	b.TextBytes, b.Longest = lengths(b.Texts)
	b.ContentBytes, b.LongestContent = lengths(b.Contents)
	b.HasText = slices.ContainsFunc(b.Texts, func(s Span) bool { return !source.Blank(b.Bytes(s)) })
	defer b.File.Release(b.Raw)
	return b.File.Holder.Hold(b)
}

// FinishRows is Finish for a format that is not text. A dictionary or a shared string
// can repeat a long text at no cost, so the values count against the limit on unpacking.
func (b *Builder) FinishRows() (*Batch, error) {
	total := b.File.rowBytes.Add(int64(len(b.Built) + b.reducedBytes))
	if total > source.UnpackedLimit(b.File.Length) {
		return nil, b.File.Damaged(source.ErrUnpacked)
	}
	return b.Finish(0)
}

func lengths(spans []Span) (total int64, longest int) {
	for _, s := range spans {
		total += int64(s.Size())
		longest = max(longest, int(s.Size()))
	}
	return total, longest
}

// HasGaps reports whether a line or row was left out before some record.
func (b *Builder) HasGaps() bool {
	return len(b.Lines) > 0 && int(b.Lines[len(b.Lines)-1]) >= len(b.Lines)
}

// Full ends a batch of a format that is not text.
func (b *Builder) Full() bool {
	return len(b.Built)+b.reducedBytes >= TargetBytes || len(b.Texts) >= MaxRows
}
