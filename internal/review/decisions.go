package review

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/text/difference"
)

// entry is a decision, with what it is about on the board: two normal forms, or a change.
type entry struct {
	decision.Decision
	forms  [2]*normalForm
	change *change
	serial int // its place among the decisions
}

func bySerial(x, y *entry) int { return cmp.Compare(x.serial, y.serial) }

func decisionsOf(entries []*entry) []decision.Decision {
	decisions := make([]decision.Decision, len(entries))
	for i, e := range entries {
		decisions[i] = e.Decision
	}
	return decisions
}

// locate finds what decisions are about, and leaves out those about nothing on the board.
func (b *Board) locate(ctx context.Context, decisions []decision.Decision) ([]*entry, error) {
	entries := make([]*entry, len(decisions))
	err := b.each(ctx, len(decisions), func(r *pairReader, i int) {
		e := &entry{Decision: decisions[i]}
		first, second := r.read(e.A, e.B)
		if e.ByDifference {
			e.change = b.changeOf[difference.CoreOf(first, second)]
		} else {
			e.forms = [2]*normalForm{b.normalForms[first.String()], b.normalForms[second.String()]}
		}
		if e.change != nil || e.forms[0] != nil && e.forms[1] != nil {
			entries[i] = e
		}
	})
	return slices.DeleteFunc(entries, func(e *entry) bool { return e == nil }), err
}

// enter notes decisions that are in the file.
func (b *Board) enter(entries []*entry) {
	for _, e := range entries {
		b.serial++
		e.serial = b.serial
		if e.change != nil {
			e.change.judgement = e.Judgement
			continue
		}
		e.forms[0].entries = append(e.forms[0].entries, e)
		if e.forms[1] != e.forms[0] {
			e.forms[1].entries = append(e.forms[1].entries, e)
		}
	}
}

// groupsOf returns the groups that some decisions may bear on.
func groupsOf(entries []*entry) []*group {
	groups := map[*group]bool{}
	for _, e := range entries {
		if e.change != nil {
			for _, m := range e.change.members {
				groups[m.group] = true
			}
			continue
		}
		for _, g := range e.forms[0].groups {
			groups[g] = true
		}
	}
	return slices.Collect(maps.Keys(groups))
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
	decisions, err := journal.ReadIfAny(ctx, b.Decisions, b.Threads)
	if err != nil {
		return err
	}
	entries, err := b.locate(ctx, decisions)
	if err != nil {
		return err
	}
	for _, form := range b.normalForms {
		form.entries = nil
	}
	for _, c := range b.changes {
		c.judgement = decision.Open
	}
	b.enter(entries)
	o, err := b.foresee(ctx, b.groups, nil)
	if err != nil {
		return err
	}
	b.show(o)
	b.stale = false
	return nil
}

// propose returns the outlook for new decisions.
func (b *Board) propose(decisions []decision.Decision) (*outlook, error) {
	ctx := context.Background() // a key is carried out even if its page has gone
	pending, err := b.locate(ctx, decisions)
	if err != nil {
		return nil, err
	}
	return b.foresee(ctx, groupsOf(pending), pending)
}

// save puts the pending decisions on the disk, and only then on the board.
func (b *Board) save(at place, o *outlook) (outcome, error) {
	if err := journal.Append(b.Decisions, decisionsOf(o.pending)...); err != nil {
		b.stale = true
		return outcome{place: at}, err
	}
	b.seen, _ = os.Stat(b.Decisions)
	b.enter(o.pending)
	return outcome{place: at, Saved: true, Changed: b.show(o)}, nil
}
