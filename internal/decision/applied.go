package decision

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/text/record"
)

// Applied is what a run would make of some decisions, for those who show or take
// decisions outside a run. It comes from Resolve, so the two cannot disagree.
type Applied struct {
	rulings   Rulings
	originals []uint32
}

// Apply finds which of the records each decision is about. What it says of a record
// depends only on the records and decisions that have the normal form of its text.
//
// The records may be few of a run's, so those that the decisions name are taken to
// be there too. Otherwise another might stand in for one here, and not in the run.
func Apply(
	ctx context.Context, reading *record.Source, threads int, records record.List, decisions []Decision,
) (*Applied, error) {
	records = slices.Clip(records)
	for _, d := range decisions {
		records = append(records, d.Record(KeepA), d.Record(KeepB))
	}
	copies, rulings, err := Resolve(ctx, records.ReadAs(reading, threads), nil, decisions)
	a := &Applied{rulings, make([]uint32, records.Len())}
	for i := range a.originals {
		a.originals[i] = uint32(i)
	}
	for _, pair := range copies {
		original, repeat := pair.Records()
		a.originals[repeat] = original
	}
	return a, err
}

// Original returns the record that one is a copy of, or else that record itself.
func (a *Applied) Original(i int) int { return int(a.originals[i]) }

// OnPair returns the ruling on two records, as seen from the first.
func (a *Applied) OnPair(i, other int) Ruling {
	return a.rulings.OnPair(a.originals[i], a.originals[other])
}
