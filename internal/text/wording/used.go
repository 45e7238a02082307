package wording

import (
	"slices"

	"github.com/neardup/neardup/internal/text/normalize"
)

// Each opening and each ending is a rule of its own, whose name is this and its phrase.
const (
	openingRule = "opening: "
	endingRule  = "ending: "
)

// A use is a rule as it was applied to one phrase of a text.
type use struct {
	rule, phrase string
	end          int // of the replacement, in the rewritten text
}

type uses []use

func (u *uses) note(rule string, phrase normalize.Text, end int) {
	if u != nil {
		*u = append(*u, use{rule, phrase.String(), end})
	}
}

func (u use) name() string {
	if u.rule == openingRule || u.rule == endingRule {
		return u.rule + u.phrase
	}
	return u.rule
}

// RulesBetween names, as a rules file has them, the rules that make two different
// texts equal. It returns nil if the rules do not.
func (r *Rewriter) RulesBetween(scratch *[2]normalize.Text, a, b normalize.Text) (names []string) {
	var used [2]uses
	a, _ = r.rewrite(&scratch[0], a, &used[0])
	b, _ = r.rewrite(&scratch[1], b, &used[1])
	if !slices.Equal(a, b) {
		return nil
	}
	for _, u := range used[0] {
		at := slices.Index(used[1], u)
		if at < 0 {
			names = append(names, u.name())
		} else {
			used[1] = slices.Delete(used[1], at, at+1)
		}
	}
	for _, u := range used[1] {
		names = append(names, u.name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}
