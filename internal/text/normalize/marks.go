package normalize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Meaning is the way in which a mark tells two texts apart. The empty one is none.
type Meaning string

// The meanings, as a report gives them.
const (
	OfMark      Meaning = "a mark or capital that may carry meaning differs"
	OfCapital   Meaning = "a capital differs"
	OfComma     Meaning = "a comma differs"
	OfQuotes    Meaning = "other words are quoted"
	OfBlank     Meaning = "a tab or a wide gap stands elsewhere"
	OfAddress   Meaning = "a link or address differs"
	OfQuestion  Meaning = "one is a statement and the other a question"
	OfLineBreak Meaning = "a line break differs"
)

// Written is a text as it was read.
type Written struct {
	Text string
	// Question is set if Text is a further cell of a record, to the text that it stands beside.
	Question string
}

// MarkBetween looks for a capital or a mark that tells apart two texts whose
// normal forms or wordings are equal. It decodes them in the memory of scratch.
//
// A text that never uses a kind of mark says nothing by leaving one out. Two
// texts that both use it, and disagree on one, do.
func (n *Normalizer) MarkBetween(scratch *[2]Text, a, b Written) Meaning {
	if n.Verbatim || a.Text == b.Text {
		return ""
	}
	a.Text, b.Text = n.Cut(a.Text), n.Cut(b.Text)
	if quotesOwnCharacter(a.Text, b.Text) || quotesOwnCharacter(b.Text, a.Text) {
		return OfMark
	}
	scratch[0], _, _, _ = n.decodeComposed(&plainTable, scratch[0], a.Text)
	scratch[1], _, _, _ = n.decodeComposed(&plainTable, scratch[1], b.Text)
	c := comparison{written: [2]Written{a, b}, whole: *scratch}
	for rest := *scratch; len(rest[0]) > 0 && len(rest[1]) > 0; {
		c.columns[0], rest[0] = cutColumn(rest[0])
		c.columns[1], rest[1] = cutColumn(rest[1])
		meaning := c.compareColumns()
		if meaning != "" {
			return meaning
		}
	}
	return ""
}

func cutColumn(text Text) (column, rest Text) {
	end := slices.IndexFunc(text, func(c Char) bool { return c.Is(separator) })
	if end < 0 {
		return text, nil
	}
	return text[:end], text[end+1:]
}

// comparison is the state of MarkBetween. Each array has an element for either text.
type comparison struct {
	written [2]Written
	whole   [2]Text
	columns [2]Text // the ones at hand

	oneWord, bothUseCase, eitherIsTitle answer
	bothUse                             [len(sharedMarks)]answer
}

// A place is a gap in a column, which may be empty. The character after it is at end.
type place struct {
	text       Text
	start, end int
}

func (p place) marks() Text { return p.text[p.start:p.end] }
func (p place) left() Char  { return p.text.At(p.start - 1) }
func (p place) right() Char { return p.text.At(p.end) }

func (p place) has(marks string) bool {
	return slices.ContainsFunc(p.marks(), func(c Char) bool { return c.In(marks) })
}

func placeFrom(text Text, start int) place {
	return place{text, start, text.skip(start, Space|Punctuation)}
}

func placeUpTo(text Text, end int) place {
	start := end
	for text.At(start - 1).Is(Space | Punctuation) {
		start--
	}
	return place{text, start, end}
}

// compareColumns goes through the two columns side by side from the start. Where
// their words part, as a rewording makes them, it goes on from the end.
func (c *comparison) compareColumns() Meaning {
	a, b := placeFrom(c.columns[0], 0), placeFrom(c.columns[1], 0)
	for a.right().lowered() == b.right().lowered() {
		meaning := c.compareAt(a, b)
		if meaning != "" || a.end == len(a.text) || b.end == len(b.text) {
			return meaning
		}
		a, b = placeFrom(a.text, a.end+1), placeFrom(b.text, b.end+1)
	}
	partedA, partedB := a.end, b.end
	a, b = placeUpTo(a.text, len(a.text)), placeUpTo(b.text, len(b.text))
	for {
		meaning := c.compareAt(a, b)
		if meaning != "" || a.start <= partedA || b.start <= partedB || a.left().lowered() != b.left().lowered() {
			return meaning
		}
		a, b = placeUpTo(a.text, a.start-1), placeUpTo(b.text, b.start-1)
	}
}

// compareAt compares two gaps, and the case of the character after them.
func (c *comparison) compareAt(a, b place) Meaning {
	if a.right() != b.right() {
		meaning := c.compareCase(a, b)
		if meaning != "" {
			return meaning
		}
	}
	if slices.Equal(a.marks(), b.marks()) {
		return ""
	}
	meaning := c.compareGaps(a, b)
	if meaning == "" {
		meaning = c.compareGaps(b, a)
	}
	return meaning
}

