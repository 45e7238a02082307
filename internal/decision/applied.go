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

// Subject is what a decision is about, just as it is written. Those with one Subject replace each other.
type Subject struct {
	records                                       [2]record.Record
	kind                                          Kind
	withContent, onRecord, isDifference, anywhere bool
}

// Subject returns that of the decision.
func (d *Decision) Subject() Subject {
	if d.OnRecord {
		return Subject{records: [2]record.Record{d.Record(KeepA)}, onRecord: true}
	}
	return Subject{
		records:      d.Pair(),
		kind:         d.Kind,
		withContent:  d.SawContent(),
		isDifference: d.ByDifference,
		anywhere:     d.Anywhere,
	}
}

// InForce lists, in order, the decisions that no later one takes back or replaces.
func InForce(ctx context.Context, reading *record.Source, threads int, decisions []Decision) ([]int, error) {
	applied, err := Apply(ctx, reading, threads, nil, decisions)
	if err != nil {
		return nil, err
	}
	var inForce []int
	if wide := applied.rulings.Wide; wide != nil {
		for _, ruling := range wide.latest {
			inForce = append(inForce, ruling.decision)
		}
	}
	met := map[Subject]bool{}
	for i := len(decisions) - 1; i >= 0; i-- {
		d := &decisions[i]
		if d.IsWide() || met[d.Subject()] {
			continue
		}
		met[d.Subject()] = true
		// A later decision may be on another spelling of the pair.
		isReplaced := !d.OnRecord && int(applied.OnPair(2*i, 2*i+1).Decision) > i
		if d.Judgement != Open && !isReplaced {
			inForce = append(inForce, i)
		}
	}
	slices.Sort(inForce)
	return inForce, nil
}
