// Package corpus reads the records of input files, whatever their format, and
// writes the kept ones back in that format.
//
// A file is loaded whole and cut into batches, which are parsed on all cores.
// A record is a few offsets into the file's bytes: its text is copied only if
// it has to be unescaped or joined, and writing copies the original bytes.
//
// A corpus that does not fit memory is stored instead. Tasks run the same parsers
// over mapped files and put each batch into a piece in the work folder, from which
// texts are fetched and the same writers get their batches back.
package corpus

import (
	"fmt"
	"os"
	"strconv"
	"unsafe"

	"github.com/neardup/neardup/internal/content"
)

// A Corpus is the records of all inputs, numbered from 0 in input order. It is in
// memory if it comes from Inputs.Read, and stored if from Listing.Open. Its
// methods are safe for concurrent use.
type Corpus struct {
	files       []*file
	total       tally
	threads     int
	nameFiles   bool // ids that are numbers follow the file's path
	folderNotes []string

	// In memory only.
	batches []*batch // those that hold records
	index   []uint32 // for every indexStep records, the batch of the first
	held    int64    // bytes
	idNotes []string

	storage *storage // nil in memory
}

const indexStep = 64

// locate returns the batch of record i in memory, and its number there.
func (c *Corpus) locate(i int) (*batch, int) {
	for k := c.index[uint(i)/indexStep]; ; k++ {
		if b := c.batches[k]; i-b.first < len(b.texts) {
			return b, i - b.first
		}
	}
}

// Len is the number of records. Blank lines and headers are not records.
func (c *Corpus) Len() int { return c.total.Records }

// Lengths returns the bytes of all texts, and of the longest.
func (c *Corpus) Lengths() (total int64, longest int) { return c.total.TextBytes, c.total.Longest }

// ContentLengths is Lengths for the records' content.
func (c *Corpus) ContentLengths() (total int64, longest int) {
	return c.total.ContentBytes, c.total.LongestContent
}

// Footprint returns about the bytes that a corpus in memory holds.
func (c *Corpus) Footprint() int64 { return c.held }

// Text returns the text to compare, as valid UTF-8 and without allocating. It
// is empty for a record whose text is empty, null, missing or malformed.
// Like AppendID, it is for a corpus in memory only.
func (c *Corpus) Text(i int) string {
	b, i := c.locate(i)
	return view(b.bytes(b.texts[i]))
}

// Content returns the cells that must agree for a record to be dropped. Like Text,
// it is for a corpus in memory only.
func (c *Corpus) Content(i int) content.Cells {
	b, i := c.locate(i)
	if b.contents == nil {
		return ""
	}
	return content.Cells(view(b.bytes(b.contents[i])))
}

// view returns bytes that will not change as a string, without copying them.
func view(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// AppendID appends the record's value in the id column, or else its line
// number, or else, where records are not lines, its number in its file. A
// number follows the file's path if it could be taken for another record's id.
func (c *Corpus) AppendID(dst []byte, i int) []byte {
	b, j := c.locate(i)
	return c.spellID(dst, b.file, i, b.line(j), b.id(j), b.ids != nil)
}

func (c *Corpus) spellID(dst []byte, f *file, record, line int, id []byte, hasColumn bool) []byte {
	if len(id) > 0 {
		return append(dst, id...)
	}
	if c.nameFiles || hasColumn {
		dst = append(append(dst, f.path...), ':')
	}
	if f.idIsLine {
		return strconv.AppendInt(dst, int64(line), 10)
	}
	return strconv.AppendInt(dst, int64(record-f.first+1), 10)
}

// Place says where a person finds the record, as in "pool.txt, line 12". It
// may have to count a file's lines, so it is for messages only.
func (c *Corpus) Place(i int) string {
	ref := c.find(i)
	b, err := new(loader).load(ref, extentSection, lineSection)
	switch {
	case err != nil:
		return ref.file.name()
	case b.file.format.has(isText):
		return b.file.place(b.offset + int(b.extents[i-b.first].from))
	}
	return b.file.rowPlace(b.line(i - b.first))
}

// Malformed is the number of records that KeepMalformed let through.
func (c *Corpus) Malformed() int { return c.total.Malformed }

// Unchanged fails if a file is no longer as it was before it was read.
func (c *Corpus) Unchanged() error {
	for _, f := range c.files {
		if f.listed != nil {
			if err := f.listed.unchanged(); err != nil {
				return err
			}
		}
		if !f.regular() {
			continue
		}
		now, err := os.Stat(f.path)
		if err != nil || !os.SameFile(now, f.info) || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()) {
			return f.changed()
		}
	}
	return nil
}

func (in input) changed() error {
	return fmt.Errorf("%s changed during the run; run again once it is complete", in.name())
}

// RecordsIn counts the records of one of the Paths, given its index.
func (c *Corpus) RecordsIn(file int) int {
	return c.files[file].Records
}
