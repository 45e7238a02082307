package normalize

import "slices"

const (
	space = ' ' | Space
	dot   = '.' | Punctuation
)

// openQuotes tells a closing quote from a prime, which looks the same.
type openQuotes struct{ single, double bool }

// keptOf returns what stays of a gap, a run of spaces and punctuation, in the
// gap's own memory. The text before the gap is already normalised.
func (q *openQuotes) keptOf(before, gap, after Text) Text {
	left, right := before.At(len(before)-1), after.At(0)
	if len(gap) == 1 {
		switch {
		case gap[0].Rune() == '\'' && (left & right).Is(Letter):
			return gap // we're
		case !isQuote(gap[0]) && left.Is(Unspaced) && (right == 0 || right.Is(Unspaced) && !isOperand(right, 0)):
			return nil // by far the commonest gap in Chinese
		}
	}
	leftOperand, rightOperand := isOperand(left, before.At(len(before)-2)), isOperand(right, after.At(1))
	endsTerm := leftOperand && !left.Is(Unspaced) || left.Rune() == ')'
	prime := q.startsWithPrime(gap, endsTerm, left.Is(Letter))

	switch {
	case leftOperand && rightOperand: // 3:1, 1 23, x,y
		if kept := withoutSpaces(gap); len(kept) > 0 {
			return kept
		}
		if !(left & right).Is(Digit | Letter | Unspaced) {
			return nil // 5 m, 5 万
		}
		return oneSpace(gap)
	case left.Is(Operator) && right.Is(Operator|Digit|Letter), right.Is(Operator) && left.Is(Digit|Letter): // f'(x), 3+?=5
		if kept := withoutSpaces(gap); len(kept) > 0 || left != right || isBracket(left) {
			return kept
		}
		return oneSpace(gap) // a - -b
	case isQuotedMark(gap):
		return withoutSpaces(gap)
	}

	head := 0
	switch first := gap[0].Rune(); {
	case prime, first == '!' && endsTerm && left.Rune() != 'i': // y'', 5", 5!, n!!
		for head < len(gap) && gap[head] == gap[0] {
			head++
		}
	case left.Is(Digit) && len(gap) > 2 && gap[0] == dot && gap[1] == dot && gap[2] == dot: // 0.333...
		head = 3
	case left == 0 && (first == '?' || first == '!' || first == ';' || first == ':'): // ？是什么符号
		head = 1
	}
	last := len(gap) - 1
	startsWord := gap[last] == dot && gap.At(last-1) != dot && // .5, .NET
		(right.Is(Digit) && (last > 0 || !left.Is(Letter)) || right.Is(Letter) && (last > 0 || !left.Is(Letter|Digit)))
	switch {
	case startsWord:
		return append(gap[:head], dot)
	case head == 0 && left.Is(Letter|Mark) && right.Is(Letter):
		return oneSpace(gap)
	}
	return gap[:head]
}

// startsWithPrime also notes the quotes that the gap opens and closes.
func (q *openQuotes) startsWithPrime(gap Text, afterOperand, afterLetter bool) (prime bool) {
	for i, c := range gap {
		var open *bool
		switch c.Rune() {
		case '\'':
			open = &q.single
		case '"':
			open = &q.double
		default:
			continue
		}
		switch {
		case i == 0 && !*open && afterOperand, prime && c == gap[i-1]:
			prime = true
		case i > 0 || *open || !afterLetter: // the students' fee opens nothing
			*open = !*open
		}
	}
	return prime
}

// isOperand reports whether c is part of a number or a one-letter variable.
// beyond is its neighbour on the side away from the gap.
func isOperand(c, beyond Char) bool {
	if c.Is(Unspaced) {
		_, isNumeral := NumeralValue(c)
		return isNumeral
	}
	return c.Is(Digit) || c.Is(Letter) && !beyond.Is(Letter|Mark) && beyond.Rune() != '\''
}

// isQuotedMark reports whether the gap names a punctuation mark, as in “;”的用法.
func isQuotedMark(gap Text) bool {
	from := slices.IndexFunc(gap, isQuote)
	if from < 0 {
		return false
	}
	length := slices.IndexFunc(gap[from+1:], isQuote)
	return length > 0 && slices.ContainsFunc(gap[from+1:][:length], func(c Char) bool { return c.Is(Punctuation) })
}

func isQuote(c Char) bool {
	r := c.Rune()
	return r == '"' || r == '\'' || r == '「' || r == '」'
}

func isBracket(c Char) bool {
	r := c.Rune()
	return r == '(' || r == ')' || r == '[' || r == ']' || r == '{' || r == '}'
}

// withoutSpaces keeps one space after a final dot: "1. 5" is not 1.5.
func withoutSpaces(gap Text) Text {
	spaceLast := gap[len(gap)-1].Is(Space)
	kept := gap[:0]
	for _, c := range gap {
		if !c.Is(Space) {
			kept = append(kept, c)
		}
	}
	if spaceLast && kept.At(len(kept)-1) == dot {
		kept = append(kept, space)
	}
	return kept
}

func oneSpace(gap Text) Text { return append(gap[:0], space) }
