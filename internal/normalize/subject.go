package normalize

import (
	"slices"
	"strings"
)

// subject is what is known of a whole text while it is respelled. Few texts
// raise the questions that it answers, so each is looked into only when asked.
type subject struct {
	raw                string
	isOption           bool // one of several columns
	technical, program answer
	quotes             openQuotes
}

type answer struct{ known, yes bool }

func (a *answer) of(find func() bool) bool {
	if !a.known {
		a.known, a.yes = true, find()
	}
	return a.yes
}

// isTechnical reports whether the text shows signs of mathematics, code or
// genetics, where A is not a.
func (s *subject) isTechnical() bool {
	return s.technical.of(func() bool {
		genetics := []string{"基因", "配子", "遗传", "杂交", "自交", "纯合", "杂合", "后代", "子代", "亲本", "enotype", "llele"}
		return strings.ContainsAny(s.raw, `=＝\^{△∠⊥∥∈⊆≠≤≥`) ||
			slices.ContainsFunc(genetics, func(word string) bool { return strings.Contains(s.raw, word) })
	})
}

// isLiteral reports whether a question is about punctuation, or quotes a string
// in code. Then every mark and capital counts.
func (s *subject) isLiteral(length int, classes Char) bool {
	const shortest, longest = 10, 500
	if !classes.Is(Punctuation) || !s.isOption && (length < shortest || length > longest) {
		return false
	}
	has := func(word string) bool { return strings.Contains(s.raw, word) }
	return classes.Is(Unspaced) && (has("标点") || has("断句")) ||
		classes.Is(Letter) && (has("unctuat") || classes.Is(Operator) && (has(`("`) || has("('")))
}

// isProgram reports whether the text has an indented block, as Python does.
func (s *subject) isProgram() bool {
	return s.program.of(func() bool {
		return slices.ContainsFunc([]string{":\n ", ":\n\t", ":\r\n ", ":\r\n\t"}, func(start string) bool { return strings.Contains(s.raw, start) })
	})
}
