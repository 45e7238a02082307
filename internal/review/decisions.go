package review

import (
	"context"
	"os"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/journal"
	"github.com/neardup/neardup/internal/ledger"
)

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
	read, err := ledger.Read(ctx, b.Decisions, b.reading, b.Threads)
	if err != nil {
		return err
	}
	b.ledger, b.stale = read, false
	b.adoptTextDecisions()
	for _, g := range b.groups {
		b.settle(g)
	}
	return nil
}

// record puts rulings on the disk, and only then on the board. It returns how
// many members they changed.
func (b *Board) record(rulings []ledger.Ruling) (changed int, err error) {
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
		b.ledger.Enter(r)
		if r.ByDifference {
			for _, m := range b.changeOf[r.Subject.Change].members {
				touched[m.group] = true
			}
			continue
		}
		for _, f := range b.forms[r.Subject.Forms[0]] {
			for _, g := range f.groups {
				touched[g] = true
			}
		}
	}
	for g := range touched {
		changed += b.settle(g)
	}
	return changed, nil
}
