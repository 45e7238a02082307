package contain

import (
	"slices"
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
//	named       what s 1 000 2   option a five option b ten     or 选项 a, by the item's script
//
// The labelled ones come joined too.
type spelling struct {
	isJoined, isLabelled bool

	words    []uint64
	places   []place // before each word, and then at the end
	prefixes prefixes
}

// A place counts what comes before a word of a spelling.
type place struct{ plain, joined, labels uint32 }

// add adds a word that stands for so many plain ones, which is none for a label.
func (s *spelling) add(word uint64, plain int) {
	next := s.places[len(s.places)-1]
	next.plain += uint32(plain)
	if plain == 0 {
		next.labels++
	} else if plain > 1 {
		next.joined++
	}
	s.words, s.places = append(s.words, word), append(s.places, next)
}

// isNew reports whether the run between two places is in no simpler spelling, and has a plain word.
func (s *spelling) isNew(from, to place) bool {
	return (to.joined > from.joined) == s.isJoined && (to.labels > from.labels) == s.isLabelled && to.plain > from.plain
}

// mostOptions is how many options have labels: A to J.
const mostOptions = 10

// A speller makes the spellings of one item after another.
type speller struct {
	cutter, other words.Cutter
	// The words of each label.
	letters, numbers, named, namedInChinese [mostOptions][]uint64

	text      string
	plain     []int  // the cutter's words, without the labels
	options   []int  // the plain words before each option
	joins     []bool // for each plain word: it runs into the next if punctuation is deleted
	unspaced  int    // see unspacedWords
	spellings [8]spelling
}

func newSpeller(eachCharacter bool) *speller {
	s := new(speller)
	s.cutter.EachCharacter, s.other.EachCharacter = eachCharacter, eachCharacter
	wordsOf := func(label string) []uint64 {
		s.other.Cut(label)
		return slices.Clone(s.other.Hashes)
	}
	for k := range mostOptions {
		letter := string(rune('a' + k))
		s.letters[k], s.numbers[k] = wordsOf(letter), wordsOf(strconv.Itoa(k+1))
		s.named[k], s.namedInChinese[k] = wordsOf("option "+letter), wordsOf("选项"+letter)
	}
	return s
}

// spell returns the spellings of a text, the plain one first. They are valid until the next call.
func (s *speller) spell(text string) []spelling {
	s.text = text
	s.cutter.Cut(text)
	s.findOptions()
	s.joins = s.joins[:0]
	for k, word := range s.plain {
		s.joins = append(s.joins, k+1 < len(s.plain) && s.plain[k+1] == word+1 && s.runsIntoNext(word))
	}
	s.unspaced = s.unspacedWords()
	named := s.named[:]
	if s.unspaced > 0 {
		named = s.namedInChinese[:]
	}
	count, hasJoins := 0, slices.Contains(s.joins, true)
	for _, labels := range [...][][]uint64{nil, s.letters[:], s.numbers[:], named} {
		for _, isJoined := range [...]bool{false, true} {
			if (labels == nil || len(s.options) > 0) && (!isJoined || hasJoins) {
				s.fill(&s.spellings[count], labels, isJoined)
				count++
			}
		}
	}
	return s.spellings[:count]
}

// fill makes one spelling. labels is nil for one that has none.
func (s *speller) fill(out *spelling, labels [][]uint64, isJoined bool) {
	out.isJoined, out.isLabelled = isJoined, labels != nil
	out.words, out.places = out.words[:0], append(out.places[:0], place{})
	option := 0
	for from := 0; from < len(s.plain); {
		for ; labels != nil && option < len(s.options) && s.options[option] <= from; option++ {
			for _, label := range labels[option] {
				out.add(label, 0)
			}
		}
		last, word := from, s.cutter.Hashes[s.plain[from]]
		for isJoined && s.joins[last] {
			last++
		}
		if last > from {
			word = s.joined(s.plain[from], s.plain[last])
		}
		out.add(word, last+1-from)
		from = last + 1
	}
	out.prefixes = prefixesOf(out.prefixes, out.words)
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
	// What no word follows labels no option, as in f(a) + f(b).
	for last := len(s.cutter.Hashes) - 1; len(labels) > 0 && labels[len(labels)-1] == last; last-- {
		labels = labels[:len(labels)-1]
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

// runsIntoNext reports whether two words would be one if the punctuation between them were deleted.
func (s *speller) runsIntoNext(word int) bool {
	end := int(s.cutter.Ends[word])
	startsChinese := 0xE4 <= s.text[end] && s.text[end] <= 0xE9
	if s.cutter.EachCharacter || s.text[end] == ' ' || startsChinese { // spares most words the rest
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
