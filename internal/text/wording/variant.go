package wording

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/neardup/neardup/internal/text/han"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Two wordings are variants if they have the same tokens, in any order. A token is a content
// word without its accents, a Korean or Thai letter, or the sound of a Chinese character.

// VariantKey is a hash that variants share, and so do equal wordings.
func (r *Reader) VariantKey(wording normalize.Text) uint64 {
	tokens := r.tokensOf(wording)
	if tokens == nil {
		return xxhash.Sum64(wording.Bytes())
	}
	return hashOf(tokens)
}

// hashOf does not go by the order.
func hashOf(tokens normalize.Text) (sum uint64) {
	for _, token := range tokens {
		sum += shingle.Mix(uint64(token) + 1)
	}
	return sum
}

// Variant returns what VariantKey is a hash of. It serves only to be compared.
func (r *Reader) Variant(wording normalize.Text) normalize.Text {
	tokens := r.tokensOf(wording)
	if tokens == nil {
		return wording
	}
	slices.Sort(tokens)
	return tokens
}

// Why two variants are such.
const (
	BySound   = "the same sound"
	ByWords   = "the same content words, with other function words or in another order"
	ByAccents = "equal but for accents, vowel marks or spacing"
)

// WhyVariants tells that of two different wordings, or returns "" if they are none.
func (r *Reader) WhyVariants(a, b normalize.Text) string {
	key := r.VariantKey(a)
	written := hashOf(r.written)
	switch {
	case r.Steps&Variants == 0 || key != r.VariantKey(b):
		return ""
	case written != hashOf(r.written):
		return BySound
	}
	r.written, r.heard = r.appendSpelled(r.written[:0], a), r.appendSpelled(r.heard[:0], b)
	if slices.Equal(r.written, r.heard) {
		return ByAccents
	}
	return ByWords
}

// leastHeard is how many tokens a text needs for its sound to count. Shorter ones have too many homophones.
const leastHeard = 4

// tokensOf returns nil for a wording that has no variants. It leaves in r.written the tokens that do not go by sound.
func (r *Reader) tokensOf(wording normalize.Text) normalize.Text {
	if r.Steps&Variants == 0 {
		return nil
	}
	if r.ofVariants != nil {
		wording, _ = r.ofVariants.Rewrite(&r.content, wording)
	}
	const mostPerCharacter = 2
	room := mostPerCharacter*len(wording) + 1
	written, heard := slices.Grow(r.written[:0], room)[:room], slices.Grow(r.heard[:0], room)[:room]
	count, hasCue := 0, false
	for i := 0; i < len(wording); {
		read, made, isCued := hearCharacters(r.characters, wording[i:], written[count:], heard[count:])
		i, count, hasCue = i+read, count+made, hasCue || isCued
		for ; i < len(wording) && uint(wording[i].Rune()-han.First) >= han.Count; i++ {
			var tokens normalize.Text
			tokens, i = r.appendTokensAt(written[count:count], wording, i)
			count += copy(heard[count:], tokens)
		}
	}
	r.written, r.heard = written[:count], heard[:count]
	switch {
	case count == 0:
		return nil
	case count < leastHeard || hasCue:
		return r.written
	}
	return r.heard
}

// hearCharacters makes the tokens of the Chinese characters at the start of a text, and tells whether those
// have a cue. They are most of all characters, so this loop has few branches and stays in registers.
//
//go:noinline
func hearCharacters(characters *[han.Count]character, text, written, heard normalize.Text) (read, made int, _ bool) {
	begun, met := soleCue, cueSet(0)
	heard = heard[:len(written)]
	for ; read < len(text); read++ {
		k := uint(text[read].Rune() - han.First)
		if k >= han.Count {
			break
		}
		c := &characters[k]
		written[made], heard[made] = normalize.Char(c.written), soundToken|normalize.Char(c.sound)
		made += int(c.tokens)
		met |= begun & c.ends
		begun = c.begins
	}
	return read, made, met != 0
}

// A character is what a Chinese one comes to.
type character struct {
	written, sound uint16 // of the one that stands for it
	tokens         uint8  // 0 for a filler, or else 1
	begins, ends   cueSet
	_              uint8 // a size of 8 is quicker to index
}

