package decision

import (
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/base/radix"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// Ruling is a decision as it applies to one record, seen from that record.
type Ruling struct {
	Record, Other uint32
	Decision      int32 // its index
	// Judgement is Open for a decision that is taken back, and "" if there never was one.
	Judgement Judgement
	// These are for two records that are the same.
	Stays  bool // this one stays, rather than the other
	Chosen bool // and the person said so
}

// Settles reports whether a person has judged the pair.
func (r Ruling) Settles() bool { return r.Judgement == Same || r.Judgement == Different }

// InForce returns the judgement of a match, or Open. One on the very pair outranks
// one on the way in which its texts differ.
func InForce(onPair Ruling, onDifference Judgement) (_ Judgement, byDifference bool) {
	if onPair.Settles() {
		return onPair.Judgement, false
	}
	return onDifference, onDifference != Open
}

// Rulings is the decisions in force in a run. The zero value has none.
type Rulings struct {
	// All is ordered by Record, then Other. Each pair is there from both sides.
	All []Ruling
	// PartSpellings is set if some records are originals only because a decision
	// singles out a spelling. Others may then be the same as they are.
	PartSpellings bool

	decisions   []Decision
	named       *record.Subset
	starts      []int32                 // in All, by slot of named
	differences map[difference.Core]int // the latest decision on each
	edits       map[rune][]edit         // of those that say Same, by the first character that they replace
}

// edit turns one side of a difference into the other.
type edit struct{ from, to normalize.Text }

// noteDifference makes decision i, on the texts a and b, the latest on their difference.
func (r *Rulings) noteDifference(i int, a, b normalize.Text) {
	core := difference.CoreOf(a, b)
	earlier, known := r.differences[core]
	r.differences[core] = i
	if r.decisions[i].Judgement != Same || known && r.decisions[earlier].Judgement == Same || core.Greater == "" {
		return
	}
	to, from := difference.Remainders(a, b)
	r.edits[from[0].Rune()] = append(r.edits[from[0].Rune()], edit{slices.Clone(from), slices.Clone(to)})
}

// EachEdited calls do with texts that differ from this one in a way that was
// judged Same. Of two texts that do, it leads from at least one to the other.
func (r *Rulings) EachEdited(text normalize.Text, do func(edited normalize.Text)) {
	for at, c := range text {
		for _, e := range r.edits[c.Rune()] {
			if end := at + len(e.from); end <= len(text) && slices.Equal(text[at:end], e.from) {
				do(slices.Concat(text[:at], e.to, text[end:]))
			}
		}
	}
}

// Within returns the rulings as a run on fewer records sees them. pairs has those
// that it needs, in its own numbers.
func (r Rulings) Within(records int, pairs []Ruling) Rulings {
	r.index(pairs, records)
	return r
}

// index keeps the latest of the rulings on each pair.
func (r *Rulings) index(rulings []Ruling, records int) {
	order, spare := make([]uint64, len(rulings)), make([]uint64, len(rulings))
	for i := range order {
		order[i] = uint64(rulings[i].Other)<<32 | uint64(i)
	}
	order, spare = radix.Sort(order, spare, 32, 32+bits.Len(uint(records)))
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
func (r *Rulings) OnPair(a, b uint32) Ruling {
	rulings := r.Of(a)
	at, found := slices.BinarySearchFunc(rulings, b, func(r Ruling, b uint32) int { return int(r.Other) - int(b) })
	if found {
		return rulings[at]
	}
	return Ruling{}
}

// CoverDifferences reports whether OnDifference can be anything but Open.
func (r *Rulings) CoverDifferences() bool { return len(r.differences) > 0 }

// OnDifference returns the judgement of the way in which two texts differ, or Open.
func (r *Rulings) OnDifference(a, b normalize.Text) Judgement {
	if i, found := r.differences[difference.CoreOf(a, b)]; found && !slices.Equal(a, b) {
		return r.decisions[i].Judgement
	}
	return Open
}
