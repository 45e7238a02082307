package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/decision"
)

// An outlook is what package decision makes of the decisions, for some groups.
// It leaves out the texts that no decision names, which keeps a key quick.
type outlook struct {
	groups  []*group
	pending []*entry // decisions that are not yet in the file
	applied *decision.Applied
	texts   []*text
	numbers map[*text]int // in texts
}

// foresee returns the outlook of some groups, were the pending decisions added to those so far.
func (b *Board) foresee(ctx context.Context, groups []*group, pending []*entry) (*outlook, error) {
	named := map[*normalForm]bool{}
	for _, e := range pending {
		if e.change == nil {
			named[e.forms[0]], named[e.forms[1]] = true, true
		}
	}
	for _, g := range groups {
		for _, m := range g.members {
			if len(m.normal.entries) > 0 {
				named[m.normal] = true
			}
		}
	}

	o := &outlook{groups: groups, pending: pending, numbers: map[*text]int{}}
	var entries []*entry
	for form := range named {
		o.texts = append(o.texts, form.texts...)
		for _, e := range form.entries {
			if e.forms[0] == form && named[e.forms[1]] {
				entries = append(entries, e)
			}
		}
	}
	slices.SortFunc(o.texts, func(x, y *text) int { return cmp.Compare(x.id, y.id) })
	slices.SortFunc(entries, bySerial)
	for i, t := range o.texts {
		o.numbers[t] = i
	}
	var err error
	o.applied, err = b.apply(ctx, o.texts, decisionsOf(append(entries, pending...)))
	return o, err
}

func (o *outlook) onPair(t, other *text) decision.Ruling {
	i, isNamed := o.numbers[t]
	k, otherIsNamed := o.numbers[other]
	if !isNamed || !otherIsNamed {
		return decision.Ruling{}
	}
	return o.applied.OnPair(i, k)
}

func (o *outlook) originalOf(t *text) *text {
	i, isNamed := o.numbers[t]
	if !isNamed {
		return t.form
	}
	return o.texts[o.applied.Original(i)]
}

func (o *outlook) onChange(c *change) decision.Judgement {
	if len(o.pending) > 0 && o.pending[0].change == c { // an action has at most one such decision
		return o.pending[0].Judgement
	}
	return c.judgement
}
