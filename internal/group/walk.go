package group

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/verdict"
)

// Link attaches a record to a leader.
type Link struct {
	Leader         uint32
	Verdict        verdict.Verdict
	Drops, Decided bool
	Similarity     float64
}

// CopyOf is the link of a copy to its first occurrence.
func CopyOf(first uint32) Link {
	return Link{Leader: first, Verdict: verdict.Same, Drops: true, Similarity: 1}
}

// Exists tells a link from the zero value.
func (l Link) Exists() bool { return l.Verdict != verdict.None || l.Decided }

func (l Link) beats(o Link) bool {
	switch {
	case l.Verdict != o.Verdict:
		return l.Verdict > o.Verdict
	case l.Similarity != o.Similarity:
		return l.Similarity > o.Similarity
	}
	return l.Leader < o.Leader
}

// Walker links records to their leaders. Where they are too many for memory, each
// block has its own, with the earlier leaders that it may match as its pool.
type Walker struct {
	Matches
	Policy
	Spared map[int]bool // decisions that kept a record out of a group
	// Keepers, unless nil, has the records that others outside the block are dropped for.
	Keepers record.Marks
	// PoolOnly has a walk find only the best link of each record to the pool.
	PoolOnly bool

	sets     *record.Sets
	matched  *record.Subset // every record that may have a match; its slots index the slices below
	examined record.Marks   // those of them that have traits and texts: all but the ones that only a decision joins
	links    []Link
	traits   []verdict.Traits
	wording  []uint32         // the first record with the same wording, plus one; 0 if there is no other
	texts    []normalize.Text // only if decisions cover differences
	implied  []record.Edge    // within the crowd, that such decisions call the same

	loosest verdict.Verdict // that the current walk accepts
}

// NewWalker prepares the walks. The records in named get a link even if they match none.
func NewWalker(ctx context.Context, sets *record.Sets, m Matches, p Policy, named record.Marks) (*Walker, error) {
	w := &Walker{Matches: m, Policy: p, sets: sets, Spared: map[int]bool{}}
	if err := w.examine(ctx, named); err != nil {
		return nil, err
	}
	return w, w.findImplied(ctx)
}

// LinkOf returns the link of a record that has a match, or was named.
func (w *Walker) LinkOf(i uint32) *Link { return &w.links[w.matched.Slot(i)] }

func (w *Walker) inCrowd(i uint32) bool { return w.Crowd != nil && w.Crowd.Has(i) }

// examine reads what the walks need to know of the records that have a match.
func (w *Walker) examine(ctx context.Context, named record.Marks) error {
	threads, marks := w.sets.Threads(), record.NewMarks(w.sets.Len())
	copy(marks, w.Crowd)
	err := parallel.Each(ctx, threads, len(w.Edges), func(_, piece int) error {
		for _, e := range w.Edges[piece] {
			marks.Add(e.A)
			marks.Add(e.B)
		}
		return nil
	})
	for _, pair := range w.Reworded {
		first, other := pair.Records()
		marks.Add(first)
		marks.Add(other)
	}
	w.examined = slices.Clone(marks)
	for _, ruling := range w.Rulings.All {
		if ruling.Same {
			marks.Add(ruling.Record)
		}
	}
	for i, word := range named {
		marks[i] |= word
	}
	w.matched = marks.Subset()
	records := w.matched.Records
	w.links, w.traits, w.wording = memory.Make[Link](len(records)), memory.Make[verdict.Traits](len(records)), make([]uint32, len(records))
	for _, pair := range w.Reworded {
		first, other := pair.Records()
		w.wording[w.matched.Slot(first)], w.wording[w.matched.Slot(other)] = first+1, first+1
	}
	if w.Rulings.CoverDifferences() {
		w.texts = make([]normalize.Text, len(records))
	}
	if err != nil || !w.Conflicts && w.texts == nil {
		return err
	}
	return parallel.Ranges(ctx, threads, len(records), record.TaskSize(len(records)), func(worker, from, to int) error {
		var examiner verdict.Examiner
		var texts normalize.Text
		for slot := from; slot < to; slot++ {
			if !w.examined.Has(records[slot]) {
				continue
			}
			text, err := w.sets.Reader(worker).Text(int(records[slot]))
			if err != nil {
				return err
			}
			if w.Conflicts {
				w.traits[slot] = examiner.Traits(text)
			}
			if w.texts != nil {
				if len(text) > cap(texts)-len(texts) {
					texts = make(normalize.Text, 0, max(len(text), 2048))
				}
				texts = append(texts, text...)
				w.texts[slot] = texts[len(texts)-len(text):]
			}
		}
		return nil
	})
}

