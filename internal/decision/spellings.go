package decision

import (
	"slices"

	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/record"
)

// spellings are the exceptions to "copies are one text". A spelling that a
// person has told apart from another, or chosen over it, is a text of its own.
// All other spellings together remain one.
type spellings struct {
	decisions []Decision
	singled   map[string]bool
	// parts has, by a text's first occurrence, the first record of each
	// spelling that is singled out, and of the rest under "".
	parts   map[uint32]map[string]uint32
	firstOf map[uint32]uint32 // the reverse
}

// partSpellings rewrites copies so that none is paired with another part of its
// text, and leaves the first of each part out. firsts has the first occurrence
// of the two texts of each decision.
func partSpellings(source *record.Source, copies []join.Pair, decisions []Decision, firsts []uint32) (*spellings, []join.Pair) {
	s := &spellings{decisions, map[string]bool{}, map[uint32]map[string]uint32{}, map[uint32]uint32{}}
	latest := map[[2]string]int{}
	for i, d := range decisions {
		if !d.ByDifference && firsts[2*i] != absent && firsts[2*i] == firsts[2*i+1] && d.A != d.B {
			latest[[2]string{min(d.A, d.B), max(d.A, d.B)}] = i
		}
	}
	for _, i := range latest {
		d, first := decisions[i], firsts[2*i]
		if d.Judgement == Different || d.Judgement == Same && d.Keep == KeepA {
			s.singled[d.A], s.firstOf[first] = true, first
		}
		if d.Judgement == Different || d.Judgement == Same && d.Keep == KeepB {
			s.singled[d.B], s.firstOf[first] = true, first
		}
	}
	if len(s.firstOf) == 0 {
		return s, copies
	}

	for first := range s.firstOf {
		s.parts[first] = map[string]uint32{s.partName(source.Text(int(first))): first}
	}
	kept := copies[:0]
	for _, pair := range copies {
		if first, repeat := pair.Records(); s.parts[first] != nil {
			name := s.partName(source.Text(int(repeat)))
			part, seen := s.parts[first][name]
			if !seen {
				s.parts[first][name], s.firstOf[repeat] = repeat, first
				continue
			}
			pair = join.NewPair(part, repeat)
		}
		kept = append(kept, pair)
	}
	slices.Sort(kept)
	return s, kept
}

func (s *spellings) partName(text string) string {
	if s.singled[text] {
		return text
	}
	return ""
}

// appendRulings appends what a decision says of records, given the first
// occurrences of its texts.
func (s *spellings) appendRulings(rulings []Ruling, i int, firstA, firstB uint32) []Ruling {
	d := &s.decisions[i]
	if firstA == absent || firstB == absent {
		return rulings
	}
	// Better to part too many spellings than to lose one that was meant.
	widely := d.Judgement != Same && firstA != firstB
	var bufA, bufB [1]uint32
	for _, a := range s.recordsOf(bufA[:0], d.A, firstA, widely) {
		for _, b := range s.recordsOf(bufB[:0], d.B, firstB, widely) {
			aStays := d.Keep == KeepA || d.Keep == "" && a < b
			if a != b {
				same, different := d.Judgement == Same, d.Judgement == Different
				rulings = append(rulings, Ruling{a, b, int32(i), same, different, aStays}, Ruling{b, a, int32(i), same, different, !aStays})
			}
		}
	}
	return rulings
}

// recordsOf appends the record that stands for a text: widely, every part of the
// text if none has its spelling.
func (s *spellings) recordsOf(records []uint32, text string, first uint32, widely bool) []uint32 {
	parts := s.parts[first]
	if parts == nil {
		return append(records, first)
	}
	if part, present := parts[s.partName(text)]; present {
		return append(records, part)
	}
	for _, part := range parts {
		if widely {
			records = append(records, part)
		}
	}
	return records
}
