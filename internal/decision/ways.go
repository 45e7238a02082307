package decision

import (
	"slices"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// Ways is how the two records of a match differ, as far as wide decisions go by it.
type Ways struct {
	OfTexts   verdict.Verdict
	Whole     Edit     // from the first difference of the texts to the last; zero if they have none
	Parts     []Edit   // that make up Whole, if they are several
	Conflicts []Kind   // and Variant: the kinds that can only be judged different
	Columns   []string // with content that the keeper lacks
}

// An Edit is one change of a text.
type Edit struct {
	difference.Core
	Rules []Kind // that make the text equal to what it was; nil if there are none
}

// Exists tells an edit from the zero value.
func (e *Edit) Exists() bool { return e.Core != difference.Core{} }

// Texts that are further apart than this are settled only as a whole.
const (
	mostParts = 12
	mostWords = 2000
)

// A WayFinder holds one goroutine's scratch memory.
type WayFinder struct {
	reading    *record.Source
	judge      *judge.Judge
	normalizer *normalize.Normalizer
	finder     difference.Finder
	forms      [2]normalize.Text
	wordings   [2]normalize.Text
	edited     normalize.Text
}

// NewWayFinder returns one that reads texts as the source does.
func NewWayFinder(reading *record.Source, p judge.Policy) *WayFinder {
	return &WayFinder{
		reading:    reading,
		judge:      judge.New(reading, p),
		normalizer: reading.NewNormalizer(reading.Normalize),
	}
}

// WaysOf returns those that a judge has found, which are all but the edits.
func WaysOf(pair *judge.Result) Ways {
	ways := Ways{OfTexts: pair.OfTexts, Columns: pair.Columns}
	if pair.OfTexts == verdict.Conflict {
		ways.Conflicts = AppendConflicts(nil, pair.Aspects, pair.TextConflict)
	}
	if pair.Loosely != "" {
		ways.Conflicts = append(ways.Conflicts, Variant)
	}
	return ways
}

// Of returns all the ways in which a record differs from its keeper.
func (f *WayFinder) Of(keeper, own record.Record) (Ways, judge.Result) {
	pair := f.judge.Pair(keeper, own)
	ways := WaysOf(&pair)
	if pair.OfTexts == verdict.None {
		return ways, pair
	}
	a, b := f.read(keeper.Text, own.Text)
	f.FindEdits(&ways, nil, a, b)
	return ways, pair
}

// read passes over errors, since a run or a JSON reader has accepted both texts.
func (f *WayFinder) read(a, b string) (_, _ normalize.Text) {
	f.forms[0], _ = f.normalizer.Text(f.forms[0], a)
	f.forms[1], _ = f.normalizer.Text(f.forms[1], b)
	return f.forms[0], f.forms[1]
}

// FindEdits completes ways that lack only Whole and Parts, from the two normal forms.
// Unless wide is nil, it leaves out what those decisions have no need of.
func (f *WayFinder) FindEdits(ways *Ways, wide *Wide, a, b normalize.Text) {
	if slices.Equal(a, b) {
		return
	}
	withRules := ways.OfTexts != verdict.Conflict && (wide == nil || wide.hasRule)
	ways.Whole = f.edit(a, b, withRules)
	if wide.OnEdit(&ways.Whole) != Open {
		return
	}
	// A word that is taken out here and put in there is not two harmless edits.
	if !slices.Contains(ways.Conflicts, Order) {
		f.eachPart(a, b, func(before, after normalize.Text) {
			ways.Parts = append(ways.Parts, f.edit(before, after, withRules))
		})
	}
}

func (f *WayFinder) edit(before, after normalize.Text, withRules bool) Edit {
	e := Edit{Core: difference.CoreOf(before, after)}
	if f.reading.Wording.OfNormalForms != nil && withRules {
		for _, name := range f.reading.Wording.OfNormalForms.RulesBetween(&f.wordings, before, after) {
			e.Rules = append(e.Rules, OfRule(name))
		}
	}
	return e
}

// eachPart calls do with one of the texts, and what each edit alone makes of it, if the edits are several.
func (f *WayFinder) eachPart(a, b normalize.Text, do func(before, after normalize.Text)) {
	if slices.Compare(a, b) > 0 { // so that it does not matter which came first
		a, b = b, a
	}
	edits, areAll := f.finder.Edits(a, b, mostWords)
	if !areAll || len(edits) < 2 || len(edits) > mostParts {
		return
	}
	for _, e := range edits {
		f.edited = append(f.edited[:0], a[:e.A.From]...)
		f.edited = append(f.edited, b[e.B.From:e.B.To]...)
		f.edited = append(f.edited, a[e.A.To:]...)
		do(a, f.edited)
	}
}

// Example returns two texts that differ by just one of a pair's edits, for a decision on it.
func (f *WayFinder) Example(keeper, own string, edit difference.Core) (a, b string) {
	a, b = keeper, own
	f.read(keeper, own)
	f.eachPart(f.forms[0], f.forms[1], func(before, after normalize.Text) {
		core := difference.CoreOf(before, after)
		if core == edit || core.WithoutPlace() == edit {
			a, b = before.String(), after.String()
		}
	})
	return a, b
}

// DifferenceOf returns what a decision ByDifference is about. It is zero if its texts do not differ.
func (f *WayFinder) DifferenceOf(d *Decision) difference.Core {
	a, b := f.read(d.A, d.B)
	switch {
	case slices.Equal(a, b):
		return difference.Core{}
	case d.Anywhere:
		return difference.CoreOf(a, b).WithoutPlace()
	}
	return difference.CoreOf(a, b)
}
