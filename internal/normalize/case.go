package normalize

import "unicode"

func (n *Normalizer) lower(word Text) {
	for i, c := range word {
		if c.Is(upper) {
			if r := c.Rune(); r <= 'Z' {
				word[i] = n.table.ascii[r+'a'-'A']
			} else {
				word[i] = n.table.lookup(unicode.ToLower(r))
			}
		}
	}
}

// caseIsValue reports whether a word with a capital in it would mean something
// else in lower case. The text before it is already normalised.
func caseIsValue(before, word, after Text) bool {
	if len(word) == 1 {
		return unicode.Is(unicode.Greek, word[0].Rune()) // Δ is not δ
	}
	if isGenotype(word) {
		return true
	}
	if len(word) > 4 {
		return false
	}
	capitals := 0
	for _, c := range word {
		if c.Is(upper) {
			capitals++
		}
	}
	left := before.At(len(before) - 1)
	switch {
	case capitals == len(word):
		return false
	case len(word) == 2: // Co, mW
		return left.Is(Digit|Unspaced) || after.At(0).Is(Digit) || after.At(after.skip(0, Space|Punctuation)).Is(Unspaced)
	default: // 5mPa and 5MPa, but not 13Pro
		return left.Is(Digit) && word[1].Is(upper)
	}
}

// isGenotype reports whether word is made of doubled letters, as in AA or
// AaBb. QQ is the messenger.
func isGenotype(word Text) bool {
	const caseBit = 'a' - 'A'
	for i := 0; i < len(word); i += 2 {
		letter := word[i].Rune() | caseBit
		if letter > 'z' || letter == 'q' || letter != word.At(i+1).Rune()|caseBit {
			return false
		}
	}
	return true
}
