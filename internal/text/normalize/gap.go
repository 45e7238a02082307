package normalize

import "slices"

const (
	space = ' ' | Space
	dot   = '.' | Punctuation
)

// gap is a run of spaces and punctuation, and its surroundings. The text before
// it is already normalised.
type gap struct {
	before, marks, after      Text
	left, right               Char
	leftOperand, rightOperand bool
}

// keptOf returns what stays of a gap, in the gap's own memory.
func (s *subject) keptOf(before, marks, after Text) Text {
	left, right := before.At(len(before)-1), after.At(0)
	if len(marks) == 2 && marks[0].Rune() == ',' && marks[1] == space && (left & right).Is(Letter) &&
		before.At(len(before)-2).Is(Letter) {
		return oneSpace(marks) // between words, not variables
	}
	if len(marks) == 1 { // by far the commonest gaps
		switch mark := marks[0]; {
		case left.Is(Unspaced) && !isQuote(mark) && right == 0,
			left.Is(Letter) && right == 0 && (mark.Rune() == '?' || mark == dot):
			return nil
		case left.Is(Unspaced) && right.Is(Unspaced) && !isOperand(right, 0) && left.Rune() != '不' &&
			(mark.Rune() == ',' || mark.Is(Space)):
			return nil
		case !(left & right).Is(Letter):
		case mark == space, mark.Rune() == '\'', mark.Rune() == ':', mark.Rune() == '·':
			return marks // we're, AD:DB, AB·AC
		case mark.Rune() == '\n' && !s.isProgram():
			return oneSpace(marks)
		}
	}
	var g gap // a literal would be built aside and copied, which stalls the processor
	g.before, g.marks, g.after, g.left, g.right = before, marks, after, left, right
	g.leftOperand, g.rightOperand = isOperand(left, before.At(len(before)-2)), isOperand(right, after.At(1))
	if slices.Contains(marks, '\n'|Space) && right != 0 && s.isProgram() {
		return slices.DeleteFunc(marks, func(c Char) bool { return c.Rune() == '\r' })
	}
	prime := s.quotes.startWithPrime(&g)
	if kept, within := g.withinFormula(); within {
		return kept
	}
	if g.isMentioned() {
		return withoutSpaces(marks)
	}

	head, tail := g.head(prime), g.tail()
	switch {
	case tail != 0 && head < len(marks):
		return append(marks[:head], tail)
	case head == 0 && left.Is(Letter|Mark) && right.Is(Letter):
		return oneSpace(marks)
	}
	return marks[:head]
}

func (g *gap) withinFormula() (kept Text, within bool) {
	left, right := g.left, g.right
	switch {
	case g.leftOperand && g.rightOperand: // 3:1, 1 23, x,y, but 5 m
		within = (left & right).Is(Digit | Letter | Unspaced)
		// f'(x), 3+?=5
	case left.Is(Operator) && right.Is(Operator|Digit|Letter), right.Is(Operator) && left.Is(Digit|Letter):
		// A - -b, [1 -2].
		within = left == right && !left.In("()[]{}") || left.Is(Digit) && right.Rune() == '-' && g.after.At(1).Is(Digit)
	default:
		return nil, false
	}
	kept = withoutSpaces(g.marks)
	if len(kept) == 0 && within {
		kept = oneSpace(g.marks)
	}
	return kept, true
}

// isMentioned reports whether the text is about the marks themselves.
func (g *gap) isMentioned() bool {
	if from := slices.IndexFunc(g.marks, isQuote); from >= 0 { // “;”的用法
		inside := g.marks[from+1:]
		inside = inside[:max(slices.IndexFunc(inside, isQuote), 0)]
		return slices.ContainsFunc(inside, func(c Char) bool { return c.Is(Punctuation) })
	}
	if g.right == 0 || !slices.ContainsFunc(g.marks, isTelling) {
		return false
	}
	first, last := g.marks[0], g.marks[len(g.marks)-1]
	return (g.left&g.right).Is(Letter) && first == space && last == space || // use ; in English
		first.Rune() == ':' && g.marks.At(1) == first || // std::cout
		g.right.Rune() == '的' && isTelling(last) || // ；的用法
		(g.left == 0 || g.left.Is(Unspaced) && g.left.In("中里号符")) && g.right.In("是和与表有怎代用") // C语言中!是什么
}

