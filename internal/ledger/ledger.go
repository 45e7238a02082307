// Package ledger tells which decision stands on a pair of texts, as the engine
// will see it: a decision covers every spelling of its texts.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/journal"
	"github.com/neardup/neardup/internal/record"
)

// Spelling is a record as it is written.
type Spelling struct {
	Raw     string
	Content content.Cells
}

// Text is a spelling, and the form that normalising leaves of it.
type Text struct {
	Spelling
	Form string
}

// Subject is what a decision is about: two forms, or a change.
type Subject struct {
	Forms     [2]string
	spellings [2]Spelling // if the forms are one
	Change    difference.Core
}

// Ruling is a decision with its texts normalised.
type Ruling struct {
	decision.Decision
	Subject Subject
	Texts   [2]Text // of a pair, in the subject's order
	Kept    Text    // if the decision names a keeper
	Serial  int     // its place in the ledger, from 1

	singlesOut bool
}

// between starts a ruling on two texts, in either order.
func between(a, b Text) Ruling {
	if cmp.Or(cmp.Compare(a.Form, b.Form), cmp.Compare(a.Raw, b.Raw), cmp.Compare(a.Content, b.Content)) > 0 {
		a, b = b, a
	}
	r := Ruling{Subject: Subject{Forms: [2]string{a.Form, b.Form}}, Texts: [2]Text{a, b}}
	if a.Form == b.Form {
		r.Subject.spellings = [2]Spelling{a.Spelling, b.Spelling}
	}
	return r
}

// Ledger mirrors a decisions file.
type Ledger struct {
	rulings map[Subject][]Ruling // in the order of the file
	// singled counts the standing decisions that tell a spelling from another of
	// its form, or choose between them. As in the engine, such a spelling is then
	// judged on its own, and the form's other spellings together.
	singled    map[Spelling]int
	normalizer *Normalizer
	serial     int // of the latest ruling
}

// New returns an empty ledger with room for n rulings.
func New(reading *record.Source, n int) *Ledger {
	return &Ledger{rulings: make(map[Subject][]Ruling, n), singled: map[Spelling]int{}, normalizer: NewNormalizer(reading)}
}

// Read loads a decisions file. A missing one has no decisions.
func Read(ctx context.Context, path string, reading *record.Source, threads int) (*Ledger, error) {
	file, err := journal.Read(ctx, path, threads)
	if errors.Is(err, fs.ErrNotExist) {
		return New(reading, 0), nil
	} else if err != nil {
		return nil, err
	}
	rulings := make([]Ruling, len(file.Decisions))
	if err := Each(ctx, reading, threads, len(rulings), func(n *Normalizer, i int) { rulings[i] = n.Rule(file.Decisions[i]) }); err != nil {
		return nil, err
	}
	l := New(reading, len(rulings))
	for _, r := range rulings {
		l.Enter(r)
	}
	return l, nil
}

// Enter adds a ruling after all others.
func (l *Ledger) Enter(r Ruling) {
	single := func(r Ruling, by int) {
		if r.singlesOut {
			l.singled[r.Texts[0].Spelling] += by
			l.singled[r.Texts[1].Spelling] += by
		}
	}
	if spellings := r.Subject.spellings; spellings[0] != spellings[1] {
		single(l.Before(r), -1)
		single(r, 1)
	}
	l.serial++
	r.Serial = l.serial
	l.rulings[r.Subject] = append(l.rulings[r.Subject], r)
}

// Before returns the ruling that r would replace, or the zero one if there never was any.
func (l *Ledger) Before(r Ruling) Ruling {
	for _, earlier := range slices.Backward(l.rulings[r.Subject]) {
		if l.JudgedAlike(earlier.Texts[0], r.Texts[0]) && l.JudgedAlike(earlier.Texts[1], r.Texts[1]) {
			return earlier
		}
	}
	return Ruling{}
}

// OnPair returns the ruling that stands on two texts.
func (l *Ledger) OnPair(a, b Text) Ruling { return l.Before(between(a, b)) }

// OnChange returns the ruling that stands on a way of differing.
func (l *Ledger) OnChange(c difference.Core) Ruling {
	return l.Before(Ruling{Subject: Subject{Change: c}})
}

// History returns all rulings on a subject, the earliest first.
func (l *Ledger) History(s Subject) []Ruling { return l.rulings[s] }

// JudgedAlike reports whether a decision on one text covers the other.
func (l *Ledger) JudgedAlike(a, b Text) bool {
	if a.Spelling == b.Spelling {
		return true
	}
	return a.Form == b.Form && l.singled[a.Spelling] == 0 && l.singled[b.Spelling] == 0 && l.normalizer.AreCopies(a.Spelling, b.Spelling)
}
