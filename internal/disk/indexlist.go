package disk

import (
	"slices"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
)

// An indexList has the index of the record at each place. It lies at the start of some pieces.
type indexList []listPiece

type listPiece struct {
	*work.Piece
	from, to int // places
}

func (l *indexList) add(piece *work.Piece, count int) {
	*l = append(*l, listPiece{piece, l.len(), l.len() + count})
}

func (l indexList) len() int {
	if l == nil {
		return 0
	}
	return l[len(l)-1].to
}

// at returns the indexes for ascending positions, given the position of the first place.
// For a nil list, those are the places themselves.
func (l indexList) at(positions []int, first int) ([]int, error) {
	const windowSize = 1024
	indexes, window, start := make([]int, len(positions)), []int(nil), 0
	for k, position := range positions {
		place := position - first
		if l == nil {
			indexes[k] = place
			continue
		}
		if place >= start+len(window) {
			for l[0].to <= place {
				l = l[1:]
			}
			start = place
			size := min(windowSize, l[0].to-place, positions[len(positions)-1]-position+1)
			window = slices.Grow(window[:0], windowSize)[:size]
			if err := spill.Read(window, l[0].Piece, int64((start-l[0].from)*spill.SizeOf[int]())); err != nil {
				return nil, err
			}
		}
		indexes[k] = window[place-start]
	}
	return indexes, nil
}
