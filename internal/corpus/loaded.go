package corpus

import (
	"context"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/content"
)

// A Loaded is a corpus whose records are in memory.
type Loaded struct {
	*Corpus
	batches   []*batch.Batch // those that hold records
	index     []uint32       // for every indexStep records, the batch of the first
	held      int64          // bytes
	flawedIDs []string       // notes
}

const (
	indexStep       = 64
	indexEntryBytes = 4
)

// locate returns the batch of record i, and its number there.
func (c *Loaded) locate(i int) (*batch.Batch, int) {
	for k := c.index[uint(i)/indexStep]; ; k++ {
		if b := c.batches[k]; i-b.First < len(b.Texts) {
			return b, i - b.First
		}
	}
}

// Footprint returns about the bytes that the corpus holds.
func (c *Loaded) Footprint() int64 { return c.held }

// Text returns the text to compare, as valid UTF-8 and without allocating. It
// is empty for a record whose text is empty, null, missing or malformed.
func (c *Loaded) Text(i int) string {
	b, i := c.locate(i)
	return source.View(b.Bytes(b.Texts[i]))
}

// Content returns the cells that must agree for a record to be dropped.
func (c *Loaded) Content(i int) content.Cells {
	b, i := c.locate(i)
	if b.Contents == nil {
		return ""
	}
	return content.Cells(source.View(b.Bytes(b.Contents[i])))
}

// AppendID appends the record's value in the id column, or else its line
// number, or else, where records are not lines, its number in its file. A
// number follows the file's path if it could be taken for another record's id.
func (c *Loaded) AppendID(dst []byte, i int) []byte {
	b, j := c.locate(i)
	return b.File.AppendID(dst, i, b.Line(j), b.ID(j), b.IDs != nil)
}

// Cells takes a text of several columns apart again. The cells that it lacks,
// being empty, are cleared. A cell's ␟, ␛ and U+001F stay escaped.
func (c *Loaded) Cells(i int, cells []string) { pick.SplitCells(c.Text(i), cells) }

// Place says where a person finds the record, as in "pool.txt, line 12". It
// may have to count a file's lines, so it is for messages only.
func (c *Loaded) Place(i int) string { return c.place(i) }

func (c *Loaded) idNotes(context.Context) ([]string, error) { return c.flawedIDs, nil }

func (c *Loaded) threadsToRead() int { return c.opts.Threads }

func (c *Loaded) startWriting(context.Context, []*batch.File, *source.Compression) (int, func(), error) {
	return c.opts.Threads, func() {}, nil
}
