package prefix

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Order ranks shingles by how many sets of a sample hold them.
type Order struct {
	counts []uint16 // by the low bits of the hash
	sets   int
}

// As much as an Order needs to see.
const (
	mostCounted = 1 << 21 // shingles
	mostSets    = math.MaxUint16
)

// NewOrder counts a sample of n sets.
func NewOrder(n int, set func(i int) []uint64) *Order {
	var sample [][]uint64
	shingles := 0
	for _, i := range record.Sample(n, mostSets, 0) {
		sample = append(sample, set(i))
		shingles += len(set(i))
	}
	o := &Order{counts: memory.Make[uint16](1 << max(bits.Len(uint(min(shingles, mostCounted-1))), 7))}
	for i := 0; i < len(sample); i += shingles/mostCounted + 1 {
		o.sets++
		for _, h := range sample[i] {
			count := &o.counts[h&uint64(len(o.counts)-1)]
			*count = min(*count, math.MaxUint16-1) + 1
		}
	}
	return o
}

// Prefix returns the first tokens of a set, in the memory of buf.
func (o *Order) Prefix(buf []Token, set []uint64, t shingle.Threshold) []Token {
	tokens := memory.Resize(buf, len(set))
	for i, h := range set {
		// The sets that were counted must not rank their own shingles as commoner than unseen ones.
		tokens[i] = Token(max(o.counts[h&uint64(len(o.counts)-1)], 1))<<48 | Unranked(h)
	}
	return leastOf(tokens, length(len(set), t))
}

// leastOf returns the n least tokens, in order and in the memory of all.
func leastOf(tokens []Token, n int) []Token {
	const few = 32
	if n > few {
		slices.Sort(tokens)
		return tokens[:n]
	}
	// Each token sinks through the least so far. That takes more steps than a sort, but no branches.
	for k, token := range tokens {
		least := tokens[:min(k, n)]
		for at, other := range least {
			least[at], token = min(token, other), max(token, other)
		}
		if k < n {
			tokens[k] = token
		}
	}
	return tokens[:n]
}

func length(size int, t shingle.Threshold) int { return size - t.LeastPartner(size) + 1 }

// Sketcher returns a function that draws sketches to suit these sets. They
// compare only with each other.
//
// It deals out the bits evenly among the shingles that most often tell two sets
// apart. Where those are few, such as the digit pairs of order numbers, each
// gets a bit to itself and the sketches are nearly exact.
func (o *Order) Sketcher() func(set []uint64) shingle.Sketch {
	var common []int
	for slot, count := range o.counts {
		if int(count) > o.sets/256+1 {
			common = append(common, slot)
		}
	}
	telling := func(slot int) int { return int(o.counts[slot]) * (o.sets - int(o.counts[slot])) }
	slices.SortStableFunc(common, func(a, b int) int { return cmp.Compare(telling(b), telling(a)) })
	moves := make([]uint8, len(o.counts)) // XORed to a shingle's own bit
	for rank, slot := range common {
		bit := rank % 256
		moves[slot] = uint8(min(bit, 255-bit) ^ slot%128) // there and back, so the load is even
	}
	return func(set []uint64) shingle.Sketch {
		moved := make([]uint64, 0, 256)
		for _, h := range set {
			moved = append(moved, h^uint64(moves[h&uint64(len(moves)-1)]))
		}
		return shingle.SketchOf(moved)
	}
}
