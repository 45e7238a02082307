package judge

import (
	"cmp"
	"slices"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/wording"
)

// Why two texts with one wording conflict, beyond their marks.
const (
	OtherStress       = "other words are stressed"
	OtherCharacters   = "other characters, which only simplifying makes one"
	OptionsReferToAny = "the options stand in another order, and one refers to others"
)

// readWordings makes the plain texts and the wordings those at hand, given the
// folds. It reports whether the wordings are equal.
func (j *Judge) readWordings(a, b string) bool {
	for side, text := range [...]string{a, b} {
		j.plain[side] = j.reader.Plain(text, j.forms[side])
		j.wordings[side] = append(j.wordings[side][:0], j.reader.Wording(j.plain[side], j.forms[side])...)
	}
	return slices.Equal(j.wordings[0], j.wordings[1])
}

// spellOneWording takes two texts whose folds are at hand, and equal. A mark that the fold has lost may still
// give them two wordings, as in "1.米" and "1米". Unless they are the same, they then meet only by their similarity.
func (j *Judge) spellOneWording(a, b string) bool {
	if j.reader.IsPlain(j.forms[0]) || j.readWordings(a, b) {
		return true
	}
	j.readNormalForms(j.texts, a, b)
	return slices.Equal(j.forms[0], j.forms[1]) && j.MarksAgree(a, b)
}

// ofOneWording checks what the folds suggest, against the normal forms of the plain texts at hand.
func (j *Judge) ofOneWording(result *Result, reaches bool) {
	a, b := &j.plain[0], &j.plain[1]
	taken := a.Taken | b.Taken
	needsSteps := taken == 0 || !j.equalAfter(j.source.Wording.OfFolds)
	if a.HasOptions && b.HasOptions {
		j.alignOptions()
	}
	scriptsDiffer, merged := wording.CompareScripts(*a, *b)
	if !scriptsDiffer {
		taken &^= wording.Script
	}
	if needsSteps {
		result.Evened = j.evened(taken)
	}
	j.readNormalForms(j.cells, a.Text, b.Text)
	areEqual := slices.Equal(j.forms[0], j.forms[1])
	result.OfTexts, result.ByRules = verdict.Reworded, !areEqual
	switch {
	case areEqual && result.OneText:
		result.OfTexts = verdict.Same
	case taken&wording.LaTeX != 0 && reaches:
		result.OfTexts = verdict.Similar
	case taken&wording.LaTeX != 0:
		result.OfTexts, result.Loosely = verdict.Variant, wording.ByAccents
	}
	switch {
	case !areEqual && !j.equalAfter(j.source.Wording.OfNormalForms):
		result.Aspects = j.examiner.Differing(j.forms[0], j.forms[1])
		result.TextConflict = cmp.Or(result.Aspects.Reason(), string(normalize.OfMark))
	case j.options[0] != nil && j.orderMatters():
		result.TextConflict = OptionsReferToAny
	case a.Stressed != b.Stressed:
		result.TextConflict = OtherStress
	case merged:
		result.TextConflict = OtherCharacters
	case a.Spacers != b.Spacers && a.Spacers != "" && b.Spacers != "":
		result.TextConflict = string(normalize.OfMark)
	default:
		result.TextConflict = string(j.cells.MarkBetween(&j.forms, normalize.Written{Text: a.Text},
			normalize.Written{Text: b.Text}))
	}
}

func (j *Judge) orderMatters() bool {
	a, b := j.plain[0].Text, j.plain[1].Text
	return wording.OrderMatters(stemOf(a), j.options[0]) || a != b && wording.OrderMatters(stemOf(b), j.options[1])
}

// evened returns the steps to name in the reason, of those that either text has taken.
func (j *Judge) evened(taken wording.Steps) wording.Steps {
	taken &^= wording.LaTeX | wording.Options
	if j.options[0] != nil || (j.plain[0].Taken^j.plain[1].Taken)&wording.Options != 0 {
		taken |= wording.Options
	}
	return taken
}

// equalAfter reports whether the rules, which may be nil, make the forms at hand equal.
func (j *Judge) equalAfter(rules *wording.Rewriter) bool {
	if rules == nil {
		return false
	}
	a, _ := rules.Rewrite(&j.wordings[0], j.forms[0])
	b, _ := rules.Rewrite(&j.wordings[1], j.forms[1])
	return slices.Equal(a, b)
}
