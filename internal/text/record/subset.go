package record

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
)

// Bitset is a set of record numbers that many goroutines add to.
type Bitset []uint64

// BitsetWords is the length of a set for the numbers below n.
func BitsetWords(n int) int { return (n + 63) / 64 }

// NewBitset returns an empty set for the numbers below n.
func NewBitset(n int) Bitset { return memory.Touched[uint64](BitsetWords(n)) }

// Add puts i in the set.
func (m Bitset) Add(i uint32) {
	if word, bit := &m[i/64], uint64(1)<<(i%64); atomic.LoadUint64(word)&bit == 0 {
		atomic.OrUint64(word, bit)
	}
}

// FullBitset returns the set of all numbers below n.
func FullBitset(n int) Bitset {
	m := Bitset(slices.Repeat([]uint64{math.MaxUint64}, BitsetWords(n)))
	if n%64 != 0 {
		m[n/64] = 1<<(n%64) - 1
	}
	return m
}

// AddAll puts base plus each of the numbers in the set. It is quickest if they ascend.
func (m Bitset) AddAll(base uint32, numbers []uint32) {
	for k := 0; k < len(numbers); {
		var word uint64
		at := (base + numbers[k]) / 64
		for ; k < len(numbers) && (base+numbers[k])/64 == at; k++ {
			word |= 1 << ((base + numbers[k]) % 64)
		}
		atomic.OrUint64(&m[at], word)
	}
}

// All yields the members in order, once nothing is being added.
func (m Bitset) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Has reports whether i is in the set, once nothing is being added.
func (m Bitset) Has(i uint32) bool { return m[i/64]>>(i%64)&1 != 0 }

// Count returns the number of members.
func (m Bitset) Count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// Subset is a fixed set of records, numbered again from zero, so that data
// about them fits a flat array.
type Subset struct {
	Bitset
	Records []uint32 // in order; a record's index here is its slot
	before  []uint32 // members ahead of each word of Bitset
}

// Subset numbers the members. m must not change afterwards.
func (m Bitset) Subset() *Subset {
	s := &Subset{Bitset: m, before: make([]uint32, len(m))}
	members := 0
	for i, word := range m {
		s.before[i] = uint32(members)
		members += bits.OnesCount64(word)
	}
	s.Records = make([]uint32, 0, members)
	for i := range m.All() {
		s.Records = append(s.Records, i)
	}
	return s
}

// Slot returns the index of a member in Records.
func (s *Subset) Slot(i uint32) int {
	return int(s.before[i/64]) + bits.OnesCount64(s.Bitset[i/64]&(1<<(i%64)-1))
}

// TaskSize is how many of n items make a task: enough tasks for any machine,
// yet each large enough to be worth handing out.
func TaskSize(n int) int { return min(max(n/512, 16), 4096) }
