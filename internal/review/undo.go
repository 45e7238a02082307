package review

import (
	"context"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/report/forecast"
)

// A step is an action, with what it takes to undo it.
type step struct {
	tab           string
	place         place
	made, inverse []decision.Decision
	isOver        bool // it has been undone, or cannot be any more
}

// takeStep saves a trial's decisions, so that the tab that asked for them can undo them.
func (b *Board) takeStep(tab string, at place, t *forecast.Trial) error {
	for k := range t.Pending {
		if t.Pending[k].Inferred && !t.Pending[k].IsWide() {
			t.Pending[k].Batch = int32(len(b.Decisions) + 1)
		}
	}
	s := step{tab: tab, place: at, made: t.Pending, inverse: b.Inverse(t)}
	if err := b.save(t); err != nil {
		return err
	}
	b.history = append(b.history, s)
	return nil
}

// lastStepOf returns an index into the history, or -1.
func (b *Board) lastStepOf(tab string) int {
	last := len(b.history) - 1
	for last >= 0 && (b.history[last].tab != tab || b.history[last].isOver) {
		last--
	}
	return last
}

type undoRequest struct {
	Edition string `json:"edition"`
	Tab     string `json:"tab"`
	Step    int    `json:"step"` // as progress has named it
}

func (b *Board) undo(ctx context.Context, r undoRequest) (outcome, error) {
	last := b.lastStepOf(r.Tab)
	if r.Edition != b.edition || last < 0 || r.Step != last+1 {
		return outcome{}, errChanged
	}
	s := &b.history[last]
	if !b.stillStand(s.made) {
		s.isOver = true
		return outcome{}, errDecidedSince
	}
	t, err := b.Try(ctx, s.inverse, len(b.readers))
	if err != nil {
		return outcome{}, err
	}
	result := outcome{Reach: b.reachOf(t, nil), Place: &s.place}
	err = b.save(t)
	s.isOver = err == nil
	return result, err
}

// stillStand reports whether nobody has said anything else on what some decisions are about.
func (b *Board) stillStand(decisions []decision.Decision) bool {
	for i := range decisions {
		d, standing := &decisions[i], decision.Decision{Judgement: decision.Open}
		if index, found := b.Standing(d); found {
			standing = b.Decisions[index]
		}
		keeper, _ := d.Sides()
		standingKeeper, _ := standing.Sides()
		if standing.Judgement != d.Judgement || d.Keep != "" && keeper != standingKeeper {
			return false
		}
	}
	return true
}
