package decision

import (
	"iter"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// subjects finds the records that the sides of a decision are about. They are
// originals; what becomes of an original becomes of its copies too.
type subjects struct {
	*spellings
	judge *judge.Judge
	// several has the originals of each normal form that has more than one, by the first.
	several    map[uint32]*content.Index
	cellHashes []content.CellHash
	found      [2][]uint32

	// A ruling on the very records that the person saw outranks one on a stand-in.
	onStandIns, exact []Ruling
}

// newSubjects takes collapse.Sorted.Originals, and the first records of the decisions' texts.
func newSubjects(s *spellings, originals []join.Pair, firsts []uint32) *subjects {
	f := &subjects{spellings: s, judge: judge.New(s.source, judge.Policy{}), several: map[uint32]*content.Index{}}
	named := record.NewBitset(s.source.Len())
	for _, first := range firsts {
		if first != absent {
			named.Add(first)
		}
	}
	add := func(first, i uint32) {
		r := s.source.Record(i)
		f.several[first].Add(i, r.InPool, f.judge.AppendCellHashes(nil, r.Content))
	}
	for _, pair := range originals {
		first, other := pair.Records()
		if !named.Has(first) {
			continue
		}
		if f.several[first] == nil {
			f.several[first] = new(content.Index)
			add(first, first)
		}
		add(first, other)
	}
	return f
}

// addRulings notes what decision i says of records, given the first records
// with the normal forms of its texts.
func (f *subjects) addRulings(d *Decision, i int, firstA, firstB uint32) {
	if firstA == absent || firstB == absent {
		return
	}
	// Better to part too many records than to lose one that was meant.
	widely := d.Judgement != Same && firstA != firstB
	var exactA, exactB bool
	f.found[0], exactA = f.appendRecords(f.found[0][:0], d, KeepA, firstA, widely)
	f.found[1], exactB = f.appendRecords(f.found[1][:0], d, KeepB, firstB, widely)
	rulings := &f.onStandIns
	if exactA && exactB {
		rulings = &f.exact
	}
	for _, a := range f.found[0] {
		for _, b := range f.found[1] {
			if a == b {
				continue
			}
			aStays := d.Keep == KeepA || d.Keep == "" && a < b
			*rulings = append(*rulings, Ruling{a, b, int32(i), d.Judgement, aStays})
			*rulings = append(*rulings, Ruling{b, a, int32(i), d.Judgement, !aStays})
		}
	}
}

// addNew notes that decision i calls a record new, given the first with its normal form.
func (f *subjects) addNew(d *Decision, i int, first uint32) {
	if first == absent {
		return
	}
	f.found[0], _ = f.appendRecords(f.found[0][:0], d, KeepA, first, false)
	for _, own := range f.found[0] {
		f.exact = append(f.exact, Ruling{Record: own, Other: own, Decision: int32(i), Judgement: Different})
	}
}

// appendRecords appends the originals that one side of a decision is about. That
// is the one that equals it. Failing that, a keeper may say more than the person
// saw, and widely, any record with its normal form and its content will do.
func (f *subjects) appendRecords(
	records []uint32, d *Decision, side Side, first uint32, widely bool,
) (_ []uint32, exact bool) {
	seen := d.Record(side)
	var standIns []uint32
	for i := range f.covering(first, seen) {
		r := f.source.Record(i)
		spelledAlike := f.judge.MarksAgree(r.Text, seen.Text) && (!f.among[first] || f.of(r) == f.of(seen))
		switch {
		case spelledAlike && (!d.SawContent() || f.judge.Covers(seen, r)):
			records = append(records, i)
			// One who saw no content has parted the texts, but let only one record go.
			if d.SawContent() || d.Judgement == Same {
				return records, true
			}
		case widely, spelledAlike && d.Judgement == Same && d.Keep == side && standIns == nil:
			standIns = append(standIns, i)
		}
	}
	if len(records) == 0 {
		return append(records, standIns...), false
	}
	return records, true
}

// covering yields the originals of a normal form that have all the content of a record.
func (f *subjects) covering(first uint32, r record.Record) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		covers := func(i uint32) bool { return f.judge.Covers(f.source.Record(i), r) }
		if f.several[first] == nil {
			if covers(first) {
				yield(first)
			}
			return
		}
		f.cellHashes = f.judge.AppendCellHashes(f.cellHashes[:0], r.Content)
		for i := range f.several[first].Covering(f.cellHashes) {
			if covers(i) && !yield(i) {
				return
			}
		}
	}
}
