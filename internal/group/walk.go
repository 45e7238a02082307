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

// link attaches a record to a leader.
type link struct {
	leader         uint32
	verdict        verdict.Verdict
	drops, decided bool
	similarity     float64
}

func (l link) exists() bool { return l.verdict != verdict.None || l.decided }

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
	sets     *record.Sets
	matched  *record.Subset // every record that may have a match; its slots index the slices below
	examined record.Marks   // those of them that have traits and texts: all but the ones that only a decision joins
	links    []link
	traits   []verdict.Traits
	wording  []uint32         // the first record with the same wording, plus one; 0 if there is no other
	texts    []normalize.Text // only if decisions cover differences

	loosest verdict.Verdict // that the current walk accepts
	spared  map[int]bool    // decisions that kept a record out of a group
}

func (w *walker) linkOf(i uint32) link  { return w.links[w.matched.Slot(i)] }
func (w *walker) inCrowd(i uint32) bool { return w.Crowd != nil && w.Crowd.Has(i) }

// examine reads what the walks need to know of the records that have a match.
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
	w.matched = marks.Subset()
	records := w.matched.Records
	w.links, w.traits, w.wording = memory.Make[link](len(records)), memory.Make[verdict.Traits](len(records)), make([]uint32, len(records))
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

func (w *walker) shareWording(a, b int) bool {
	return w.wording[a] != 0 && w.wording[a] == w.wording[b]
}

// verdictOf judges two records that share their wording or reach the threshold.
func (w *walker) verdictOf(a, b int) verdict.Verdict {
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
func (w *walker) offer(slot, leader int, similarity float64) link {
	l := link{leader: w.matched.Records[leader], verdict: w.verdictOf(slot, leader), similarity: similarity}
	if w.Rulings.OnPair(w.matched.Records[slot], l.leader).Settles() {
		return link{}
	}
	judgement := decision.Open
	if w.texts != nil {
		judgement = w.Rulings.OnDifference(w.texts[slot], w.texts[leader])
	}
	if l.decided = judgement == decision.Same; judgement == decision.Different || !l.decided && l.verdict < w.loosest {
		return link{}
	}
	l.drops = l.decided || w.loosest > verdict.Conflict
	return l
}

// walk links each record that is not dropped yet to its best leader, if their
// verdict is the loosest allowed or closer. The loosest of all only holds.
func (w *walker) walk(ctx context.Context, loosest verdict.Verdict) error {
	w.loosest = loosest
	dropped, keeper := make([]bool, len(w.links)), make([]bool, len(w.links))
	for slot, l := range w.links {
		if dropped[slot] = l.drops; l.drops && loosest == verdict.Conflict {
			keeper[w.matched.Slot(l.leader)] = true
		}
	}
	crowd, byWording := newLeaders(w), map[uint32][]int{}
	pieces, edges := w.Edges, []record.Edge(nil)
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
			if best.drops && (keeper[slot] || w.partedFromGroup(slot, dropped)) {
				*best = link{}
			}
		}
		if !best.exists() {
			crowd.add(i)
			if w.wording[slot] != 0 {
				byWording[w.wording[slot]] = append(byWording[w.wording[slot]], slot)
			}
		}

		for len(edges) == 0 && len(pieces) > 0 {
			edges, pieces = pieces[0], pieces[1:]
		}
		for ; len(edges) > 0 && edges[0].A == i; edges = edges[1:] {
			if later := w.matched.Slot(edges[0].B); !best.exists() && !dropped[later] {
				if offer := w.offer(later, slot, edges[0].Similarity); offer.beats(w.links[later]) {
					w.links[later] = offer
				}
			}
		}
	}
	return nil
}

// visitWording takes offers from the leaders with the same wording, however
// little they share. There is seldom more than one.
func (w *walker) visitWording(slot int, leaders []int) error {
	for _, leader := range leaders {
		similarity, _, err := w.sets.Reader(0).Similarity(int(w.matched.Records[slot]), int(w.matched.Records[leader]))
		if err != nil {
			return err
		}
		if offer := w.offer(slot, leader, similarity); offer.beats(w.links[slot]) {
			w.links[slot] = offer
		}
	}
	return nil
}
