package engine

import (
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/wording"
)

// Verdict is the kind of a match. It prints as its name in lower case.
type Verdict = verdict.Verdict

// The verdicts. A pair gets the first that applies, with Conflict before Similar and Variant.
const (
	// Same means equal but for spelling.
	Same = verdict.Same
	// Reworded means equal after the wording rules, script, markup, question number
	// or order of options, whatever the similarity.
	Reworded = verdict.Reworded
	// Similar means a Jaccard similarity at or above the threshold.
	Similar = verdict.Similar
	// Variant means below the threshold, but equal in sound, or in content words
	// whatever their order. Only a decision drops it.
	Variant = verdict.Variant
	// Conflict means a match, but a number, a negation, the order, a meaningful
	// mark or the content of a Table differs. Only a decision drops it.
	Conflict = verdict.Conflict
	// NoMatch is the zero Verdict.
	NoMatch = verdict.None
)

// Rules are wording rules. Their method With(text) adds those in a text, one a line:
//
//	# a comment
//	怎么 = 如何 = 怎样
//	opening: 请问, 你好
//	ending: 呀, 呢
//	可以 ~ 能
//	filler: 的, the
type Rules = wording.Rules

// BuiltInRules returns the few Chinese rules that labelled question pairs support.
func BuiltInRules() *Rules { return wording.BuiltIn() }

// Decision is a person's Judgement of the texts A and B, and of any copies of
// them. Of several decisions on the same pair, the last counts.
//
// Keep may say which of two duplicates stays. ByDifference widens the decision
// to every match that differs just as A and B do, and Anywhere to that edit at any
// place. ContentA and ContentB narrow it to the records of a [Table] that have this
// content. With OnRecord, JudgedDifferent says that A is new, and is neither dropped
// nor held. With a [Kind], it is about every match of that kind, and needs no texts.
type Decision = decision.Decision

// Kind names all the matches that have one reason.
type Kind = decision.Kind

// The kinds of conflict between similar texts. They cannot be judged the same.
const (
	KindNumbers   = decision.Numbers
	KindNegations = decision.Negations
	KindOrder     = decision.Order
)

// KindOfColumn is the kind of the matches whose content differs in a column.
func KindOfColumn(name string) Kind { return decision.OfColumn(name) }

// KindOfRule is the kind of the matches that a wording rule explains, such as
// "怎么 = 如何 = 怎样" or "opening: 请问".
func KindOfRule(name string) Kind { return decision.OfRule(name) }

// The values of Decision.Judgement and Decision.Keep.
const (
	JudgedSame      = decision.Same      // one of the two is dropped
	JudgedDifferent = decision.Different // neither is dropped or held because of the other
	JudgedOpen      = decision.Open      // takes an earlier judgement back

	KeepA = decision.KeepA
	KeepB = decision.KeepB
)
