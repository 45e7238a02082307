package normalize

import (
	"iter"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/neardup/neardup/asm"
)

// Char is a code point with its class in the spare bits, so that later stages
// need no table of their own. Equal code points give equal Chars.
type Char uint32

// The classes of Char. A symbol has none.
const (
	Letter      Char = 1 << (runeBits + iota) // of a script that is written with spaces
	Unspaced                                  // a letter of a script that is written without
	Mark                                      // combines with the character before it
	Digit                                     // any numeric character: 7, ², ½
	Operator                                  // of arithmetic, or a bracket
	Space                                     // white space
	Punctuation                               // of a sentence, as opposed to a symbol

	upper     // has a lower-case form
	composing // NFC may change it, or join it to the character before
	replaced  // its plain spelling is no character or several; only in a table
	separator // stands between the columns of a record

	runeBits = 21
	runeMask = 1<<runeBits - 1
)

// ColumnSeparator stands between the columns of a text.
const ColumnSeparator = '\x1f'

// Rune returns the code point.
func (c Char) Rune() rune { return rune(c & runeMask) }

// Is reports whether c has any of the classes.
func (c Char) Is(classes Char) bool { return c&classes != 0 }

// In reports whether c is one of the characters in set.
func (c Char) In(set string) bool {
	if c.Rune() < utf8.RuneSelf {
		return strings.IndexByte(set, byte(c)) >= 0
	}
	for _, r := range set {
		if r == c.Rune() {
			return true
		}
	}
	return false
}

// Text is a decoded text.
type Text []Char

func (t Text) String() string { return string(t.AppendUTF8(nil)) }

// AppendUTF8 appends the text to dst.
func (t Text) AppendUTF8(dst []byte) []byte {
	for _, c := range t {
		dst = utf8.AppendRune(dst, c.Rune())
	}
	return dst
}

// Bytes returns the memory of t, for hashing.
func (t Text) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(t))), 4*len(t))
}

// Words returns the memory of t, for the kernels.
func (t Text) Words() []uint32 { return *(*[]uint32)(unsafe.Pointer(&t)) }

// Where has a bit for each of the first asm.WhereWidth characters that equals want under the mask.
func (t Text) Where(k asm.Kernel, mask, want Char) uint64 {
	return k.Where(t.Words(), uint32(mask), uint32(want))
}

// Classes has bitmaps of the first asm.WhereWidth characters of a text, one for each exported class.
type Classes struct {
	All    uint64 // a bit for each of the characters
	planes asm.Planes
}

// Read takes the start of a text.
func (c *Classes) Read(k asm.Kernel, t Text) {
	c.All = 1<<min(len(t), asm.WhereWidth) - 1
	k.Planes(&c.planes, t.Words(), runeBits)
}

// Of returns the bitmap of one class.
func (c *Classes) Of(class Char) uint64 {
	return c.planes[bits.TrailingZeros32(uint32(class))-runeBits] & c.All
}

// At returns the character at i, or zero outside the text.
func (t Text) At(i int) Char {
	if uint(i) < uint(len(t)) {
		return t[i]
	}
	return 0
}

// skip returns the first position from i whose character has none of the classes.
func (t Text) skip(i int, classes Char) int {
	for i < len(t) && t[i].Is(classes) {
		i++
	}
	return i
}

// WordEnd returns where the word that starts at i ends. A word is a run of
// letters, a number, a run of spaces, or any other character on its own.
func (t Text) WordEnd(i int) int {
	class := t[i] & (Letter | Digit | Space)
	for {
		i = t.skip(i+1, class|Mark)
		switch joint := t.At(i).Rune(); {
		case class == Letter && joint == '\'', class == Digit && (joint == '.' || joint == ','):
			if t.At(i + 1).Is(class) {
				continue
			}
		}
		return i
	}
}

// Hash is for a short text, such as a word. It goes by the code points alone, and must
// not change, since companion files hold such hashes.
func (t Text) Hash() (hash uint64) {
	for _, c := range t {
		hash = (hash + uint64(c.Rune()) + 1) * 0x9E3779B97F4A7C15
		hash ^= hash >> 29
	}
	return hash
}

// WordHashes yields the Hash of each word but the spaces.
func (t Text) WordHashes() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for from := 0; from < len(t); {
			to := t.WordEnd(from)
			if !t[from].Is(Space) && !yield(t[from:to].Hash()) {
				return
			}
			from = to
		}
	}
}

// Classify returns a code point with its class.
func Classify(r rune) Char {
	c := Char(r)
	if unicode.ToLower(r) != r {
		c |= upper
	}
	if r >= 0x300 && mayCompose(r) {
		c |= composing
	}
	switch r {
	case ',', '.', ';', ':', '!', '?', '\'', '"', '¡', '¿', '·', '・', '。', '、', '…', '،', '؛', '؟', '।',
		'‘', '’', '“', '”', '„', '«', '»', '《', '》', '〈', '〉', '「', '」', '『', '』', '【', '】', '〖', '〗':
		return c | Punctuation
	case '-', '*', '/', '^', '%', '&', '(', ')', '[', ']', '{', '}':
		return c | Operator
	case ColumnSeparator:
		return c | separator
	case 'ー', '〇':
		return c | Unspaced
	}
	switch {
	case unicode.IsSpace(r):
		return c | Space
	case unicode.IsLetter(r):
		if r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.Yi) {
			return c | Unspaced
		}
		return c | Letter
	case unicode.IsNumber(r):
		return c | Digit
	case unicode.IsMark(r):
		return c | Mark
	case unicode.Is(unicode.Sm, r):
		return c | Operator
	}
	return c
}
