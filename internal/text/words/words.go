// Package words cuts texts into words as bluntly and as fast as can be, to search for
// one text within another.
//
// A word is a run of letters, a run of digits, or one character of a script that is
// written without spaces. Case, width, accents and traditional characters make no
// difference, and everything else only stands between words.
package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Cutter holds the words of the text that it cut last. It serves one goroutine.
type Cutter struct {
	// EachCharacter makes a word of every letter and digit.
	EachCharacter bool

	Hashes []uint64
	Ends   []uint32 // the byte that follows each word
}

// A text is cut block by block, so that the inner loop needs no check for room.
const (
	blockBytes = 2 << 10
	blockRoom  = 2 * blockBytes // words; a power of two
)

// A transition says what happens between two letters, by their classes.
type transition struct {
	keeps uint64 // a mask for the hash so far: zero where a new word starts
	ends  uint64 // 1 if a word ends here
}

type transitions [classes * classes]transition

var byWord, byCharacter = newTransitions(false), newTransitions(true)

func newTransitions(eachCharacter bool) (all transitions) {
	for before := range classes {
		for after := range classes {
			t := &all[before*classes+after]
			switch {
			case before == gap:
			case before == after && before != unspaced && !eachCharacter:
				t.keeps = ^uint64(0)
			default:
				t.ends = 1
			}
		}
	}
	return all
}

// A block takes the words that end within blockBytes of a text.
type block struct {
	hashes *[blockRoom]uint64
	ends   *[blockRoom]uint32
	table  *transitions
}

// progress is how far the cutting has come. It is passed by value, to stay in registers.
type progress struct {
	words uint64 // that have ended in this block
	hash  uint64 // of the word that has not
	last  letter
}

// add takes the letter at a byte. It has no branch, since nothing predicts where words end.
func (b block) add(p progress, l letter, at int) progress {
	t := &b.table[(p.last*classes+l&classMask)%(classes*classes)]
	b.hashes[p.words%blockRoom] = p.hash
	b.ends[p.words%blockRoom] = uint32(at)
	return progress{p.words + t.ends, p.hash&t.keeps*5 + l, l}
}

// Cut finds the words of a text, which must be UTF-8 and shorter than 4 GiB.
func (c *Cutter) Cut(text string) {
	c.Hashes, c.Ends = c.Hashes[:0], c.Ends[:0]
	var p progress
	for at, ended := 0, false; !ended; {
		b, stop := c.nextBlock(), min(at+blockBytes, len(text))
		for at < stop {
			p, at = b.addKnown(p, text[:stop], at)
			if at < stop {
				p, at = b.addAny(p, text, at)
			}
		}
		ended = at == len(text)
		if ended {
			p = b.add(p, anyGap, at)
		}
		count := len(c.Hashes) + int(p.words)
		c.Hashes, c.Ends, p.words = c.Hashes[:count], c.Ends[:count], 0
	}
}

func (c *Cutter) nextBlock() block {
	count := len(c.Hashes)
	c.Hashes = slices.Grow(c.Hashes, blockRoom)
	c.Ends = slices.Grow(c.Ends, blockRoom)
	b := block{
		hashes: (*[blockRoom]uint64)(c.Hashes[count : count+blockRoom]),
		ends:   (*[blockRoom]uint32)(c.Ends[count : count+blockRoom]),
		table:  &byWord,
	}
	if c.EachCharacter {
		b.table = &byCharacter
	}
	return b
}

// addKnown goes on as long as each character is known to become one letter. It calls nothing.
func (b block) addKnown(p progress, text string, at int) (progress, int) {
	_, _, _ = b.hashes[0], b.ends[0], b.table[0] // checks the pointers once
	for uint(at) < uint(len(text)) {
		point, next := uint16(text[at]), at+1
		switch {
		case point < utf8.RuneSelf:
		case point>>4 == 0xE && at+2 < len(text):
			point, next = point<<12|uint16(text[at+1]&0x3F)<<6|uint16(text[at+2]&0x3F), at+3
		case point>>5 == 0x6 && at+1 < len(text):
			point, next = point&0x1F<<6|uint16(text[at+1]&0x3F), at+2
		default:
			return p, at
		}
		l := known[point].Load()
		if l <= nothing {
			break
		}
		p, at = b.add(p, l, at), next
	}
	return p, at
}

// addAny takes one character, whatever it is.
func (b block) addAny(p progress, text string, at int) (progress, int) {
	r, size := utf8.DecodeRuneInString(text[at:])
	for _, l := range appendLetters(make([]letter, 0, mostLetters), r) {
		p = b.add(p, l, at)
	}
	return p, at + size
}

// Start returns the first byte of a word of the text that was cut last.
func (c *Cutter) Start(text string, word int) int {
	from := 0
	if word > 0 {
		from = int(c.Ends[word-1])
	}
	return int(c.Ends[word]) - len(strings.TrimLeftFunc(text[from:c.Ends[word]], IsGap))
}