// head is how many of the marks belong to what stands before them.
func (g *gap) head(prime bool) (n int) {
	first := g.marks[0]
	endsTerm := g.leftOperand && !g.left.Is(Unspaced) || g.left.Rune() == ')'
	switch {
	case prime, first.Rune() == '!' && endsTerm && g.left.Rune() != 'i': // AB', 5", 5!, n!!
		for n < len(g.marks) && g.marks[n] == first {
			n++
		}
	case g.left.Is(Operator) || endsTerm: // 0.333... and 1,2,3,...
		if at := slices.Index(g.marks, dot); at >= 0 && at <= 2 && g.marks.At(at+1) == dot && g.marks.At(at+2) == dot {
			n = copy(g.marks, Text{dot, dot, dot})
		}
		// $? and 不，要退款
	case g.left.In(`$\`) && first.Is(Punctuation), g.left.Rune() == '不' && first.Rune() == ',' && g.right != 0:
		n = 1
	}
	return n
}

// tail is the last of the marks if it belongs to what follows, and else zero.
func (g *gap) tail() Char {
	n := len(g.marks)
	last, startsTerm := g.marks[n-1], g.rightOperand && !g.right.Is(Unspaced)
	switch {
	case last == dot && g.marks.At(n-2) != dot && // .5, .NET
		(g.right.Is(Digit) && (n > 1 || !g.left.Is(Letter)) || g.right.Is(Letter) &&
			(n > 1 || !g.left.Is(Letter|Digit))),
		last.Rune() == '!' && (startsTerm || g.right.Is(Letter) && g.marks.At(n-2).Is(Space)),            // !a
		last.In(`'"`) && g.right.Is(Digit|Letter) && isQuote(g.after.At(max(g.after.skip(0, Digit), 1))): // 'a', "123"
		return last
	}
	return 0
}

// openQuotes tells a closing quote from a prime, which looks the same.
type openQuotes struct{ single, double bool }

// startWithPrime also notes the quotes that the gap opens and closes, and
// straightens them.
func (q *openQuotes) startWithPrime(g *gap) (prime bool) {
	for i, c := range g.marks {
		switch r := c.Rune(); {
		case r == '‘':
			g.marks[i], q.single = '\''|Punctuation, true
		case r == '“':
			g.marks[i], q.double = '"'|Punctuation, true
		case r != '\'' && r != '"':
		case i > 0 && prime && c == g.marks[i-1]:
		case i == 0 && r == '\'' && !q.single && (g.left.Is(Letter|Digit) || g.left.Rune() == ')'),
			i == 0 && r == '"' && !q.double && g.leftOperand && !g.left.Is(Unspaced):
			prime = true
		case r == '\'':
			q.single = !q.single
		default:
			q.double = !q.double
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

func isTelling(c Char) bool {
	r := c.Rune()
	return r == ';' || r == ':' || r == '!' || r == '?' || r == '.' || r == '。' || r == '、'
}

func isQuote(c Char) bool {
	r := c.Rune()
	return r == '"' || r == '\'' || r == '“' || r == '‘' || r == '「' || r == '」'
}

// withoutSpaces keeps one space after a final dot: "1. 5" is not 1.5.
func withoutSpaces(marks Text) Text {
	spaceLast := marks[len(marks)-1].Is(Space)
	kept := marks[:0]
	for _, c := range marks {
		if !c.Is(Space) {
			kept = append(kept, c)
		}
	}
	if spaceLast && kept.At(len(kept)-1) == dot {
		kept = append(kept, space)
	}
	return kept
}

func oneSpace(marks Text) Text { return append(marks[:0], space) }
