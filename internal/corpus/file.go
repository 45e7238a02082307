package corpus

import (
	"fmt"
	"strconv"
)

// A file is one input, and what parsing has found in it.
type file struct {
	*sourceFile
	summary
	first     int  // the corpus's number for its first record
	pathInIDs bool // ids that are numbers follow its path

	holder  holder
	batches []*batch      // as parsing has made them
	stored  storedBatches // takes their place in a stored corpus

	// parsed is what the format keeps in memory for its writer, and parsedBytes its size.
	parsed      any
	parsedBytes int
}

// A summary is all that later tasks and the writers need to know of a parsed file,
// besides its batches. It is stored with gob.
type summary struct {
	Counts
	Head, Tail int    // bytes before and after the batches, such as a header
	Shape      string // equal for files that can share one head and tail
	LineBreak  string // what ends its first line
	IDIsLine   bool   // ids count lines, not records
	IsList     bool   // the records are the elements of one list, and each starts with the space before it
	InBlocks   bool   // the records span lines, and blank lines part them

	ColumnNames []string // unless each record names its own
	Content     []string // the names of the columns that must agree
	Compared    int      // columns that make up a text; 0 where a format has none, and -1 if the number varies
	Width       int      // cells in the widest row of a table or sheet
	Headerless  bool     // the first row of a table or sheet is a record

	Notes      []string // for the user, without the file's name
	FirstFault string   // where the first malformed record is, and why
	WriteBytes int64    // what a thread takes to write a format that is not text
	Details    any      // what else the format's writer needs, in a type that is registered with gob
}

// A holder holds the batches of a file: in memory, or in the work folder.
type holder interface {
	// hold returns what remains of a batch whose slices are about to be reused.
	hold(b *builder) (*batch, error)
	// forget is for a batch that has to be parsed again.
	forget(b *batch)
}

// sumUp numbers the records and lines of the batches within the file, once all are made.
func (f *file) sumUp() {
	lines := 0
	for _, b := range f.batches {
		b.first, b.linesBefore = f.Records, lines
		f.add(b.Counts)
		lines += b.lineCount
		if b.firstFault != nil && f.FirstFault == "" {
			f.FirstFault = b.firstFault.Error()
		}
	}
	if f.kind.isText && !f.IsList {
		at := f.trailFrom(0).lineEnd(f.data, 0)
		f.LineBreak = string(f.data[at:skipBreak(f.data, at)])
	}
}

// addNote tells the user of a choice made in reading the file.
func (f *file) addNote(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

// appendID appends a record's value in the id column, or else its line or its
// number in the file. A number follows the path if it could be taken for another id.
func (f *file) appendID(dst []byte, record, line int, id []byte, hasColumn bool) []byte {
	if len(id) > 0 {
		return append(dst, id...)
	}
	if f.pathInIDs || hasColumn {
		dst = append(append(dst, f.path...), ':')
	}
	if f.IDIsLine {
		return strconv.AppendInt(dst, int64(line), 10)
	}
	return strconv.AppendInt(dst, int64(record-f.first+1), 10)
}
