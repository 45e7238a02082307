// Package group decides which records are dropped and which are held.
//
// It walks the records in order and compares each only with the leaders so far:
// the earlier records that were not themselves attached to another. So nothing
// is dropped through a chain, and a family of look-alikes costs one comparison
// a member. The first walk settles what is dropped; the second, among the
// survivors, what is held.
package group

import (
	"context"

	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/prefix"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/verdict"
)

// Matches is all that is known of which records match.
type Matches struct {
	Copies []join.Pair     // each with its first occurrence
	Edges  [][]record.Edge // between first occurrences, ordered by A
	// Crowd, unless nil, holds records whose matches with each other were too
	// many to list. Prefixes has theirs.
	Crowd    record.Marks
	Prefixes *prefix.Prefixes
}

// Policy says what to do about matches.
type Policy struct {
	Threshold shingle.Threshold
	Drop      verdict.Verdict // the loosest that is dropped
	Conflicts bool
}

// Finding is a record that is dropped or held, and why.
type Finding struct {
	Record     int             // the index of its text
	Match      int             // the index of a text that stays
	Verdict    verdict.Verdict // of this very pair
	Dropped    bool            // or else held: kept, but in need of a person's look
	Similarity float64         // the exact Jaccard similarity of the pair
}

// link attaches a record to a leader.
type link struct {
	leader     uint32
	verdict    verdict.Verdict
	similarity float64
}

func (l link) beats(o link) bool {
	switch {
	case l.verdict != o.verdict:
		return l.verdict > o.verdict
	case l.similarity != o.similarity:
		return l.similarity > o.similarity
	}
	return l.leader < o.leader
}

type walker struct {
	Matches
	Policy
	sets    *record.Sets
	matched *record.Subset // every record that may have a match; indexes the slices below
	traits  []verdict.Traits
	links   []link
}

// Decide returns the findings in the order of their records.
func Decide(ctx context.Context, sets *record.Sets, m Matches, p Policy) ([]Finding, error) {
	w := &walker{Matches: m, Policy: p, sets: sets}
	if err := w.examine(ctx); err != nil {
		return nil, err
	}
	w.links = memory.Make[link](len(w.matched.Records))
	if p.Drop < verdict.Same {
		if err := w.walk(ctx, p.Drop); err != nil {
			return nil, err
		}
	}
	if p.Conflicts || p.Drop > verdict.Similar {
		if err := w.walk(ctx, verdict.Conflict); err != nil {
			return nil, err
		}
	}
	return w.findings(), nil
}

// examine reads the traits of the records that have a match.
func (w *walker) examine(ctx context.Context) error {
	threads, marks := w.sets.Threads(), record.NewMarks(w.sets.Len())
	copy(marks, w.Crowd)
	err := parallel.Each(ctx, threads, len(w.Edges), func(_, piece int) error {
		for _, e := range w.Edges[piece] {
			marks.Add(e.A)
			marks.Add(e.B)
		}
		return nil
	})
	w.matched = marks.Subset()
	records := w.matched.Records
	w.traits = memory.Make[verdict.Traits](len(records))
	if err != nil || !w.Conflicts {
		return err
	}
	return parallel.Ranges(ctx, threads, len(records), record.TaskSize(len(records)), func(worker, from, to int) error {
		var examiner verdict.Examiner
		for slot := from; slot < to; slot++ {
			text, err := w.sets.Reader(worker).Text(int(records[slot]))
			if err != nil {
				return err
			}
			w.traits[slot] = examiner.Traits(text)
		}
		return nil
	})
}

// walk links each record that is still free to its best leader, if their
// verdict is the loosest allowed or closer.
func (w *walker) walk(ctx context.Context, loosest verdict.Verdict) error {
	settled := make([]bool, len(w.links))
	for slot, l := range w.links {
		settled[slot] = l.verdict != verdict.None
	}
	leaders := newLeaders(w, loosest)
	pieces, edges := w.Edges, []record.Edge(nil)
	for slot, i := range w.matched.Records {
		const block = 2048
		if slot%block == 0 {
			if err := leaders.startBlock(ctx, slot, min(slot+block, len(settled)), settled); err != nil {
				return err
			}
		}
		if !settled[slot] && w.inCrowd(i) {
			leaders.visit(slot)
		}
		// Every earlier leader has made its offer by now, so this record's fate is known.
		for len(edges) == 0 && len(pieces) > 0 {
			edges, pieces = pieces[0], pieces[1:]
		}
		for ; len(edges) > 0 && edges[0].A == i; edges = edges[1:] {
			later := w.matched.Slot(edges[0].B)
			if w.links[slot].verdict != verdict.None || settled[later] {
				continue
			}
			offer := link{i, verdict.Between(&w.traits[slot], &w.traits[later]), edges[0].Similarity}
			if offer.verdict >= loosest && offer.beats(w.links[later]) {
				w.links[later] = offer
			}
		}
	}
	return nil
}

func (w *walker) inCrowd(i uint32) bool { return w.Crowd != nil && w.Crowd.Has(i) }

func (w *walker) findings() []Finding {
	marks := record.NewMarks(w.sets.Len())
	for slot, l := range w.links {
		if l.verdict != verdict.None {
			marks.Add(w.matched.Records[slot])
		}
	}
	for _, pair := range w.Copies {
		_, repeat := pair.Records()
		marks.Add(repeat)
	}
	found := marks.Subset()
	findings := memory.Make[Finding](len(found.Records))
	note := func(i uint32, l link) {
		findings[found.Slot(i)] = Finding{int(i), int(l.leader), l.verdict, l.verdict >= w.Drop, l.similarity}
	}
	for slot, l := range w.links {
		if l.verdict != verdict.None {
			note(w.matched.Records[slot], l)
		}
	}
	for _, pair := range w.Copies {
		first, repeat := pair.Records()
		// A copy of a dropped record must name what stays in its place.
		if w.matched.Has(first) && w.links[w.matched.Slot(first)].verdict >= w.Drop {
			note(repeat, w.links[w.matched.Slot(first)])
		} else {
			note(repeat, link{first, verdict.Same, 1})
		}
	}
	return findings
}
