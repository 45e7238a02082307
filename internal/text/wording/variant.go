package wording

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/neardup/neardup/internal/text/han"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Two wordings are variants if they have the same tokens, in any order. A token is a content
// word without its accents, a Korean or Thai letter, or the sound of a Chinese character.

// VariantKey is a hash that variants share, and so do equal wordings.
func (r *Reader) VariantKey(wording normalize.Text) (key uint64) {
	tokens := r.tokensOf(wording, true)
	if tokens == nil {
		return xxhash.Sum64(wording.Bytes())
	}
	for _, token := range tokens {
		key += shingle.Mix(uint64(token) + 1)
	}
	return key
}

// Variant returns what VariantKey is a hash of. It serves only to be compared.
func (r *Reader) Variant(wording normalize.Text) normalize.Text {
	tokens := r.tokensOf(wording, true)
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

// WhyVariants tells that of two wordings.
func (r *Reader) WhyVariants(a, b normalize.Text) string {
	words := func(text normalize.Text) normalize.Text { return slices.Sorted(slices.Values(r.tokensOf(text, false))) }
	switch {
	case slices.Equal(r.appendTokens(nil, a, false), r.appendTokens(nil, b, false)):
		return ByAccents
	case slices.Equal(words(a), words(b)):
		return ByWords
	}
	return BySound
}

// leastHeard is how many content words a text needs for its sound to count. Shorter ones have too many homophones.
const leastHeard = 4

// tokensOf returns nil for a wording that has no variants.
func (r *Reader) tokensOf(wording normalize.Text, bySound bool) normalize.Text {
	if r.Steps&Variants == 0 {
		return nil
	}
	content := wording
	if r.ofVariants != nil {
		content, _ = r.ofVariants.Rewrite(&r.content, wording)
	}
	bySound = bySound && len(content) >= leastHeard && !isAboutCharacters(content)
	r.tokens = r.appendTokens(r.tokens[:0], content, bySound)
	if len(r.tokens) == 0 {
		return nil
	}
	return r.tokens
}

// cues are the characters of the questions in which the very character matters, as in 游字怎么写.
const cues = "字写读拼词笔偏译"

var mayBeCue = func() (table [2048]bool) {
	for _, r := range cues + "思别语文" {
		table[lowBits(normalize.Char(r))] = true
	}
	return table
}()

func isAboutCharacters(text normalize.Text) bool {
	for i, c := range text {
		if !mayBeCue[lowBits(c)] {
			continue
		}
		before := text.At(i - 1)
		if c.In(cues) || c.In("思") && before.In("意") || c.In("别") && before.In("区") || c.In("语文") && before.In("英成") {
			return true
		}
	}
	return false
}

// The high bits of a token tell its kind, so that no two kinds meet.
const (
	soundToken = 1 << 30
	wordToken  = 1 << 31
)

func (r *Reader) appendTokens(tokens, text normalize.Text, bySound bool) normalize.Text {
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch sound := han.Syllable(c.Rune()); {
		case sound != 0 && bySound:
			tokens = append(tokens, soundToken|normalize.Char(sound))
		case c.Is(normalize.Space):
		case c.Rune() == 'ำ': // a PDF splits this Thai vowel in two
			tokens = append(tokens, 'ํ', 'า')
		case c.Is(normalize.Letter|normalize.Digit) && !isHangul(c):
			var token normalize.Char
			token, i = r.wordAt(text, i)
			tokens = append(tokens, token)
		default:
			tokens = append(tokens, normalize.Char(c.Rune()))
		}
	}
	return tokens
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
