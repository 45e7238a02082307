// Package corpus reads the records of input files, whatever their format, and
// writes the kept ones back in that format.
//
// A file is loaded whole and cut into batches, which are parsed on all cores.
// A record is a few offsets into the file's bytes: its text is copied only if
// it has to be unescaped or joined, and writing copies the original bytes.
package corpus

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"unsafe"

	"github.com/neardup/neardup/internal/parallel"
)

// A Corpus is the records of all inputs, numbered from 0 in input order. Its
// methods are safe for concurrent use.
type Corpus struct {
	files   []*file
	batches []*batch // those that hold records
	index   []uint32 // for every indexStep records, the batch of the first
	records int
	threads int
	notes   []string

	nameFiles bool // ids that are numbers follow the file's path
}

const indexStep = 64

// A file is one input, loaded and parsed.
type file struct {
	input
	data    []byte // unpacked, and for text formats UTF-8 without the mark
	marked  bool   // its copy starts with a byte-order mark
	batches []*batch
	first   int // the corpus's number for its first record
	records int

	head, tail []byte   // what stands before and after the batches, such as a header
	shape      string   // equal for files that can share one head and tail
	idIsLine   bool     // ids count lines, not records
	notes      []string // for the user, without the file's name

	columns    []column // unless each record names its own
	compared   int      // columns that make up a text; 0 where a format has none
	width      int      // cells in the widest row of a table or sheet
	headerless bool     // the first row of a table or sheet is a record
	table      *table
	sheet      *sheet
}

// Read loads and parses all inputs.
func (in *Inputs) Read(ctx context.Context) (*Corpus, error) {
	// Neither a read from a pipe nor a long library call can be interrupted.
	return abandonable(ctx, func() (*Corpus, error) { return in.read(ctx) })
}

// abandonable returns as soon as ctx ends, leaving work to finish unheard.
func abandonable[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var (
		result, none T
		done         = make(chan error, 1)
	)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (in *Inputs) read(ctx context.Context) (*Corpus, error) {
	c := &Corpus{files: make([]*file, len(in.list)), threads: in.opts.Threads, nameFiles: in.opts.NameFiles || len(in.list) > 1}
	var total int64
	for _, input := range in.list {
		total += input.size() + 1
	}
	err := parallel.Each(ctx, c.threads, len(c.files), func(_, i int) error {
		f := &file{input: in.list[i]}
		c.files[i] = f
		// Files are read side by side, each with its share of the threads.
		opts := in.opts
		opts.Threads = int((int64(c.threads)*(f.size()+1) + total - 1) / total)
		if err := f.load(ctx, opts); err != nil {
			return err
		}
		return f.format.read(ctx, f, opts)
	})
	if err != nil {
		return nil, err
	}
	c.number()
	c.notes = in.notes(c)
	if in.opts.ID != "" {
		idNotes, err := c.checkIDs(ctx)
		if err != nil {
			return nil, err
		}
		c.notes = append(c.notes, idNotes...)
	}
	return c, c.Unchanged()
}

// number gives every record its place in the corpus.
func (c *Corpus) number() {
	for _, f := range c.files {
		f.first = c.records
		lines := 0
		for _, b := range f.batches {
			b.first, b.linesBefore = c.records, lines
			c.records += len(b.texts)
			f.records += len(b.texts)
			lines += b.lineCount
			if len(b.texts) == 0 {
				continue
			}
			for len(c.index)*indexStep < c.records {
				c.index = append(c.index, uint32(len(c.batches)))
			}
			c.batches = append(c.batches, b)
		}
	}
}

// locate returns record i's batch and its number there.
func (c *Corpus) locate(i int) (*batch, int) {
	for k := c.index[uint(i)/indexStep]; ; k++ {
		if b := c.batches[k]; i-b.first < len(b.texts) {
			return b, i - b.first
		}
	}
}

// Len is the number of records. Blank lines and headers are not records.
func (c *Corpus) Len() int { return c.records }

// Text returns the text to compare, as valid UTF-8 and without allocating. It
// is empty for a record whose text is empty, null, missing or malformed.
func (c *Corpus) Text(i int) string {
	b, i := c.locate(i)
	text := b.bytes(b.texts[i])
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// AppendID appends the record's value in the id column, or else its line
// number, or else, where records are not lines, its number in its file. A
// number follows the file's path if it could be taken for another record's id.
func (c *Corpus) AppendID(dst []byte, i int) []byte {
	b, j := c.locate(i)
	if id := b.id(j); len(id) > 0 {
		return append(dst, id...)
	}
	if c.nameFiles || b.ids != nil {
		dst = append(append(dst, b.file.path...), ':')
	}
	number := i - b.file.first + 1
	if b.file.idIsLine {
		number = b.line(j)
	}
	return strconv.AppendInt(dst, int64(number), 10)
}

// Place says where a person finds the record, as in "pool.txt, line 12". It
// may have to count a file's lines, so it is for messages only.
func (c *Corpus) Place(i int) string {
	b, i := c.locate(i)
	if b.file.format.has(isText) {
		return b.file.place(b.offset + int(b.extents[i].from))
	}
	return b.file.rowPlace(b.line(i))
}

// Malformed is the number of records that KeepMalformed let through.
func (c *Corpus) Malformed() int {
	n := 0
	for _, b := range c.batches {
		n += b.malformed
	}
	return n
}

// Notes returns plain lines for the user about the choices made in reading.
func (c *Corpus) Notes() []string { return c.notes }

// Unchanged fails if a file is no longer as it was before it was read.
func (c *Corpus) Unchanged() error {
	for _, f := range c.files {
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
