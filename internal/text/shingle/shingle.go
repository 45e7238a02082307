// Package shingle cuts texts into sets of 64-bit shingle hashes, and measures
// the Jaccard similarity of such sets.
package shingle

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/text/normalize"
)

// MaxK is the longest shingle.
const MaxK = 32

// noPoint fills up a text that is shorter than a shingle.
const noPoint = asm.PointMask

// Spec describes shingles of K characters, or of K words.
type Spec struct {
	Words bool
	K     int
}

// Valid reports whether K is within its bounds.
func (s Spec) Valid() bool { return 1 <= s.K && s.K <= MaxK }

// String returns char:K or word:K.
func (s Spec) String() string {
	if s.Words {
		return "word:" + strconv.Itoa(s.K)
	}
	return "char:" + strconv.Itoa(s.K)
}

// MarshalText returns char:K or word:K.
func (s Spec) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads char:K or word:K.
func (s *Spec) UnmarshalText(text []byte) error {
	unit, length, _ := strings.Cut(string(text), ":")
	k, err := strconv.Atoi(length)
	spec := Spec{Words: unit == "word", K: k}
	if err != nil || unit != "char" && unit != "word" || !spec.Valid() {
		return fmt.Errorf("must be char:K or word:K, with K from 1 to %d", MaxK)
	}
	*s = spec
	return nil
}

// Cutter holds one goroutine's scratch memory.
type Cutter struct {
	Spec
	// Set holds the shingles of the text that was cut last. Its Kernel also does the cutting.
	Set
	hashes []uint64
	padded normalize.Text
}

// Cut returns the distinct shingles of text, valid until the next call. A text
// shorter than a shingle is one shingle, and an empty text has none.
func (c *Cutter) Cut(text normalize.Text) []uint64 {
	switch {
	case len(text) == 0:
		return c.Load(nil)
	case !c.Words && c.K <= 3:
		return c.Load(c.packed(text))
	}
	return c.Load(windows(c.tokens(text), c.K))
}

// Mix is a bijection that spreads every bit of x over the result.
func Mix(x uint64) uint64 {
	x *= 0x9E3779B97F4A7C15
	x ^= x >> 32
	x *= 0xD6E8FEB86659FD93
	return x ^ x>>32
}

// packed hashes up to three code points without collisions.
func (c *Cutter) packed(text normalize.Text) []uint64 {
	if len(text) < c.K {
		c.padded = append(append(c.padded[:0], text...), noPoint, noPoint)
		text = c.padded[:c.K]
	}
	text = c.withRoom(text)
	return c.Kernel.Pack(c.hashes, text.Words(), c.K)
}

// tokens hashes each word, or each character.
func (c *Cutter) tokens(text normalize.Text) []uint64 {
	text = c.withRoom(text)
	if c.Words {
		return hashWords(c.Kernel, c.hashes, text)
	}
	hashes := c.hashes[:len(text)]
	for i, char := range text {
		hashes[i] = Mix(uint64(char) + 1) // a token of zero would add nothing to a window
	}
	return hashes
}

// withRoom returns text in memory that may be read a little past its end, and makes c.hashes as long.
func (c *Cutter) withRoom(text normalize.Text) normalize.Text {
	const room = max(asm.PackWidth+2, asm.WordStep)
	c.hashes = memory.Resize(c.hashes, len(text)+room)
	if cap(text) < len(c.hashes) {
		c.padded = append(slices.Grow(c.padded[:0], len(c.hashes)), text...)
		return c.padded
	}
	return text
}

// windows replaces token hashes by a rolling hash of every k in a row: the XOR of the tokens, each
// rotated by its place. The tokens are well mixed, so that needs no more mixing, and takes no product.
func windows(tokens []uint64, k int) []uint64 {
	if len(tokens) == 0 {
		return nil
	}
	k = min(k, len(tokens))
	var sum uint64
	for _, token := range tokens[:k-1] {
		sum = bits.RotateLeft64(sum, windowTurn) ^ token
	}
	hashes := tokens[:len(tokens)-k+1]
	entering, past := tokens[k-1:][:len(hashes)], k*windowTurn
	var left uint64 // the token that has just left the window
	for i, token := range hashes {
		// Each step waits for the sum, so the tokens are joined first.
		sum = bits.RotateLeft64(sum, windowTurn) ^ (entering[i] ^ bits.RotateLeft64(left, past))
		hashes[i], left = sum, token
	}
	return hashes
}

// windowTurn is odd, so that no two places of a window are rotated alike.
const windowTurn = 23
