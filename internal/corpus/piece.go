package corpus

import (
	"encoding/binary"

	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/work"
)

// A piece has the batches of some files in any order, and an index of storedFiles.
// A batch of n records is these sections, of which those that it lacks are empty:
//
//	texts, contents, ids, ranks   n+1 offsets from 0, and then the values in a row
//	lines                         n numbers
//	extents                       n spans of the file's contents
//
// So any text takes two small reads, and a run of texts no more.

const numberBytes = 4

// A storedBatch says where a batch is in its piece.
type storedBatch struct {
	At                 int64 // in the piece
	Offset             int   // in the contents
	First, LinesBefore int   // counted in its file
	Size, Records      uint32
	Ends               [rawSection]uint32 // of the sections, from At
}

func (b *storedBatch) section(s section) (at int64, size int) {
	var from uint32
	if s > 0 {
		from = b.Ends[s-1]
	}
	return b.At + int64(from), int(b.Ends[s] - from)
}

// values returns where the values of a section with offsets start.
func (b *storedBatch) values(s section) int64 {
	at, _ := b.section(s)
	return at + int64(b.Records+1)*numberBytes
}

// encode puts a batch into its builder's scratch memory, and returns its entry.
func encode(b *builder) storedBatch {
	stored := storedBatch{Offset: b.offset, Size: uint32(len(b.raw)), Records: uint32(b.Records)}
	out := b.scratch[:0]
	for s, spans := range [...][]span{b.texts, b.contents, b.ids, b.ranks} { // in the order of their sections
		if len(spans) > 0 {
			out = appendValues(out, &b.batch, spans)
		}
		stored.Ends[s] = uint32(len(out))
	}
	if b.hasGaps() {
		out = append(out, spill.Bytes(b.lines)...)
	}
	stored.Ends[lineSection] = uint32(len(out))
	out = append(out, spill.Bytes(b.extents)...)
	b.scratch, stored.Ends[extentSection] = out, uint32(len(out))
	return stored
}

func appendValues(dst []byte, b *batch, spans []span) []byte {
	var end uint32
	dst = binary.NativeEndian.AppendUint32(dst, end)
	for _, s := range spans {
		end += s.size()
		dst = binary.NativeEndian.AppendUint32(dst, end)
	}
	for _, s := range spans {
		dst = append(dst, b.bytes(s)...)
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
	return n, asAccessError(err)
}