func (w *Walker) shareWording(a, b int) bool {
	return w.wording[a] != 0 && w.wording[a] == w.wording[b]
}

// verdictOf judges two records that share their wording or reach the threshold.
func (w *Walker) verdictOf(a, b int) verdict.Verdict {
	if !w.shareWording(a, b) {
		return verdict.Between(&w.traits[a], &w.traits[b])
	}
	first, parted := w.Rulings.Spellings[w.matched.Records[a]]
	if other, also := w.Rulings.Spellings[w.matched.Records[b]]; parted && also && first == other {
		return verdict.Same
	}
	return verdict.Reworded
}

// offer returns the link from the record in a slot to a leader that it matches.
// It is empty if the pair is settled, or too loose for the current walk.
func (w *Walker) offer(slot, leader int, similarity float64) Link {
	l := Link{Leader: w.matched.Records[leader], Verdict: w.verdictOf(slot, leader), Similarity: similarity}
	if w.Rulings.OnPair(w.matched.Records[slot], l.Leader).Settles() {
		return Link{}
	}
	judgement := decision.Open
	if w.texts != nil {
		judgement = w.Rulings.OnDifference(w.texts[slot], w.texts[leader])
	}
	if l.Decided = judgement == decision.Same; judgement == decision.Different || !l.Decided && l.Verdict < w.loosest {
		return Link{}
	}
	l.Drops = l.Decided || w.loosest > verdict.Conflict
	return l
}

// Walk links each record that is not dropped yet to its best leader, if their
// verdict is the loosest allowed or closer. The loosest of all only holds.
func (w *Walker) Walk(ctx context.Context, loosest verdict.Verdict) error {
	w.loosest = loosest
	dropped, keeper := make([]bool, len(w.links)), make([]bool, len(w.links))
	for slot, l := range w.links {
		if dropped[slot] = l.Drops; l.Drops && loosest == verdict.Conflict {
			keeper[w.matched.Slot(l.Leader)] = true
		}
		if w.Keepers != nil && loosest == verdict.Conflict && w.Keepers.Has(w.matched.Records[slot]) {
			keeper[slot] = true
		}
	}
	crowd, byWording := newLeaders(w), map[uint32][]int{}
	pieces, edges, implied := w.Edges, []record.Edge(nil), w.implied
	for slot, i := range w.matched.Records {
		const block = 2048
		if slot%block == 0 {
			if err := crowd.startBlock(ctx, slot, min(slot+block, len(dropped)), dropped); err != nil {
				return err
			}
		}
		// Earlier leaders have made their offers along the edges. These are the last.
		best := &w.links[slot]
		if !dropped[slot] && int(i) >= w.sets.Pool {
			crowd.visit(slot)
			if err := w.visitWording(slot, byWording[w.wording[slot]]); err != nil {
				return err
			}
			if best.Drops && !w.PoolOnly && (keeper[slot] || w.partedFromGroup(slot, dropped)) {
				*best = Link{}
			}
		}
		leads := !best.Exists() && (!w.PoolOnly || int(i) < w.sets.Pool)
		if leads {
			crowd.add(i)
			if w.wording[slot] != 0 {
				byWording[w.wording[slot]] = append(byWording[w.wording[slot]], slot)
			}
		}

		for len(edges) == 0 && len(pieces) > 0 {
			edges, pieces = pieces[0], pieces[1:]
		}
		for _, list := range [...]*[]record.Edge{&edges, &implied} {
			for ; len(*list) > 0 && (*list)[0].A == i; *list = (*list)[1:] {
				if e := (*list)[0]; leads && !dropped[w.matched.Slot(e.B)] {
					w.take(w.matched.Slot(e.B), slot, e.Similarity)
				}
			}
		}
	}
	return nil
}

// take links the record in a slot to a leader, if that is the best offer so far.
func (w *Walker) take(slot, leader int, similarity float64) {
	if offer := w.offer(slot, leader, similarity); offer.beats(w.links[slot]) {
		w.links[slot] = offer
	}
}

// visitWording takes offers from the leaders with the same wording, however
// little they share. There is seldom more than one.
func (w *Walker) visitWording(slot int, leaders []int) error {
	for _, leader := range leaders {
		similarity, _, err := w.sets.Reader(0).Similarity(int(w.matched.Records[slot]), int(w.matched.Records[leader]))
		if err != nil {
			return err
		}
		w.take(slot, leader, similarity)
	}
	return nil
}
