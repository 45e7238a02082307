package asm

import (
	"math/bits"
	"unsafe"
)

// ScanWidth is the most rows that Scan compares at once. It reads up to that many
// past a Block's last row.
const ScanWidth = 16

// SlackUnit is the slack that allows one differing bit.
const SlackUnit = 1 << slackUnitBits

const slackUnitBits = 6

// Block is a list of bitmaps to be compared, stored word by word. Bits and
// Slack are ScanWidth longer than End.
type Block struct {
	Bits  [4][]uint32
	Slack []int32
	End   []uint32 // row i is compared with the rows from i+1 to End[i]-1

	suspects []Hit // scratch memory
}

// Hit is a pair of rows whose bitmaps differ by no more than their slack together.
type Hit struct{ Row, Other uint32 }

// Scan compares the rows of b, starting at row, and returns how many hits it
// stored, in order, and the row to go on from. It may stop between any two
// rows, and does before hits is full, which must be longer than b.Slack.
func (k Kernel) Scan(hits []Hit, b *Block, row int) (found, next int) {
	padded := len(b.End) + ScanWidth - 1
	_, _, _, _, _ = b.Bits[0][padded], b.Bits[1][padded], b.Bits[2][padded], b.Bits[3][padded], b.Slack[padded]
	room := hits[:len(hits)-len(b.Slack)]
	if k == Go {
		return scanGo(room, b, row)
	}
	// A suspect takes a byte for each hit that it may hold, and one more is stored than is counted.
	if need := (len(hits)+2*ScanWidth)/int(unsafe.Sizeof(Hit{})) + 1; len(b.suspects) < need {
		b.suspects = make([]Hit, 2*need)
	}
	if k == AVX512 {
		return scanAVX512(room, b, row)
	}
	return scanVector(room, b, row)
}

func scanGo(room []Hit, b *Block, row int) (found, next int) {
	hits := room[:0]
	for ; row < len(b.End) && len(hits) < len(room); row++ {
		end := int(b.End[row])
		w0, w1, w2, w3, slack := b.Bits[0][:end], b.Bits[1][:end], b.Bits[2][:end], b.Bits[3][:end], b.Slack[:end]
		for other := row + 1; other < end; other++ {
			differing := bits.OnesCount64(uint64(w0[row]^w0[other])<<32|uint64(w1[row]^w1[other])) +
				bits.OnesCount64(uint64(w2[row]^w2[other])<<32|uint64(w3[row]^w3[other]))
			if int32(differing*SlackUnit) <= slack[row]+slack[other] {
				hits = append(hits, Hit{uint32(row), uint32(other)})
			}
		}
	}
	return len(hits), row
}
