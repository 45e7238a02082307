// Package format says what a format provides, and has what the writers of several
// formats share. The formats themselves are the packages beneath it.
package format

import (
	"context"
	"io"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A Format turns a file's bytes into batches of records, and writes the kept
// records of some such files back.
type Format struct {
	Kind        source.Kind
	Extensions  []string // with the dot; none for a format that has to be asked for
	Codecs      []string // further extensions that tell how it is packed within, and not as a whole
	HasSheets   bool     // it heeds --sheet
	Joins       bool     // several inputs can go into one output
	Nests       bool     // a value of a table may be a list or an object
	Splits      bool     // every line break ends a record as a rule, so tasks may each read a batch.Portion
	IsOneRecord bool     // a file is one record, so it has no room for columns and goes if that is dropped

	// Read fills in the file's batches, and what the summary says beyond their counts.
	Read  func(ctx context.Context, f *batch.File, opts reading.Options) error
	Write func(ctx context.Context, out Output) error

	// WriteTable writes records that came in another format. It is nil if the format has no columns.
	WriteTable func(w io.Writer, t Table) error

	// Estimate tells from headers alone how large a file is when unpacked, and the
	// room that a task needs for it. nil means its own size, and the least room.
	Estimate func(ctx context.Context, f *source.File) (unpacked, needs int64)
	// CheckNames fails if a record has a column of one of the names. It is nil
	// unless each record names its own columns.
	CheckNames func(ctx context.Context, f *batch.File, names []string, threads int) error
}

// Parse makes the batches of a file, and sums them up.
func (m *Format) Parse(ctx context.Context, f *batch.File, opts reading.Options) error {
	if err := m.Read(ctx, f, opts); err != nil {
		return f.Misread(err)
	}
	if f.FromWord {
		f.AddNote("reading a Word document as plain text; a copy has marks in place of pictures and formulas, " +
			"and lacks headers, comments, bold, italics and colours, so an answer shown only by those " +
			"is neither compared nor kept")
	}
	f.SumUp()
	return nil
}
