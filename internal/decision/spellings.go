package decision

import (
	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A spelling is a hash of a record just as it is written.
type spelling uint64

// anySpelling stands for all of a text's spellings that are not singled out.
const anySpelling spelling = 0

// spellings are the exceptions to "copies are one record". A spelling that a
// person has told apart from a copy of it, or chosen over one, is singled out,
// and is no copy of any other. All other spellings together remain one.
type spellings struct {
	source  *record.Source
	singled map[spelling]bool
	among   map[uint32]bool // the normal forms that have one, by their first record
}

// singleOut goes by the decisions alone, so that all parts of a job agree.
// firsts has the first record with the normal form of each decision's two texts.
func singleOut(source *record.Source, decisions []Decision, firsts []uint32) *spellings {
	s := &spellings{source, map[spelling]bool{}, map[uint32]bool{}}
	latest := map[[2]spelling]int{}
	for i := range decisions {
		d := &decisions[i]
		if d.IsWide() || firsts[2*i] == absent || firsts[2*i] != firsts[2*i+1] {
			continue
		}
		a, b := s.ofSide(d, KeepA), s.ofSide(d, KeepB)
		if a != b {
			latest[[2]spelling{min(a, b), max(a, b)}] = i
		}
	}
	j := judge.New(source, judge.Policy{})
	for _, i := range latest {
		d := &decisions[i]
		if !d.singlesOut(j) {
			continue
		}
		for _, side := range [...]Side{KeepA, KeepB} {
			if d.Judgement == Different || d.Keep == side {
				s.singled[s.ofSide(d, side)] = true
				s.among[firsts[2*i]] = true
			}
		}
	}
	return s
}

// singlesOut reports whether a decision on two texts of one normal form is about
// their spelling: without it, they could be taken for copies.
func (d *Decision) singlesOut(j *judge.Judge) bool {
	a, b := d.Record(KeepA), d.Record(KeepB)
	if !j.Covers(a, b) && !j.Covers(b, a) {
		return false
	}
	return d.Judgement == Different || d.Judgement == Same && d.Keep != "" && j.MarksAgree(a.Text, b.Text)
}

func ofText(text string) spelling { return spelling(xxhash.Sum64String(text) | 1) }

// withContent does not go by the order of the columns, nor by those that the run does not count.
func (s *spellings) withContent(r record.Record) spelling {
	sum := shingle.Mix(uint64(ofText(r.Text)))
	for name, value := range r.Content.All() {
		column, counts := s.source.Columns.Named(name)
		if counts {
			sum += shingle.Mix(column.Key ^ xxhash.Sum64String(value))
		}
	}
	return spelling(sum | 1)
}

func (s *spellings) ofSide(d *Decision, side Side) spelling {
	if d.SawContent() {
		return s.withContent(d.Record(side))
	}
	return ofText(d.Record(side).Text)
}

// of returns the spelling of a record if that is singled out, or else anySpelling.
func (s *spellings) of(r record.Record) spelling {
	for _, own := range [...]spelling{s.withContent(r), ofText(r.Text)} {
		if s.singled[own] {
			return own
		}
	}
	return anySpelling
}

// apart implements collapse.Apart.
func (s *spellings) apart(first, a, b uint32) bool {
	return s.among[first] && s.of(s.source.Record(a)) != s.of(s.source.Record(b))
}
