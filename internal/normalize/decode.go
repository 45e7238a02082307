package normalize

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/memory"
)

// entry is a Char in the low half, and its hints in the high half.
type entry = uint64

const known entry = 1 << 63

// table remembers what becomes of each code point. It is filled in as they are
// met, so that start-up costs nothing, and the pages of the others stay untouched.
type table struct {
	entries [unicode.MaxRune + 1]atomic.Uint64
	han     sync.Once
}

var verbatimTable, foldingTable table

func (n *Normalizer) lookup(r rune) entry {
	if e := n.table.entries[r].Load(); e != 0 {
		return e
	}
	return n.learn(r)
}

// Nearly every Han character lies here, and nothing that has another spelling.
const firstHan, lastHan = 0x4000, 0x9FFF

func (n *Normalizer) learn(r rune) entry {
	switch {
	case firstHan <= r && r <= lastHan:
		n.table.han.Do(func() {
			for c := Char(firstHan); c <= lastHan; c++ {
				n.table.put(c.Rune(), c|Unspaced)
			}
		})
	case n.Verbatim:
		n.table.put(r, classify(r))
	default:
		n.table.put(r, classifyFolded(r))
	}
	return n.table.entries[r].Load()
}

func (t *table) put(r rune, c Char) {
	t.entries[r].Store(known | entry(hints[c%Char(len(hints))])<<32 | entry(c))
}

// decode returns the characters of s in the memory of buf, and all their classes and hints together.
func (n *Normalizer) decode(buf Text, s string) (_ Text, classes Char, _ hint, err error) {
	// No replacement has more characters than the original has bytes.
	text := slices.Grow(buf[:0], len(s)+asm.WhereWidth)[:len(s)]
	count, all := n.decodeCommon(text, s)
	if count < 0 {
		count, all, err = n.decodeAny(text, s)
	}
	return text[:count], Char(all), hint(all >> 32), err
}

// decodeCommon is decodeAny without a branch for each character. It returns -1
// if one of them is invalid, beyond 16 bits, replaced, or not yet in the table.
func (n *Normalizer) decodeCommon(text Text, s string) (count int, all entry) {
	n.points = memory.Resize(n.points, len(s)+asm.DecodeWidth)
	if count = n.Kernel.Decode(n.points, s); count < 0 {
		return -1, 0
	}
	all, each := n.table.translate(text, n.points[:count])
	if each&known == 0 || Char(all).Is(replaced) {
		return -1, 0
	}
	return count, all
}

// translate returns the bits that any entry has, and those that each has.
//
//go:noinline
func (t *table) translate(text Text, points []uint16) (all, each entry) {
	text, each = text[:len(points)], known
	_ = t.entries[0].Load()
	for i, point := range points {
		e := t.entries[point].Load()
		text[i], all, each = Char(e), all|e, each&e
	}
	return all, each
}

func (n *Normalizer) decodeAny(text Text, s string) (count int, all entry, err error) {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return 0, 0, ErrInvalidUTF8
		}
		if e := n.lookup(r); Char(e) != replaced {
			text[count], all = Char(e), all|e
			count++
			continue
		}
		for _, r := range fold(r) {
			text[count] = Char(n.lookup(r))
			all |= entry(text[count])
			count++
		}
	}
	return count, all, nil
}
