package batch

import (
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/neardup/neardup/internal/corpus/source"
)

// A File is one input, and what parsing has found in it.
type File struct {
	*source.File
	Summary
	First     int  // the corpus's number for its first record
	PathInIDs bool // ids that are numbers follow its path

	Holder Holder
	// Portion is how much of the file is parsed. Only ReadLines heeds it, and then sets ByLines.
	Portion      Portion
	ByLines      bool
	PortionFault PortionFault
	Batches      []*Batch // as parsing has made them
	Stored       Stored   // takes their place in a stored corpus

	// Parsed is what the format keeps in memory for its writer, and ParsedBytes its size.
	Parsed      any
	ParsedBytes int

	rowBytes atomic.Int64 // of the values that FinishRows has seen
}

// A Summary is all that later tasks and the writers need to know of a parsed file,
// besides its batches. It is stored with gob.
type Summary struct {
	Counts
	Head, Tail int    // bytes before and after the batches, such as a header
	Shape      string // equal for files that can share one head and tail
	LineBreak  string // what ends its first line
	IDIsLine   bool   // ids count lines, not records
	IsList     bool   // the records are the elements of one list, and each starts with the space before it
	InBlocks   bool   // the records span lines, and blank lines part them

	ColumnNames []string // unless each record names its own
	TextColumns []string // the names of those that make up a text
	Content     []string // the names of the columns that must agree
	Compared    int      // columns that make up a text; 0 where a format has none, and -1 if the number varies
	HasOptions  bool     // the columns of a text after the first are the options of a question
	HasSeveral  bool     // as in column.Choice
	HasWeights  bool     // it has the weight column
	HasSheets   bool     // its records are from several sheets
	Width       int      // cells in the widest row of a table or sheet
	Headerless  bool     // the first row of a table or sheet is a record

	Notes       []string // for the user, without the file's name
	Unshown     string   // the first cell of a workbook whose whole row may not have what it shows
	OtherSheets string   // those with data that were not read, as a message lists them; only with whole rows
	FirstFault  string   // where the first malformed record is, and why
	WriteBytes  int64    // what a thread takes to write a format that is not text
	Details     any      // what else the format's writer needs, in a type that is registered with gob
}

// A Holder holds the batches of a file: in memory, or in the work folder.
type Holder interface {
	// Hold returns what remains of a batch whose slices are about to be reused.
	Hold(b *Builder) (*Batch, error)
	// Forget is for a batch that has to be parsed again.
	Forget(b *Batch)
}

// SumUp numbers the records and lines of the batches within the file, once all are made.
func (f *File) SumUp() {
	lines := 0
	for _, b := range f.Batches {
		b.First, b.LinesBefore = f.Records, lines
		f.Add(b.Counts)
		lines += b.LineCount
		switch fault := b.FirstFault; {
		case fault == nil || f.FirstFault != "" || f.PortionFault.Line > 0:
		case f.Portion.IsWhole():
			f.FirstFault = fault.Error()
		default:
			f.PortionFault = PortionFault{b.LinesBefore + fault.line + 1, fault.why()}
		}
	}
	if f.Kind.IsText && !f.IsList {
		at := f.TrailFrom(0).LineEnd(f.Data, 0)
		f.LineBreak = string(f.Data[at:source.SkipBreak(f.Data, at)])
	}
}

// AddNote tells the user of a choice made in reading the file.
func (f *File) AddNote(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

// AppendID appends a record's value in the id column, or else its line or its
// number in the file. A number follows the path if it could be taken for another id.
func (f *File) AppendID(dst []byte, record, line int, id []byte, hasColumn bool) []byte {
	if len(id) > 0 {
		return append(dst, id...)
	}
	if f.PathInIDs || hasColumn {
		dst = append(append(dst, f.Path...), ':')
	}
	if f.IDIsLine {
		return strconv.AppendInt(dst, int64(line), 10)
	}
	return strconv.AppendInt(dst, int64(record-f.First+1), 10)
}
