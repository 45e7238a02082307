package decision

import (
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/base/radix"
	"github.com/neardup/neardup/internal/text/record"
)

// Ruling is a decision as it applies to one record, seen from that record.
type Ruling struct {
	Record, Other uint32
	Decision      int32 // its index
	// Judgement is Open for a decision that is taken back, and "" if there never was one.
	Judgement Judgement
	// Stays is for two records that are the same: this one stays, rather than the other.
	Stays bool
}

// Settles reports whether a person has judged the pair.
func (r Ruling) Settles() bool { return r.Judgement == Same || r.Judgement == Different }

// Keeps reports whether a person has kept the record: called it different from the other, or dropped that for it.
func (r Ruling) Keeps() bool { return r.Judgement == Different || r.Judgement == Same && r.Stays }

// Rulings is the decisions in force in a run. The zero value has none.
type Rulings struct {
	// All is ordered by Record, then Other. Each pair is there from both sides. A record
	// that is new has a ruling whose Other is itself.
	All []Ruling
	// PartSpellings is set if some records are originals only because a decision
	// singles out a spelling. Others may then be the same as they are.
	PartSpellings bool
	// Wide is nil if there are no such decisions.
	Wide *Wide

	named  *record.Subset
	starts []int32 // in All, by slot of named
}

// Within returns the rulings as a run on fewer records sees them. pairs has those
// that it needs, in its own numbers. An Other that it lacks has a number past its records.
func (r Rulings) Within(records int, pairs []Ruling) Rulings {
	r.index(pairs, records)
	return r
}

// index keeps the latest of the rulings on each pair.
func (r *Rulings) index(rulings []Ruling, records int) {
	order, spare := make([]uint64, len(rulings)), make([]uint64, len(rulings))
	var highest uint32
	for i := range order {
		order[i] = uint64(rulings[i].Other)<<32 | uint64(i)
		highest = max(highest, rulings[i].Other)
	}
	order, spare = radix.Sort(order, spare, 32, 32+bits.Len32(highest))
	for i, entry := range order {
		order[i] = uint64(rulings[uint32(entry)].Record)<<32 | uint64(uint32(entry))
	}
	order, _ = radix.Sort(order, spare, 32, 32+bits.Len(uint(records)))

	named := record.NewBitset(records)
	r.All, r.starts = make([]Ruling, 0, len(rulings)), make([]int32, 0, len(rulings)+1)
	for i, entry := range order {
		ruling := rulings[uint32(entry)]
		superseded := i+1 < len(order) && order[i+1]>>32 == entry>>32 &&
			rulings[uint32(order[i+1])].Other == ruling.Other
		if superseded {
			continue
		}
		if !named.Has(ruling.Record) {
			named.Add(ruling.Record)
			r.starts = append(r.starts, int32(len(r.All)))
		}
		r.All = append(r.All, ruling)
	}
	r.named, r.starts = named.Subset(), append(r.starts, int32(len(r.All)))
}

// Of returns the rulings on a record.
func (r *Rulings) Of(i uint32) []Ruling {
	if r.named == nil || !r.named.Has(i) {
		return nil
	}
	slot := r.named.Slot(i)
	return r.All[r.starts[slot]:r.starts[slot+1]]
}

// OnPair returns the ruling on a pair. If there is none, it settles nothing.
func (r *Rulings) OnPair(a, b uint32) Ruling { return Among(r.Of(a), b) }

// Among is OnPair, given the rulings on the first record.
func Among(rulings []Ruling, b uint32) Ruling {
	at, found := slices.BinarySearchFunc(rulings, b, func(r Ruling, b uint32) int { return int(r.Other) - int(b) })
	if found {
		return rulings[at]
	}
	return Ruling{}
}

// IsNew reports whether a person has said that a record is neither to be dropped nor held.
func (r *Rulings) IsNew(i uint32) bool { return r.OnPair(i, i).Judgement == Different }

// Keep reports whether any ruling Keeps a record.
func (r *Rulings) Keep(i uint32) bool {
	return slices.ContainsFunc(r.Of(i), Ruling.Keeps)
}

// BothDifferFromAThird reports whether a person has called two records different from the same one.
func (r *Rulings) BothDifferFromAThird(a, b uint32) bool {
	if len(r.Of(a)) > len(r.Of(b)) {
		a, b = b, a
	}
	return slices.ContainsFunc(r.Of(a), func(third Ruling) bool {
		return third.Judgement == Different && r.OnPair(b, third.Other).Judgement == Different
	})
}
