package review

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/journal"
)

// ledger mirrors the decisions file, as far as that concerns the report.
type ledger struct {
	rulings map[subject][]ruling // in the order of the file
	// singled counts the standing decisions that tell a spelling from another of
	// its form, or choose between them. As in the engine, such a spelling is then
	// judged on its own, and the form's other spellings together.
	singled map[string]int
	serial  int         // of the latest ruling
	seen    fs.FileInfo // the file as last read or written; nil if there was none
	stale   bool        // a failure left the file's contents in doubt
}

// subject is what a decision is about: two forms, or a change.
type subject struct {
	forms     [2]*form
	spellings [2]string // if the forms are one
	change    *change
}

// between returns the subject of a decision on two texts, in either order, and
// the texts in the subject's order.
func between(a, b *text) (subject, [2]*text) {
	if a.form.normal > b.form.normal || a.form == b.form && a.raw > b.raw {
		a, b = b, a
	}
	s := subject{forms: [2]*form{a.form, b.form}}
	if a.form == b.form {
		s.spellings = [2]string{a.raw, b.raw}
	}
	return s, [2]*text{a, b}
}

// ruling is a decision, tied to the report.
type ruling struct {
	decision.Decision
	subject subject  // zero if the report does not have it
	texts   [2]*text // of a pair, in the subject's order
	kept    *text    // if the decision names a keeper
	serial  int
}

func (b *Board) rule(n *normalizer, d decision.Decision) ruling {
	r := ruling{Decision: d}
	if d.ByDifference {
		r.subject.change = b.changeOf[difference.CoreOf(n.pair(d.A, d.B))]
		return r
	}
	find := func(raw string) *text {
		if t := b.texts[raw]; t != nil {
			return t
		}
		return &text{raw, b.forms[n.form(raw)]}
	}
	x, y := find(d.A), find(d.B)
	if x.form == nil || y.form == nil || d.A == d.B {
		return r
	}
	r.subject, r.texts = between(x, y)
	switch {
	case d.Judgement == decision.Same && d.Keep == decision.KeepA:
		r.kept = x
	case d.Judgement == decision.Same && d.Keep == decision.KeepB:
		r.kept = y
	}
	return r
}

func (l *ledger) enter(r ruling) {
	if r.subject == (subject{}) {
		return
	}
	single := func(r ruling, by int) {
		if r.Judgement == decision.Different || r.kept != nil {
			l.singled[r.A] += by
			l.singled[r.B] += by
		}
	}
	if r.subject.spellings != [2]string{} {
		single(l.latest(r.subject, r.texts), -1)
		single(r, 1)
	}
	l.serial++
	r.serial = l.serial
	l.rulings[r.subject] = append(l.rulings[r.subject], r)
}

// latest returns the ruling that stands, or the zero one if there never was any.
func (l *ledger) latest(s subject, texts [2]*text) ruling {
	for _, r := range slices.Backward(l.rulings[s]) {
		if s.change != nil || l.judgedAlike(r.texts[0], texts[0]) && l.judgedAlike(r.texts[1], texts[1]) {
			return r
		}
	}
	return ruling{}
}

func (l *ledger) judgedAlike(a, b *text) bool {
	return a.raw == b.raw || a.form == b.form && l.singled[a.raw] == 0 && l.singled[b.raw] == 0
}

// refresh catches up with whoever else wrote to the file: an import, a second
// review, or a person with an editor.
func (b *Board) refresh(ctx context.Context) error {
	now, _ := os.Stat(b.Decisions)
	unchanged := now == nil && b.seen == nil ||
		now != nil && b.seen != nil && now.Size() == b.seen.Size() && now.ModTime().Equal(b.seen.ModTime())
	if unchanged && !b.stale {
		return nil
	}
	return b.reread(ctx)
}

func (b *Board) reread(ctx context.Context) error {
	b.stale = true
	b.seen, _ = os.Stat(b.Decisions)
	file, err := journal.Read(ctx, b.Decisions, b.Threads)
	if errors.Is(err, fs.ErrNotExist) {
		file = new(journal.Journal)
	} else if err != nil {
		return err
	}
	rulings := make([]ruling, len(file.Decisions))
	if err := b.eachNormalizing(ctx, len(rulings), func(n *normalizer, i int) { rulings[i] = b.rule(n, file.Decisions[i]) }); err != nil {
		return err
	}
	b.rulings, b.singled, b.stale = make(map[subject][]ruling, len(rulings)), map[string]int{}, false
	for _, r := range rulings {
		b.enter(r)
	}
	for _, g := range b.groups {
		b.settle(g)
	}
	return nil
}

// record puts rulings on the disk, and only then on the board. It returns how
// many members they changed.
func (b *Board) record(rulings []ruling) (changed int, err error) {
	decisions := make([]decision.Decision, len(rulings))
	for i, r := range rulings {
		decisions[i] = r.Decision
	}
	if err := journal.Append(b.Decisions, decisions...); err != nil {
		b.stale = true
		return 0, err
	}
	b.seen, _ = os.Stat(b.Decisions)

	touched := map[*group]bool{}
	for _, r := range rulings {
		b.enter(r)
		if c := r.subject.change; c != nil {
			for _, m := range c.members {
				touched[m.group] = true
			}
			continue
		}
		for _, g := range r.subject.forms[0].groups {
			touched[g] = true
		}
	}
	for g := range touched {
		changed += b.settle(g)
	}
	return changed, nil
}