func (c *comparison) compareCase(a, b place) Meaning {
	isCell := c.written[0].Question != ""
	oneWord := c.oneWord.of(func() bool { return isOneWord(c.whole[0]) })
	switch {
	case isInAddress(a.text, a.end):
		return OfAddress
	case oneWord && !isCell: // IT and it, Polish and polish
		return OfCapital
	case oneWord && len(c.whole[0]) == 1 && !hasOptions(c.written[0].Question): // M and m, as a unit
		return OfCapital
	case startsSentence(a) || startsSentence(b) || isPronounI(a):
		return ""
	case oneWord && isAmong(yesOrNo, c.whole[0]): // programs spell these as they like
		return ""
	case oneWord:
		return OfCapital
	case !c.bothUseCase.of(c.findBothUseCase), isShouted(a) || isShouted(b):
		return ""
	case !a.text.At(a.end-1).Is(Letter) && !isQuote(a.text.At(a.end-1)) && // SQL may pass for a title
		c.eitherIsTitle.of(func() bool { return isTitle(c.whole[0]) || isTitle(c.whole[1]) }):
		return ""
	}
	return OfCapital
}

// hasOptions reports whether a letter beside this text would name one of its options.
func hasOptions(question string) bool {
	return slices.ContainsFunc([]string{"\x1f", "A.", "A．", "A、", "A)", "A）", "A:", "A："},
		func(mark string) bool { return strings.Contains(question, mark) })
}

func (c *comparison) findBothUseCase() bool {
	for side, written := range c.written {
		text := written.Text
		// A cell in small letters is meant so if its question has capitals. Beside Chinese, it is not.
		if !slices.ContainsFunc(c.whole[side], func(c Char) bool { return c.Is(Unspaced) }) {
			text += written.Question
		}
		if !strings.ContainsFunc(text, unicode.IsUpper) || !strings.ContainsFunc(text, unicode.IsLower) {
			return false
		}
	}
	return true
}

// compareGaps looks for a meaningful mark that gap a has and gap b lacks.
func (c *comparison) compareGaps(a, b place) Meaning {
	inside := a.left() != 0 && a.right() != 0
	spaced := func(p place) bool { return slices.ContainsFunc(p.marks(), func(c Char) bool { return c.Is(Space) }) }
	switch {
	case inside && !spaced(a) && isInAddress(a.text, a.start-1) && isInAddress(a.text, a.end) &&
		isAddressCharacter(a.text[a.start]):
		return OfAddress
	case dotsInPath(a) != dotsInPath(b):
		return OfAddress
	case quotedBlank(a) >= 0 && quotedBlank(b) >= 0 && quotedBlank(a) != quotedBlank(b): // ''.join and ' '.join
		return OfQuotes
	case a.has("?") && b.has(".。") && !b.has("?") && !asksByItsWords(a.text[:a.start]):
		return OfQuestion
	case isThousandsSeparator(a) && spaced(b): // 1,234 and 1, 234
		return OfComma
	case inside && a.has(",") && !pauses(b) && followsNegation(a):
		return OfComma
	case inside && a.has("\n") && !b.has("\n") && ((a.left() & a.right()).Is(Digit) || endsInComment(a.text[:a.start])):
		return OfLineBreak
	case a.left().Is(Letter) && standsForItself(a, b):
		return OfMark
	}
	for k, mark := range sharedMarks {
		bothUse := func() bool {
			return mark.isUsedIn(c.whole[0]) && mark.isUsedIn(c.whole[1]) ||
				mark.meaning == OfComma && c.arePunctuatedCells()
		}
		if inside && mark.standsAt(a) && !mark.hasStandIn(b) && c.bothUse[k].of(bothUse) {
			return mark.meaning
		}
	}
	return ""
}

// arePunctuatedCells is for two answers that end in a full stop, and so omit no comma by habit.
func (c *comparison) arePunctuatedCells() bool {
	a, b := c.written[0], c.written[1]
	return a.Question != "" && strings.HasSuffix(a.Text, ".") && strings.HasSuffix(b.Text, ".")
}

// A sharedMark counts where both texts use it.
type sharedMark struct {
	meaning              Meaning
	standsAt, hasStandIn func(place) bool
}

var sharedMarks = [...]sharedMark{
	{OfComma, func(p place) bool { return p.has(",") }, pauses},
	{OfQuotes, isQuoted, func(p place) bool { return isQuoted(p) || p.has("'‘《》〈〉«»【】") }},
	{OfBlank, isWide, func(p place) bool { return isWide(p) || p.has("\n") }},
}

// isUsedIn leaves out the ends of the text, where a mark parts nothing.
func (m sharedMark) isUsedIn(text Text) bool {
	for p := placeFrom(text, 0); p.end < len(text); p = placeFrom(text, p.end+1) {
		if p.start > 0 && m.standsAt(p) {
			return true
		}
	}
	return false
}

// quotesOwnCharacter reports whether a text quotes one character in a form that
// normalising replaces, and that the other text lacks. It is then about that form.
func quotesOwnCharacter(text, other string) bool {
	const opening, closing = `"'“‘「『`, `"'”’」』`
	var first, second rune
	for _, third := range text {
		if second >= utf8.RuneSelf && strings.ContainsRune(opening, first) && strings.ContainsRune(closing, third) {
			quoted := string(second)
			isReplaced := norm.NFC.String(plainSpelling(second)) != quoted
			if isReplaced && !strings.Contains(other, quoted) {
				return true
			}
		}
		first, second = second, third
	}
	return false
}
