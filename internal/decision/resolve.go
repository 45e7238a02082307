package decision

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
)

// absent stands for the record of a text that no record has.
const absent = ^uint32(0)

// Texts lists the two texts of each decision.
type Texts []Decision

// Len implements record.Texts.
func (t Texts) Len() int { return 2 * len(t) }

// Text implements record.Texts.
func (t Texts) Text(i int) string {
	if i%2 == 0 {
		return t[i/2].A
	}
	return t[i/2].B
}

// withDecided lists those after the records.
type withDecided struct {
	record.Texts
	records int
	decided Texts
}

func (w *withDecided) Len() int { return w.records + w.decided.Len() }

func (w *withDecided) Text(i int) string {
	if i < w.records {
		return w.Texts.Text(i)
	}
	return w.decided.Text(i - w.records)
}

// Resolve finds the copies in a run with decisions, and the records that those are
// about. Their texts join in as if they were further records, to find their normal forms.
// keys has the collapse.Key of each record, or is nil.
func Resolve(
	ctx context.Context, source *record.Source, keys []uint32, decisions []Decision,
) ([]join.Pair, Rulings, error) {
	records := source.Len()
	both := source.Of(&withDecided{source.Texts, records, decisions}, source.Pool, source.Threads())
	known := len(keys)
	keys = append(keys, make([]uint32, both.Len()-known)...)
	err := parallel.Ranges(ctx, both.Threads(), len(keys)-known, 1024, func(worker, from, to int) error {
		for i := known + from; i < known+to; i++ {
			text, err := both.Reader(worker).Fold(i)
			if err != nil {
				return fmt.Errorf("decision at index %d: %w", (i-records)/2, errors.Unwrap(err))
			}
			keys[i] = collapse.Key(text)
		}
		return nil
	})
	if err != nil {
		return nil, Rulings{}, err
	}
	all, err := collapse.Equal(ctx, both, keys, (*record.Reader).NormalForm)
	if err != nil {
		return nil, Rulings{}, err
	}

	equal, firsts := all[:0], slices.Repeat([]uint32{absent}, 2*len(decisions))
	for _, pair := range all {
		if first, repeat := pair.Records(); int(repeat) < records {
			equal = append(equal, pair)
		} else if int(first) < records {
			firsts[int(repeat)-records] = first
		}
	}
	passOverFormerRecords(decisions, firsts)
	spellings := singleOut(source, decisions, firsts)
	sorted, err := collapse.Sort(ctx, source, equal, spellings.apart)
	if err != nil {
		return nil, Rulings{}, err
	}
	subjects := newSubjects(spellings, sorted.Originals, firsts)

	r := Rulings{PartSpellings: len(spellings.among) > 0, Wide: NewWide(source, decisions)}
	subjects.exact = make([]Ruling, 0, 2*len(decisions))
	for i := range decisions {
		d := &decisions[i]
		if !d.IsWide() {
			subjects.addRulings(d, i, firsts[2*i], firsts[2*i+1])
		}
		if d.OnRecord {
			subjects.addNew(d, i, firsts[2*i])
		}
	}
	r.index(slices.Insert(subjects.exact, 0, subjects.onStandIns...), records)
	return sorted.Copies, r, nil
}

// passOverFormerRecords makes the decisions OnRecord that are not in force name no
// record. Taking one back then brings back what was said of its pair before.
func passOverFormerRecords(decisions []Decision, firsts []uint32) {
	met := map[record.Record]bool{}
	for i := len(decisions) - 1; i >= 0; i-- {
		d := &decisions[i]
		if !d.OnRecord {
			continue
		}
		if d.Judgement == Open || met[d.Record(KeepA)] {
			firsts[2*i], firsts[2*i+1] = absent, absent
		}
		met[d.Record(KeepA)] = true
	}
}
