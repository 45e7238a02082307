package store

import (
	"encoding/binary"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A piece has the batches of some files in any order, and an Entry for each as its index.
// A batch of n records is these sections, of which those that it lacks are empty:
//
//	texts, contents, ids, ranks,  n+1 offsets from 0, and then the values in a row
//	weights, rows
//	lines                         n numbers
//	extents                       n spans of the file's contents
//
// So any text takes two small reads, and a run of texts no more.

const numberBytes = 4

// A batchEntry says where a batch is in its piece.
type batchEntry struct {
	At                 int64 // in the piece
	Offset             int   // in the contents
	First, LinesBefore int   // counted in its file
	Size, Records      uint32
	Ends               [batch.RawSection]uint32 // of the sections, from At

	piece *work.Piece // see Entry.Locate
}

func (b *batchEntry) section(s batch.Section) (at int64, size int) {
	var from uint32
	if s > 0 {
		from = b.Ends[s-1]
	}
	return b.At + int64(from), int(b.Ends[s] - from)
}

// values returns where the values of a section with offsets start.
func (b *batchEntry) values(s batch.Section) int64 {
	at, _ := b.section(s)
	return at + int64(b.Records+1)*numberBytes
}

// encode puts a batch into its builder's scratch memory, and returns its entry.
func encode(b *batch.Builder) batchEntry {
	stored := batchEntry{Offset: b.Offset, Size: uint32(len(b.Raw)), Records: uint32(b.Records)}
	out := b.Scratch[:0]
	sections := [...][]batch.Span{b.Texts, b.Contents, b.IDs, b.Ranks, b.Weights, b.Rows} // in their order
	for s, spans := range sections {
		if len(spans) > 0 {
			out = appendValues(out, &b.Batch, spans)
		}
		stored.Ends[s] = uint32(len(out))
	}
	if b.HasGaps() {
		out = append(out, spill.Bytes(b.Lines)...)
	}
	stored.Ends[batch.LineSection] = uint32(len(out))
	out = append(out, spill.Bytes(b.Extents)...)
	b.Scratch, stored.Ends[batch.ExtentSection] = out, uint32(len(out))
	return stored
}

func appendValues(dst []byte, b *batch.Batch, spans []batch.Span) []byte {
	var end uint32
	dst = binary.NativeEndian.AppendUint32(dst, end)
	for _, s := range spans {
		end += s.Size()
		dst = binary.NativeEndian.AppendUint32(dst, end)
	}
	for _, s := range spans {
		dst = append(dst, b.Bytes(s)...)
	}
	return dst
}

// copyBlock is the size of the blocks in which a piece holds a file's contents.
const copyBlock = 1 << 20

// A storedCopy reads such contents. Nobody asks it for bytes past their end.
type storedCopy struct {
	piece  *work.Piece
	blocks []int64
}

func (c storedCopy) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && err == nil {
		block, skip := (offset+int64(n))/copyBlock, (offset+int64(n))%copyBlock
		var got int
		got, err = c.piece.ReadAt(p[n:min(len(p), n+copyBlock-int(skip))], c.blocks[block]+skip)
		n += got
	}
	return n, source.AsAccessError(err)
}