// newCharacters takes the rules on single characters, and returns the others.
func newCharacters(
	alike [][]string, fillers []string,
) (_ *[han.Count]character, otherAlike [][]string, others []string) {
	characters := new([han.Count]character)
	for k := range characters {
		r := rune(han.First + k)
		sound := cmp.Or(han.Syllable(r), uint16(r))
		characters[k] = character{written: uint16(r), sound: sound, tokens: 1, begins: soleCue}
	}
	sole := func(phrase string) *character {
		r, size := utf8.DecodeRuneInString(phrase)
		if size < len(phrase) || r < han.First || r > han.Last {
			return nil
		}
		return &characters[han.Simplified(r)-han.First]
	}
	for _, rule := range alike {
		if slices.ContainsFunc(rule, func(phrase string) bool { return sole(phrase) == nil }) {
			otherAlike = append(otherAlike, rule)
			continue
		}
		for _, phrase := range rule {
			*sole(phrase) = *sole(rule[0])
		}
	}
	for _, phrase := range fillers {
		if c := sole(phrase); c != nil {
			c.tokens = 0
		} else {
			others = append(others, phrase)
		}
	}
	markCues(characters)
	return characters, otherAlike, others
}

// A cue is a word of the questions in which the very character matters, as in 游字怎么写.
// A cueSet has a bit for each row of cues.
type cueSet uint8

// soleCue is the first row, whose characters are cues after anything.
const soleCue cueSet = 1

// cues are any of the first characters, followed by any of the last.
var cues = [...]struct{ first, last string }{{"", "字写读拼词笔偏译"}, {"意", "思"}, {"区", "别"}, {"英成", "语文"}}

func markCues(characters *[han.Count]character) {
	for row, cue := range cues {
		for _, r := range cue.first {
			characters[r-han.First].begins |= 1 << row
		}
		for _, r := range cue.last {
			characters[r-han.First].ends |= 1 << row
		}
	}
}

// The high bits of a token tell its kind, so that no two kinds meet.
const (
	soundToken = 1 << 30
	wordToken  = 1 << 31
)

// appendSpelled appends the tokens of a text, with its fillers and not by sound.
func (r *Reader) appendSpelled(tokens, text normalize.Text) normalize.Text {
	for i := 0; i < len(text); i++ {
		tokens, i = r.appendTokensAt(tokens, text, i)
	}
	return tokens
}

// appendTokensAt takes the word or other character that starts at a place. It also returns where that ends.
func (r *Reader) appendTokensAt(tokens, text normalize.Text, at int) (_ normalize.Text, last int) {
	switch c := text[at]; {
	case c.Is(normalize.Space):
		return tokens, at
	case c.Rune() == 'ำ': // a PDF splits this Thai vowel in two
		return append(tokens, 'ํ', 'า'), at
	case c.Is(normalize.Letter|normalize.Digit) && !isHangul(c):
		token, last := r.wordAt(text, at)
		return append(tokens, token), last
	default:
		return append(tokens, normalize.Char(c.Rune())), at
	}
}

func isHangul(c normalize.Char) bool { return '가' <= c.Rune() && c.Rune() <= '힣' }

// wordAt returns the token of the word that starts at a place, and the place of its last character.
func (r *Reader) wordAt(text normalize.Text, from int) (_ normalize.Char, last int) {
	var hash uint64
	add := func(letter rune) { hash = (hash + uint64(letter)) * 0x9E3779B97F4A7C15 }
	end := text.WordEnd(from)
	for last = from; last < end && !isHangul(text[last]); last++ {
		if letter := text[last].Rune(); letter <= unicode.MaxASCII {
			add(letter)
			continue
		}
		for _, letter := range r.withoutAccents(text[last].Rune()) {
			add(letter)
		}
	}
	return wordToken | normalize.Char(shingle.Mix(hash)), last - 1
}

// unaccented has the letters that Unicode does not take apart, and the Arabic tatweel.
var unaccented = strings.NewReplacer("ı", "i", "ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ς", "σ",
	"ـ", "")

// withoutAccents keeps the marks of the scripts in which they are the vowels, such as Devanagari.
func (r *Reader) withoutAccents(letter rune) string {
	bare, known := r.bare[letter]
	if known {
		return bare
	}
	bare = string(letter)
	if unicode.In(letter, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Inherited) ||
		letter == 'ё' {
		bare = strings.Join(strings.FieldsFunc(norm.NFD.String(bare), unicode.IsMark), "")
	}
	if r.bare == nil {
		r.bare = map[rune]string{}
	}
	r.bare[letter] = unaccented.Replace(bare)
	return r.bare[letter]
}
