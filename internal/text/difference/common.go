package difference

import (
	"math/bits"
	"slices"
)

// commonWords knows a longest common subsequence of the rest of two lists of words, from any
// place in each. It takes 64 words at a step and allocates nothing, since a report may have a
// million differences to show. The method is that of Crochemore and others (2001).
type commonWords struct {
	lenA, lenB int
	width      int // of a line of bits, which has one for each word of a, the last first

	slots  []slot   // a hash table of the different words of a
	places []uint64 // a line for each of those: where it stands
	// spare has a line for each length of the rest of b. A word of a has its bit if
	// the rest of a has as much in common with that without it.
	spare []uint64
}

type slot struct {
	word   uint64
	places int // where its line starts, or 0 for a free slot, whose line is empty
}

func (c *commonWords) slotOf(word uint64) *slot {
	for at := word; ; at++ {
		if s := &c.slots[at&uint64(len(c.slots)-1)]; s.places == 0 || s.word == word {
			return s
		}
	}
}

func (c *commonWords) measure(a, b []uint64) {
	c.lenA, c.lenB, c.width = len(a), len(b), len(a)/64+1
	c.slots = append(c.slots[:0], make([]slot, 2<<bits.Len(uint(len(a))))...)
	c.places = append(c.places[:0], make([]uint64, c.width)...)
	for i, word := range a {
		s, bit := c.slotOf(word), len(a)-1-i
		if s.places == 0 {
			*s = slot{word, len(c.places)}
			c.places = append(c.places, make([]uint64, c.width)...)
		}
		c.places[s.places+bit/64] |= 1 << (bit % 64)
	}
	c.spare = c.spare[:0]
	for range c.width {
		c.spare = append(c.spare, ^uint64(0))
	}
	for _, word := range slices.Backward(b) {
		before, places := c.spare[len(c.spare)-c.width:], c.places[c.slotOf(word).places:]
		var sum, carry uint64
		for k, spare := range before {
			sum, carry = bits.Add64(spare, spare&places[k], carry)
			c.spare = append(c.spare, sum|spare&^places[k])
		}
	}
}

// canSpare reports whether a[i+1:] has as much in common with b[j:] as a[i:] has. It is false at the end of a.
func (c *commonWords) canSpare(i, j int) bool {
	bit := c.lenA - 1 - i
	return bit >= 0 && c.spare[(c.lenB-j)*c.width+bit/64]>>(bit%64)&1 != 0
}
