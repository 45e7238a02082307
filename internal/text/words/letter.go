package words

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/neardup/neardup/internal/text/han"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A letter is a character as words are made of it: a hash, with its class in the lowest bits.
type letter = uint64

// The classes.
const (
	gap      = iota // stands between words
	spaced          // a letter of a script that is written with spaces
	digit           // any numeric character
	unspaced        // a letter that is a word by itself, as in Chinese

	classes   = 4
	classMask = classes - 1
)

// These are no hashes, and stand for what a character becomes instead of one letter.
const (
	unknown letter = 0 // it has not been met yet, or it becomes several
	nothing letter = 1 // it is an accent, or is invisible
)

// anyGap is the letter of all spaces, punctuation and symbols.
const anyGap letter = classes + gap

// known remembers what became of each common character. It is filled in as they are met.
var known [1 << 16]atomic.Uint64

// mostLetters is the most that one character becomes, so that no text has more words than bytes.
const mostLetters = 3

// appendLetters appends what a character becomes.
func appendLetters(letters []letter, r rune) []letter {
	isCommon := int(r) < len(known)
	if isCommon && known[r].Load() == nothing {
		return letters
	}
	before := len(letters)
	for _, part := range parts(r) {
		l := letterOf(part)
		repeatsGap := l == anyGap && len(letters) > before && letters[len(letters)-1] == anyGap
		if l != nothing && !repeatsGap {
			letters = append(letters, l)
		}
	}
	switch added := letters[before:]; {
	case isCommon && len(added) == 0:
		known[r].Store(nothing)
	case isCommon && len(added) == 1:
		known[r].Store(added[0])
	}
	return letters
}

// parts takes a character apart into plain ones and accents: Ａ is A, and ﬁ is f and i.
func parts(r rune) string {
	if unicode.ToLower(r) == 'ß' { // its capital is two letters
		return "ss"
	}
	whole := string(r)
	apart := norm.NFKD.String(whole)
	if unicode.Is(unicode.Hangul, r) || utf8.RuneCountInString(apart) > mostLetters {
		return whole
	}
	return apart
}

func letterOf(r rune) letter {
	c := normalize.Classify(r)
	lower := unicode.ToLower(unicode.ToUpper(r)) // σ and ς have one capital, as have i and ı
	hash := shingle.Mix(uint64(han.Simplified(lower))) &^ classMask
	switch {
	case c.Is(normalize.Mark), unicode.Is(unicode.Cf, r):
		return nothing
	case c.Is(normalize.Unspaced):
		return hash | unspaced
	case c.Is(normalize.Letter):
		return hash | spaced
	case c.Is(normalize.Digit):
		return hash | digit
	}
	return anyGap
}

// classOf returns the class of the first letter that a character becomes.
func classOf(r rune) uint64 {
	if int(r) < len(known) && known[r].Load() > nothing {
		return known[r].Load() & classMask
	}
	for _, l := range appendLetters(nil, r) {
		return l & classMask
	}
	return gap
}

// IsUnspaced reports whether a character is a word by itself.
func IsUnspaced(r rune) bool { return classOf(r) == unspaced }

// IsGap reports whether a character is no letter or digit.
func IsGap(r rune) bool { return classOf(r) == gap }
