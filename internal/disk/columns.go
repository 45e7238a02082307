package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// columns are the segments of all records, as the join reads them.
type columns struct {
	segments    []storedSegment
	wide        bool
	sketchBytes int           // of one record, with its wide sketch
	copies      *work.Scratch // a bit for each position
}

type storedSegment struct {
	segment
	piece *work.Piece
}

// openColumns returns columns that the caller must close.
func (t *task) openColumns(ctx context.Context) (*columns, error) {
	c := &columns{wide: t.Wide, sketchBytes: sketchBytes(t.Wide)}
	err := t.eachPiece(shingleStage, func(piece *work.Piece, r *pieceIndex) error {
		for _, s := range r.Segments {
			c.segments = append(c.segments, storedSegment{s, piece})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	copies, err := streamOf[none](t.Worker, copiesIn, 0, noEnd, collapseStage)
	if err != nil {
		return nil, err
	}
	c.copies, err = t.Room.Folder.Scratch()
	if err != nil {
		return nil, err
	}
	const step = 1 << 20
	cursor, marks := copies.cursor(t.Room), record.NewBitset(step)
	for first := 0; first < t.texts.all && err == nil; first += step {
		clear(marks)
		for cursor.More() && int(cursor.Peek().Key) < first+step {
			marks.Add(uint32(int(cursor.Next().Key) - first))
		}
		_, err = c.copies.WriteAt(spill.Bytes(marks[:min(step, t.texts.all-first+63)/64]), int64(first/8))
		err = cmp.Or(err, cursor.Err(), ctx.Err())
	}
	if err != nil {
		c.close()
	}
	return c, err
}

func (c *columns) close() { c.copies.Close() }

// readKeys fills the start of keys with a segment's keys in one band.
func (c *columns) readKeys(keys []uint32, s storedSegment, band int) error {
	return spill.Read(keys[:s.Count], s.piece, s.Offset+int64(s.Count*(c.sketchBytes+band*spill.SizeOf[uint32]())))
}

// segmentRun is segments in a row.
type segmentRun []storedSegment

func (r segmentRun) first() int { return r[0].First }
func (r segmentRun) count() int { return r[len(r)-1].First + r[len(r)-1].Count - r.first() }

// runs groups the segments into runs of at least so many records, but for the last.
func (c *columns) runs(records int) (runs []segmentRun) {
	for rest := c.segments; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].First-rest[0].First < records {
			n++
		}
		runs, rest = append(runs, rest[:n]), rest[n:]
	}
	return runs
}

// segmentReader holds one goroutine's scratch memory for the sketches of a segment.
type segmentReader struct {
	sketches []shingle.Sketch
	wide     []shingle.WideSketch
	live     []uint32 // the records that have shingles and are no copies, from 0
	copies   record.Bitset
}

func (r *segmentReader) read(c *columns, s storedSegment) error {
	r.sketches, r.live = memory.Resize(r.sketches, s.Count), memory.Resize(r.live, s.Count)[:0]
	r.copies = memory.Resize(r.copies, record.BitsetWords(s.First%64+s.Count))
	err := cmp.Or(spill.Read(r.sketches, s.piece, s.Offset), spill.Read(r.copies, c.copies, int64(s.First/64*8)))
	if err == nil && c.wide {
		r.wide = memory.Resize(r.wide, s.Count)
		err = spill.Read(r.wide, s.piece, s.Offset+int64(len(spill.Bytes(r.sketches))))
	}
	for i := range r.sketches {
		if r.sketches[i].Size > 0 && !r.copies.Has(uint32(s.First%64+i)) {
			r.live = append(r.live, uint32(i))
		}
	}
	return err
}
