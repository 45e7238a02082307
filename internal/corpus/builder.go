package corpus

import (
	"errors"
	"slices"

	"github.com/segmentio/asm/utf8"
)

// Fields are the values that are read from a record.
type fields struct{ text, content, id, rank []byte }

// A builder makes one batch after another in the same scratch memory, so that
// each batch is allocated once and at its exact size.
type builder struct {
	batch
	opts    *Options
	scratch []byte // for the holder to use
}

// newBuilders allocates them apart, so that workers share no cache line.
func newBuilders(threads int) []*builder {
	builders := make([]*builder, threads)
	for i := range builders {
		builders[i] = new(builder)
	}
	return builders
}

// start begins a batch whose raw bytes are a prefix of raw.
func (b *builder) start(f *file, opts *Options, raw []byte, offset int) {
	b.opts = opts
	b.batch = batch{
		file: f, raw: raw, offset: offset,
		built: b.built[:0], texts: b.texts[:0], contents: b.contents[:0], ids: b.ids[:0], ranks: b.ranks[:0],
		extents: b.extents[:0], lines: b.lines[:0],
	}
}

// store returns the span of value, which it copies unless it is part of raw.
func (b *builder) store(value []byte) span {
	if len(value) == 0 {
		return span{}
	}
	if at := cap(b.raw) - cap(value); 0 <= at && at < len(b.raw) && &b.raw[at] == &value[0] {
		return span{uint32(at), uint32(at + len(value))}
	}
	at := len(b.built)
	b.built = append(b.built, value...)
	return span{uint32(at) + inBuilt, uint32(len(b.built))}
}

// add adds a record on the line or row that lineCount has reached.
func (b *builder) add(f *fields) {
	b.texts = append(b.texts, b.store(f.text))
	b.lines = append(b.lines, uint32(b.lineCount))
	if len(f.content) > 0 {
		b.padContents(len(b.texts) - 1)
		b.contents = append(b.contents, b.store(f.content))
	}
	if b.opts.ID != "" {
		b.ids = append(b.ids, b.store(f.id))
	}
	if b.opts.Rank != "" {
		b.ranks = append(b.ranks, b.store(f.rank))
	}
}

// padContents gives the records that have no content, up to record n, an empty span.
func (b *builder) padContents(n int) {
	b.contents = append(b.contents, make([]span, n-len(b.contents))...)
}

// addExtent adds the record that stands in raw[from:to]. If it has a cause to
// be malformed, it is an error or else a record without text.
func (b *builder) addExtent(from, to int, f *fields, cause error) error {
	if to-from > maxRecordBytes {
		cause = errLongRecord
	}
	if cause != nil {
		if err := b.reject(b.file.faultAt(b.offset+from, cause)); err != nil {
			return err
		}
		*f = fields{}
	}
	b.extents = append(b.extents, span{uint32(from), uint32(to)})
	b.add(f)
	return nil
}

// addRow adds a record of a format that is not text.
func (b *builder) addRow(row int, f fields) error {
	var cause error
	if len(f.text)+len(f.content)+len(f.id)+len(f.rank) > maxRecordBytes {
		cause = errLongRecord
	} else if !utf8.Valid(f.text) || !utf8.Valid(f.id) {
		cause = errors.New("a value is not UTF-8 text")
	}
	if cause != nil {
		if err := b.reject(b.file.faultAt(row, cause)); err != nil {
			return err
		}
		f = fields{}
	}
	b.add(&f)
	return nil
}

// reject counts a malformed record, or fails if those are not to be kept.
// One that is over a limit always fails.
func (b *builder) reject(f *fault) error {
	if errors.Is(f.cause, errLongRecord) || errors.Is(f.cause, errDeep) {
		return f
	}
	if !b.opts.KeepMalformed {
		return malformedError{f}
	}
	b.Malformed++
	if b.firstFault == nil {
		b.firstFault = f
	}
	return nil
}

// finish returns the batch, which covers the first size bytes of raw.
func (b *builder) finish(size int) (*batch, error) {
	b.raw, b.Records = b.raw[:size], len(b.texts)
	if len(b.contents) > 0 {
		b.padContents(b.Records)
	}
	b.TextBytes, b.Longest = lengths(b.texts)
	b.ContentBytes, b.LongestContent = lengths(b.contents)
	b.HasText = slices.ContainsFunc(b.texts, func(s span) bool { return !blank(b.bytes(s)) })
	defer b.file.release(b.raw)
	return b.file.holder.hold(b)
}

func lengths(spans []span) (total int64, longest int) {
	for _, s := range spans {
		total += int64(s.size())
		longest = max(longest, int(s.size()))
	}
	return total, longest
}

// hasGaps reports whether a line or row was left out before some record.
func (b *builder) hasGaps() bool {
	return len(b.lines) > 0 && int(b.lines[len(b.lines)-1]) >= len(b.lines)
}

// full ends a batch of a format that is not text.
func (b *builder) full() bool { return len(b.built) >= batchBytes || len(b.texts) >= maxRows }
