package contain

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/words"
)

// A spelling is one way in which a text may have an item. Texts are cut just once and
// without care, so the items are indexed in each spelling that would hide them:
//
//	plain       what s 1 000 2   five ten
//	joined      whats 1000 2     five ten     with the punctuation deleted
//	lettered    what s 1 000 2   a five b ten
//	numbered    what s 1 000 2   1 five 2 ten
type spelling struct {
	words []uint64
	// places has the number of plain words before each word, and then of all.
	places   []uint32
	prefixes prefixes
}

func (s *spelling) start() { s.words, s.places = s.words[:0], append(s.places[:0], 0) }

// add adds a word that stands for so many plain ones.
func (s *spelling) add(word uint64, plain int) {
	s.words = append(s.words, word)
	s.places = append(s.places, s.places[len(s.places)-1]+uint32(plain))
}

// mostOptions is how many options have labels: A to J.
const mostOptions = 10

// A speller makes the spellings of one item after another.
type speller struct {
	cutter, other    words.Cutter
	letters, numbers [mostOptions][]uint64 // the words of each label

	text      string
	plain     []int // the cutter's words, without the labels
	options   []int // the plain words before each option
	spellings [4]spelling
}

func newSpeller(eachCharacter bool) *speller {
	s := new(speller)
	s.cutter.EachCharacter, s.other.EachCharacter = eachCharacter, eachCharacter
	for k := range mostOptions {
		s.other.Cut(string(rune('a'+k)) + " " + strconv.Itoa(k+1))
		s.letters[k] = []uint64{s.other.Hashes[0]}
		s.numbers[k] = append(s.numbers[k], s.other.Hashes[1:]...)
	}
	return s
}

// spell returns the spellings of a text, the plain one first. They are valid until the next call.
func (s *speller) spell(text string) []spelling {
	s.text = text
	s.cutter.Cut(text)
	s.findOptions()
	s.spellLabelled(&s.spellings[0], nil)
	count := 1
	if s.spellJoined(&s.spellings[count]) {
		count++
	}
	if len(s.options) > 0 {
		s.spellLabelled(&s.spellings[count], s.letters[:])
		s.spellLabelled(&s.spellings[count+1], s.numbers[:])
		count += 2
	}
	for k := range count {
		s.spellings[k].prefixes = prefixesOf(s.spellings[k].prefixes, s.spellings[k].words)
	}
	return s.spellings[:count]
}

// findOptions goes by the labels in the text, or else by its columns.
func (s *speller) findOptions() {
	labels := s.findLabels()
	s.plain, s.options = s.plain[:0], s.options[:0]
	for word := range s.cutter.Hashes {
		if len(s.options) < len(labels) && word == labels[len(s.options)] {
			s.options = append(s.options, len(s.plain))
		} else {
			s.plain = append(s.plain, word)
		}
	}
	word := 0
	for at := 0; len(labels) == 0 && len(s.options) < mostOptions; at++ {
		column := strings.IndexByte(s.text[at:], normalize.ColumnSeparator)
		if column < 0 {
			return
		}
		at += column
		for word < len(s.plain) && int(s.cutter.Ends[word]) <= at {
			word++
		}
		s.options = append(s.options, word)
	}
}

// findLabels returns the words that are A., B. and so on in their order, if there are several.
func (s *speller) findLabels() (labels []int) {
	for word, hash := range s.cutter.Hashes {
		switch {
		case len(labels) < mostOptions && hash == s.letters[len(labels)][0] && s.isMarked(word):
			labels = append(labels, word)
		case len(labels) == 1 && hash == s.letters[0][0] && s.isMarked(word):
			labels[0] = word // the one before has ended a sentence
		}
	}
	if len(labels) < 2 {
		return nil
	}
	return labels
}

// isMarked reports whether a word is followed by what ends a label.
func (s *speller) isMarked(word int) bool {
	next, _ := utf8.DecodeRuneInString(s.text[s.cutter.Ends[word]:])
	return strings.ContainsRune(".．、:：)）]】", next)
}

// spellLabelled puts a label before each option, unless there are none to put.
func (s *speller) spellLabelled(out *spelling, labels [][]uint64) {
	out.start()
	option := 0
	for place, word := range s.plain {
		for ; labels != nil && option < len(s.options) && s.options[option] == place; option++ {
			for _, label := range labels[option] {
				out.add(label, 0)
			}
		}
		out.add(s.cutter.Hashes[word], 1)
	}
}

// spellJoined reports whether the spelling differs from the plain one.
func (s *speller) spellJoined(out *spelling) bool {
	out.start()
	for from := 0; from < len(s.plain); {
		to := from + 1
		for to < len(s.plain) && s.plain[to] == s.plain[to-1]+1 && s.joins(s.plain[to-1]) {
			to++
		}
		out.add(s.joined(s.plain[from], s.plain[to-1]), to-from)
		from = to
	}
	return len(out.words) < len(s.plain)
}

// joins reports whether a word would run into the next if the punctuation between them were deleted.
func (s *speller) joins(word int) bool {
	end := int(s.cutter.Ends[word])
	const commonestLead = 0xE4 // of a Chinese character, from which on no punctuation starts but the full-width
	if s.cutter.EachCharacter || s.text[end] == ' ' || s.text[end] >= commonestLead && s.text[end] < 0xEF {
		return false
	}
	start := s.cutter.Start(s.text, word+1)
	last, _ := utf8.DecodeLastRuneInString(s.text[:end])
	first, _ := utf8.DecodeRuneInString(s.text[start:])
	parts := func(r rune) bool { return unicode.IsSpace(r) || r == normalize.ColumnSeparator }
	return start > end && !words.IsUnspaced(last) && !words.IsUnspaced(first) &&
		unicode.IsNumber(last) == unicode.IsNumber(first) && !strings.ContainsFunc(s.text[end:start], parts)
}

// joined returns the one word that some words make without their punctuation.
func (s *speller) joined(first, last int) uint64 {
	if first == last {
		return s.cutter.Hashes[first]
	}
	withoutGaps := func(r rune) rune {
		if words.IsGap(r) {
			return -1
		}
		return r
	}
	s.other.Cut(strings.Map(withoutGaps, s.text[s.cutter.Start(s.text, first):s.cutter.Ends[last]]))
	if len(s.other.Hashes) == 0 { // a sign such as ℃ is both a gap and a letter
		return s.cutter.Hashes[first]
	}
	return s.other.Hashes[0]
}

// unspacedWords counts the words of the text that are single characters of a script without spaces.
func (s *speller) unspacedWords() (count int) {
	for _, end := range s.cutter.Ends {
		if end > 0 && s.text[end-1] >= utf8.RuneSelf {
			last, _ := utf8.DecodeLastRuneInString(s.text[:end])
			if words.IsUnspaced(last) {
				count++
			}
		}
	}
	return count
}
