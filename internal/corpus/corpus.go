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
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"unsafe"

	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/work"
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

// A file is one input, and what parsing has found in it.
type file struct {
	input
	tally
	first int // the corpus's number for its first record

	// The contents are unpacked, and for text formats UTF-8 without the mark.
	source    io.ReaderAt
	length    int
	data      []byte // the contents, if they are in memory or mapped
	mapping   *mapping
	converted bool // they are not the input's own bytes
	marked    bool // their copy starts with a byte-order mark

	keeper  keeper
	room    int // bytes for reading it in a task, or else 0
	batches []*batch

	// In a stored corpus, these take the place of data and batches.
	listed        *listedFile
	piece         *work.Piece
	storedBatches []storedBatch
	writeBytes    int64 // what a thread takes to write a format that is not text

	head, tail int      // bytes before and after the batches, such as a header
	shape      string   // equal for files that can share one head and tail
	lineBreak  string   // what ends its first line
	idIsLine   bool     // ids count lines, not records
	notes      []string // for the user, without the file's name
	firstFault string   // where the first malformed record is, and why

	columns    []column // unless each record names its own
	compared   int      // columns that make up a text; 0 where a format has none
	width      int      // cells in the widest row of a table or sheet
	headerless bool     // the first row of a table or sheet is a record
	table      *table
	sheet      *sheet
}

// Read loads and parses all inputs. It fails with ErrTooLarge as soon as they take
// more than mostBytes, unless that is 0, and Spool can then go on.
func (in *Inputs) Read(ctx context.Context, mostBytes int64) (*Corpus, error) {
	// Neither a read from a pipe nor a long library call can be interrupted.
	return abandonable(ctx, func() (*Corpus, error) { return in.read(ctx, &allowance{most: mostBytes}) })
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

func (in *Inputs) read(ctx context.Context, a *allowance) (*Corpus, error) {
	c := &Corpus{
		files: make([]*file, len(in.list)), threads: in.opts.Threads,
		nameFiles: in.opts.NameFiles || len(in.list) > 1, folderNotes: in.folderNotes(),
	}
	var total int64
	for _, input := range in.list {
		total += input.size() + 1
	}
	if err := a.take(int(total) + len(in.list)*fileBytes); err != nil {
		return nil, err
	}
	err := parallel.Each(ctx, c.threads, len(c.files), func(_, i int) error {
		f := &file{input: in.list[i], keeper: a}
		c.files[i] = f
		opts := in.opts
		opts.Threads = shareOf(c.threads, f.size()+1, total)
		if err := f.load(ctx, opts, a); err != nil {
			return unreadable(f.path, err)
		}
		if err := f.convert(ctx, opts); err != nil {
			return err
		}
		if err := f.parse(ctx, opts); err != nil || f.sheet == nil {
			return err
		}
		return a.take(f.sheet.footprint)
	})
	if err != nil {
		return nil, err
	}
	c.number()
	c.held = a.held.Load() + int64(len(c.index))*numberBytes
	if in.opts.ID != "" {
		if c.idNotes, err = c.checkIDs(ctx, a); err != nil {
			return nil, err
		}
	}
	return c, c.Unchanged()
}

// shareOf returns the threads for one of several files that are read side by side.
func shareOf(threads int, size, total int64) int {
	return int((int64(threads)*size + total - 1) / total)
}

// parse makes the batches, and numbers their records and lines within the file.
func (f *file) parse(ctx context.Context, opts Options) error {
	if err := f.format.read(ctx, f, opts); err != nil {
		return err
	}
	lines := 0
	for _, b := range f.batches {
		b.first, b.linesBefore = f.Records, lines
		f.add(b.tally)
		if lines += b.lineCount; b.firstFault != nil && f.firstFault == "" {
			f.firstFault = b.firstFault.Error()
		}
	}
	if f.format.has(isText) && f.shape != jsonArray {
		at := f.trailFrom(0).lineEnd(f.data, 0)
		f.lineBreak = string(f.data[at:skipBreak(f.data, at)])
	}
	return nil
}

// number gives every record its place in the corpus.
func (c *Corpus) number() {
	for _, f := range c.files {
		f.first = c.total.Records
		c.total.add(f.tally)
		for _, b := range f.batches {
			if b.first += f.first; b.Records == 0 {
				continue
			}
			for len(c.index)*indexStep < b.first+b.Records {
				c.index = append(c.index, uint32(len(c.batches)))
			}
			c.batches = append(c.batches, b)
		}
	}
}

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

// Footprint returns about the bytes that a corpus in memory holds.
func (c *Corpus) Footprint() int64 { return c.held }

// Text returns the text to compare, as valid UTF-8 and without allocating. It
// is empty for a record whose text is empty, null, missing or malformed.
// Like AppendID, it is for a corpus in memory only.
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
