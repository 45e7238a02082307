package normalize

import (
	"slices"
	"strings"
	"unicode"
)

const (
	longestSymbol = 12 // letters of a formula or a genotype
	elements      = " H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br " +
		"Kr Rb Sr Y Zr Nb" +
		" Mo Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Ho Yb Hf Ta W Re Os Ir Pt Au Hg Pb Bi Po U Pu "
	twoLetterWords = " Am An As At Be By Do Go He Hi If In Is It Me My No Of Ok On Or So To Up Us We "
)

func lower(word Text) {
	for i, c := range word {
		word[i] = c.lowered()
	}
}

func (c Char) lowered() Char {
	switch {
	case !c.Is(upper):
		return c
	case c.Rune() <= 'Z':
		return c&^upper + 'a' - 'A'
	}
	return Char(plainTable.lookup(unicode.ToLower(c.Rune())))
}

// caseIsValue reports whether a word with a capital in it might mean something
// else in lower case. The text before it is already normalised.
func (s *subject) caseIsValue(before, word, after Text) bool {
	capitals := 0
	for _, c := range word {
		if c.Is(upper) {
			capitals++
		}
	}
	capitalised := capitals == 1 && word[0].Is(upper)
	switch left := before.At(len(before) - 1); {
	case len(word) > longestSymbol, capitalised && len(word) > 2:
		return false
		// Δ, ΔT
	case len(word) <= 3 && slices.ContainsFunc(word, isGreek) &&
		(len(word) == 1 || !isGreek(word[0]) || !isGreek(word[1])):
		return true
	case s.isOption && len(before)+len(word)+len(after) <= 4:
		return true
	case len(word) == 1:
		return s.letterCaseIsValue(before, word[0], after)
	case len(word) == 2 && capitals == 1: // Co, mW
		return !isListed(twoLetterWords, word) || left.Is(Digit|Unspaced) || after.At(0).Is(Digit) ||
			after.At(after.skip(0, Space|Punctuation)).Is(Unspaced)
		// CoCl, AaBb, 5mPa
	case capitals < len(word) && (isCompound(word) || isGenotype(word) || left.Is(Digit) && len(word) <= 4):
		return true
	}
	return s.isTechnical()
}

// letterCaseIsValue is for a capital on its own. In A股 or 维生素C it is spelling.
func (s *subject) letterCaseIsValue(before Text, letter Char, after Text) bool {
	left, right := before.At(len(before)-1), after.At(0)
	switch {
	case right.Rune() == '#', right.Rune() == '+' && after.At(1) == right: // C#, C++
		return false
		// %M, -D, 'A'
	case left.Rune() == '%', left.Rune() == '-' && !before.At(len(before)-2).Is(Digit|Unspaced), isQuote(left):
		return true
	case left.Is(Digit) && (letter.Rune() == 'B' || letter.Rune() == 'M'): // bytes and bits, mega and metres
		return true
	case letter.Rune() == 'I' && left == space, letter.Rune() == 'A' && left == 0 && right == space: // English words
		return false
	}
	const reach = 200 // keeps long texts linear
	small := Char(unicode.ToLower(letter.Rune())) | Letter
	return standsAlone(small, before[max(len(before)-reach, 0):]) ||
		standsAlone(small, after[:min(len(after), reach)]) || s.isTechnical()
}

func standsAlone(letter Char, text Text) bool {
	for i, c := range text {
		if c == letter && !(text.At(i-1) | text.At(i+1)).Is(Letter) {
			return true
		}
	}
	return false
}

func isGreek(c Char) bool { return c.Rune() >= 'Α' && unicode.Is(unicode.Greek, c.Rune()) }

func isListed(list string, word Text) bool {
	entry := append(word.AppendUTF8(append(make([]byte, 0, 16), ' ')), ' ')
	return strings.Contains(list, string(entry))
}

// isCompound reports whether word is a row of chemical symbols.
func isCompound(word Text) bool {
	for len(word) > 0 {
		n := 1
		if len(word) > 1 && !word[1].Is(upper) {
			n = 2
		}
		if !isListed(elements, word[:n]) {
			return false
		}
		word = word[n:]
	}
	return true
}

// isGenotype reports whether word is made of doubled letters.
func isGenotype(word Text) bool {
	for i := 0; i < len(word); i += 2 {
		if unicode.ToLower(word[i].Rune()) != unicode.ToLower(word.At(i+1).Rune()) {
			return false
		}
	}
	return true
}
