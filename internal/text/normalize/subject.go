package normalize

import (
	"slices"
	"strings"
)

// subject is what is known of a whole text while it is respelled. Few texts
// raise the questions that it answers, so each is looked into only when asked.
type subject struct {
	raw                string
	hints              hint // of all its characters
	isOption           bool // one of several columns
	technical, program answer
	quotes             openQuotes
}

// hint says which words a character may be part of. It spares most texts the search for them.
type hint uint8

const (
	hintsFormula hint = 1 << iota
	hintsGenetics
	hintsPunctuation
)

const longestQuestion = 500

const formulaSigns = `=＝\^{△∠⊥∥∈⊆≠≤≥`

// hints is indexed by the low bits of a code point.
var hints = func() (table [4096]hint) {
	hinting := map[hint]string{
		hintsFormula:     formulaSigns,
		hintsGenetics:    "基配遗交纯杂代亲",
		hintsPunctuation: "标断",
	}
	for h, characters := range hinting {
		for _, r := range characters {
			table[int(r)%len(table)] |= h
		}
	}
	return table
}()

func (s *subject) hasAny(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s.raw, word) })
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
		return s.hints&hintsFormula != 0 && strings.ContainsAny(s.raw, formulaSigns) ||
			s.hints&hintsGenetics != 0 && s.hasAny("基因", "配子", "遗传", "杂交", "自交", "纯合", "杂合", "后代", "子代", "亲本") ||
			len(s.raw) <= longestQuestion && s.hasAny("genotype", "llele")
	})
}

// isLiteral reports whether a question is about punctuation, or quotes a string
// in code. Then every mark and capital counts.
func (s *subject) isLiteral(length int, classes Char) bool {
	if !classes.Is(Punctuation) || !s.isOption && length > longestQuestion {
		return false
	}
	return s.hints&hintsPunctuation != 0 && (length >= 10 || s.isOption) && s.hasAny("标点", "断句") ||
		classes.Is(Letter) && classes.Is(Operator) && s.hasAny(`("`, "('", `= "`, "= '", "='")
}

// isProgram reports whether the text has an indented block, as Python does.
func (s *subject) isProgram() bool {
	return s.program.of(func() bool { return s.hasAny(":\n ", ":\n\t", ":\r\n ", ":\r\n\t") })
}
