package normalize

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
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

// The tables leave a character as it is, give its plain spelling, or that in lower case.
var verbatimTable, plainTable, lowerTable table

func (t *table) lookup(r rune) entry {
	if e := t.entries[r].Load(); e != 0 {
		return e
	}
	return t.learn(r)
}

// Nearly every Han character lies here, and nothing that has another spelling.
const firstHan, lastHan = 0x4000, 0x9FFF

func (t *table) learn(r rune) entry {
	switch {
	case firstHan <= r && r <= lastHan:
		t.han.Do(func() {
			for c := Char(firstHan); c <= lastHan; c++ {
				t.put(c.Rune(), c|Unspaced)
			}
		})
	case t == &verbatimTable:
		t.put(r, Classify(r))
	default:
		t.put(r, classifyPlain(r, t == &lowerTable))
	}
	return t.entries[r].Load()
}

func (t *table) put(r rune, c Char) {
	t.entries[r].Store(known | entry(hints[c%Char(len(hints))])<<32 | entry(c))
}

// decode returns the characters of s in the memory of buf, and all their classes and hints together.
func (n *Normalizer) decode(t *table, buf Text, s string) (_ Text, classes Char, _ hint, err error) {
	// No replacement has more characters than the original has bytes.
	text := slices.Grow(buf[:0], len(s)+asm.WhereWidth)[:len(s)]
	count, all := n.decodeCommon(t, text, s)
	if count < 0 {
		count, all, err = t.decodeAny(text, s)
	}
	return text[:count], Char(all), hint(all >> 32), err
}

// decodeComposed is decode, with each accent joined to its letter.
func (n *Normalizer) decodeComposed(t *table, buf Text, s string) (Text, Char, hint, error) {
	text, classes, hinted, err := n.decode(t, buf, s)
	if err != nil || !classes.Is(composing) {
		return text, classes, hinted, err
	}
	return n.decode(t, text, norm.NFC.String(text.String()))
}

// decodeCommon is decodeAny without a branch for each character. It returns -1
// if one of them is invalid, beyond 16 bits, replaced, or not yet in the table.
func (n *Normalizer) decodeCommon(t *table, text Text, s string) (count int, all entry) {
	n.points = memory.Resize(n.points, len(s)+asm.DecodeWidth)
	count = n.Kernel.Decode(n.points, s)
	if count < 0 {
		return -1, 0
	}
	all, each := t.translate(text, n.points[:count])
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

func (t *table) decodeAny(text Text, s string) (count int, all entry, err error) {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return 0, 0, ErrInvalidUTF8
		}
		if e := t.lookup(r); Char(e) != replaced {
			text[count], all = Char(e), all|e
			count++
			continue
		}
		for _, r := range plainSpelling(r) {
			text[count] = Char(t.lookup(r))
			all |= entry(text[count])
			count++
		}
	}
	return count, all, nil
}
