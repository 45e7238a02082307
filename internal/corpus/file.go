package corpus

import (
	"context"
	"io"

	"github.com/neardup/neardup/internal/work"
)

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
	content    []string // the names of the columns that must agree
	compared   int      // columns that make up a text; 0 where a format has none, and -1 with a list among them
	width      int      // cells in the widest row of a table or sheet
	headerless bool     // the first row of a table or sheet is a record
	table      *table
	sheet      *sheet
}

// A keeper holds what is read from a file: in memory, or in the work folder.
type keeper interface {
	// replace makes what r gives the file's contents.
	replace(f *file, r io.Reader) error
	// keep returns what remains of a batch whose slices are about to be reused.
	keep(b *builder) (*batch, error)
	// forget is for a batch that has to be parsed again.
	forget(b *batch)
	// afford fails unless the reading has room for so many more bytes.
	afford(f *file, bytes int64) error
}

// convert unpacks and decodes the contents.
func (f *file) convert(ctx context.Context, opts Options) error {
	start, err := f.start()
	if err != nil {
		return err
	}
	if c := compressionFor(f.path, start); c != nil {
		if err := f.unpack(ctx, c); err != nil {
			return f.damagedAs(c.name, err)
		}
	}
	if !f.format.has(isText) {
		return nil
	}
	return f.decode(ctx, opts.Encoding)
}

func (f *file) unpack(ctx context.Context, c *compression) error {
	if f.length == 0 {
		return io.ErrUnexpectedEOF
	}
	err := f.keeper.afford(f, c.unpackBytes(f))
	if err != nil {
		return inAccess(err)
	}
	r, err := c.unpack(f)
	if err != nil {
		return err
	}
	defer r.Close()
	unpacked := &stream{ctx: ctx, r: r, limit: unpackedLimit(f.length), hasLines: f.format.has(hasLines)}
	return f.keeper.replace(f, unpacked)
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
