package decision

import (
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/record"
)

// Wide is the decisions in force on differences and on kinds.
type Wide struct {
	columns *content.Columns
	latest  map[wideSubject]wideRuling
	parting verdict.Aspects
	hasRule bool

	// Same has the words of the edits that are judged Same, and Settled those of all that are judged.
	Same, Settled Words
	// These tell whether any column has the judgement.
	HasSameColumn, HasDifferentColumn bool
}

// A wideSubject has one of its fields set.
type wideSubject struct {
	difference difference.Core
	kind       Kind
	column     uint64 // its key, since a column goes by several names
}

type wideRuling struct {
	judgement Judgement
	decision  int
}

// NewWide returns nil if none of the decisions is wide and in force.
func NewWide(reading *record.Source, decisions []Decision) *Wide {
	w := &Wide{columns: reading.Columns, latest: map[wideSubject]wideRuling{}}
	finder := NewWayFinder(reading, judge.Policy{})
	for i := range decisions {
		d := &decisions[i]
		if !d.IsWide() {
			continue
		}
		subject := w.subjectOfDecision(finder, d)
		if d.Judgement == Open || subject == (wideSubject{}) {
			delete(w.latest, subject)
		} else {
			w.latest[subject] = wideRuling{d.Judgement, i}
		}
	}
	if len(w.latest) == 0 {
		return nil
	}
	for subject, ruling := range w.latest {
		w.summarize(subject, ruling.judgement)
	}
	return w
}

func (w *Wide) subjectOfDecision(finder *WayFinder, d *Decision) wideSubject {
	if d.ByDifference {
		return wideSubject{difference: finder.DifferenceOf(d)}
	}
	return w.subjectOf(d.Kind)
}

// InForceOn returns the index of the decision in force on what a wide decision is about.
func (w *Wide) InForceOn(finder *WayFinder, d *Decision) (i int, found bool) {
	if w == nil {
		return 0, false
	}
	ruling, found := w.latest[w.subjectOfDecision(finder, d)]
	return ruling.decision, found
}

func (w *Wide) subjectOf(k Kind) wideSubject {
	if name, isColumn := k.Column(); isColumn {
		column, counts := w.columns.Named(name)
		if counts {
			return wideSubject{column: column.Key}
		}
	}
	return wideSubject{kind: k}
}

// summarize notes what the search for the matches of a decision needs to know.
func (w *Wide) summarize(subject wideSubject, j Judgement) {
	rule, isRule := subject.kind.Rule()
	switch {
	case subject.column != 0:
		w.HasSameColumn = w.HasSameColumn || j == Same
		w.HasDifferentColumn = w.HasDifferentColumn || j == Different
	case isRule:
		w.hasRule = true
		w.addWords(j, rule)
	case subject.kind == "":
		w.addWords(j, subject.difference.Lesser)
		w.addWords(j, subject.difference.Greater)
	}
	for _, c := range conflictKinds {
		if c.kind == subject.kind {
			w.parting |= c.aspect
		}
	}
}

func (w *Wide) addWords(j Judgement, normalForm string) {
	w.Settled.add(normalForm)
	if j == Same {
		w.Same.add(normalForm)
	}
}

func (w *Wide) on(subject wideSubject) Judgement {
	if w == nil || w.latest[subject].judgement == "" {
		return Open
	}
	return w.latest[subject].judgement
}

// OnKind returns the judgement of a kind, or Open. Like the other questions, it may be put to a nil Wide.
func (w *Wide) OnKind(k Kind) Judgement {
	if w == nil {
		return Open
	}
	return w.on(w.subjectOf(k))
}

// OnColumn is OnKind for the kind of a column.
func (w *Wide) OnColumn(c content.Column) Judgement { return w.on(wideSubject{column: c.Key}) }

// OnDifference returns the judgement of just this difference, with or without its place, or Open.
func (w *Wide) OnDifference(c difference.Core) Judgement { return w.on(wideSubject{difference: c}) }

// OnEdit returns the narrowest judgement that covers an edit, or Open.
func (w *Wide) OnEdit(e *Edit) Judgement {
	judgement := w.OnDifference(e.Core)
	if judgement == Open {
		judgement = w.OnDifference(e.WithoutPlace())
	}
	if judgement == Open {
		judgement = onAll(e.Rules, func(k *Kind) Judgement { return w.OnKind(*k) })
	}
	return judgement
}

// onAll is Open unless there are parts, and each is settled. It is Same only if each is.
func onAll[Part any](parts []Part, judgementOf func(*Part) Judgement) Judgement {
	all := Open
	for i := range parts {
		judgement := judgementOf(&parts[i])
		if judgement == Open {
			return Open
		}
		if all != Different {
			all = judgement
		}
	}
	return all
}

// Effect is what the wide decisions do to one match.
type Effect struct {
	Drops bool // the record is the same as its keeper
	Parts bool // it is not held because of this match
	Keeps bool // a person has kept it, so that no other wide decision drops it
}

// Effect judges a match, in a run that drops the given verdict.
func (w *Wide) Effect(ways *Ways, drop verdict.Verdict) (e Effect) {
	if w == nil {
		return e
	}
	ofTexts := Open
	if ways.Whole.Exists() {
		ofTexts = w.OnEdit(&ways.Whole)
	}
	// A mix of edits, or a kind, says too little of one record to outrank a difference that is the same.
	isJudgedWhole := ofTexts != Open
	if !isJudgedWhole {
		ofTexts = onAll(ways.Parts, w.OnEdit)
	}
	losesContent := false
	for _, name := range ways.Columns {
		column, _ := w.columns.Named(name)
		losesContent = losesContent || w.OnColumn(column) != Same
		e.Parts = e.Parts || w.OnColumn(column) == Different
	}
	for _, kind := range ways.Conflicts {
		e.Parts = e.Parts || w.OnKind(kind) == Different
	}
	e.Parts = e.Parts || ofTexts == Different
	e.Keeps = ofTexts == Different && isJudgedWhole && !losesContent
	onlyContentDiffers := len(ways.Columns) > 0 && ways.OfTexts >= drop
	e.Drops = (ofTexts == Same || onlyContentDiffers) && !losesContent && !e.Parts
	return e
}

// MayDrop reports whether Effect can drop a record.
func (w *Wide) MayDrop() bool { return w != nil && (w.Same != nil || w.HasSameColumn) }

// HasEdits reports whether any edit is settled.
func (w *Wide) HasEdits() bool { return w != nil && w.Settled != nil }

// PartingAspects is the aspects of a conflict that are judged Different.
func (w *Wide) PartingAspects() verdict.Aspects {
	if w == nil {
		return 0
	}
	return w.parting
}
