package engine_test

import (
	"cmp"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/reference"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// oracle gives the promised results by brute force over sets of strings, asking
// the judge of every pair that matches. It numbers the pool first, and then the
// other texts by priority.
type oracle struct {
	engine.Settings
	pool                     int
	indexes                  []int
	records                  []record.Record
	normal, worded, variants []string
	sets                     []reference.Set
	judge                    *judge.Judge
	wide                     *decision.Wide
	ways                     *decision.WayFinder
}

func newOracle(texts []string, opts engine.Options, s engine.Settings) *oracle {
	return newTableOracle(engine.Slice(texts), opts, s)
}

func newTableOracle(texts engine.Texts, opts engine.Options, s engine.Settings) *oracle {
	o := &oracle{Settings: s}
	var columns [2][]string
	for side, list := range []engine.Texts{opts.Against, texts} {
		table, hasContent := list.(engine.Table)
		if hasContent {
			columns[side] = table.ContentColumns()
		}
		for i := 0; list != nil && i < list.Len(); i++ {
			o.indexes = append(o.indexes, i)
			o.pool += 1 - side
		}
	}
	if opts.Priority != nil {
		slices.SortStableFunc(o.indexes[o.pool:], func(a, b int) int { return cmp.Compare(opts.Priority(b), opts.Priority(a)) })
	}
	reading := pipeline.Spec{}.Reading(engine.Settings{Verbatim: s.Verbatim, Shingle: s.Shingle, Preset: s.Preset})
	reading.Wording.HasOptions = true
	reading.Kernel, reading.Columns = engine.KernelGo, content.NewColumns(columns[1], columns[0])
	o.judge = judge.New(&reading, judge.Policy{Threshold: shingle.Threshold(s.Threshold), Conflicts: s.Conflicts})
	o.wide, o.ways = decision.NewWide(&reading, opts.Decisions), decision.NewWayFinder(&reading, o.judge.Policy)
	normalizer := normalize.New(reading.Normalize)
	for at, i := range o.indexes {
		list := texts
		if at < o.pool {
			list = opts.Against
		}
		r := record.Record{Text: list.Text(i), InPool: at < o.pool}
		if table, ok := list.(engine.Table); ok {
			r.Content = table.Content(i)
		}
		fold, _ := normalizer.Fold(nil, r.Text)
		normal, _ := normalizer.Text(nil, r.Text)
		reader := reading.Of(engine.Slice{r.Text}, 0, 1).Reader(0)
		variant, _ := reader.Variant(0)
		o.variants = append(o.variants, string(variant.Bytes()))
		worded, _ := reader.Wording(0)
		if len(fold) > 0 {
			normal = slices.Concat(normal, normalize.Text{0}, fold)
		}
		o.records, o.normal, o.worded = append(o.records, r), append(o.normal, normal.String()), append(o.worded, worded.String())
		o.sets = append(o.sets, reference.SetOf(reference.Shingles(fold, s.Shingle)))
	}
	return o
}

func (o *oracle) pairs() (pairs []engine.Pair) {
	var all []reference.Pair
	sets := slices.Clone(o.sets)
	for b, text := range o.normal {
		if a := slices.Index(o.normal, text); a < b && text != "" {
			all, sets[b] = append(all, reference.Pair{A: a, B: b, Similarity: 1}), nil
		}
	}
	all = append(all, reference.BruteForce(sets, o.Threshold)...)
	slices.SortFunc(all, func(p, q reference.Pair) int { return cmp.Or(p.A-q.A, p.B-q.B) })
	for _, p := range all {
		if p.B >= o.pool {
			pairs = append(pairs, engine.Pair{A: o.indexes[p.A], B: o.indexes[p.B], Similarity: p.Similarity, Against: p.A < o.pool})
		}
	}
	return pairs
}

// best judges record i against each of the others, and returns the closest.
func (o *oracle) best(i int, others []int) (best engine.Finding) {
	var bestRank float64
	for _, other := range others {
		f := engine.Finding{Record: o.indexes[i], Match: o.indexes[other], Against: other < o.pool, Similarity: reference.Jaccard(o.sets[i], o.sets[other])}
		if o.variants[i] != o.variants[other] && f.Similarity < o.Threshold {
			continue
		}
		pair := o.judge.Pair(o.records[other], o.records[i])
		f.Verdict = pair.Verdict
		if len(o.sets[i]) == 0 && o.normal[i] == o.normal[other] {
			f.Similarity = 1
		}
		rank := f.Similarity
		if pair.Loosely != "" { // the earliest variant wins
			rank = -1
		}
		if f.Verdict != engine.NoMatch && cmp.Or(cmp.Compare(f.Verdict, best.Verdict), cmp.Compare(rank, bestRank)) > 0 {
			best, bestRank = f, rank
		}
	}
	return best
}

// ofCopy judges a copy against what its original was dropped for. It is held even
// if only the original matches that, by a mark that gives the two other wordings.
func (o *oracle) ofCopy(i, keeper int) engine.Finding {
	if f := o.best(i, []int{keeper}); f.Verdict != engine.NoMatch {
		return f
	}
	similarity := reference.Jaccard(o.sets[i], o.sets[keeper])
	return engine.Finding{Record: o.indexes[i], Match: o.indexes[keeper], Against: keeper < o.pool, Verdict: engine.Conflict, Similarity: similarity}
}

// effects sorts the others that match record i by what the wide decisions say of each.
func (o *oracle) effects(i int, others []int) (dropping, holding []int, kept bool) {
	if o.wide == nil {
		return nil, others, false
	}
	for _, other := range others {
		if o.best(i, []int{other}).Verdict == engine.NoMatch {
			continue
		}
		ways, _ := o.ways.Of(o.records[other], o.records[i])
		effect := o.wide.Effect(&ways, o.Drop)
		kept = kept || effect.Keeps
		if effect.Drops {
			dropping = append(dropping, other)
		}
		if !effect.Parts {
			holding = append(holding, other)
		}
	}
	return dropping, holding, kept
}

// matchOf is the inverse of the numbering in a finding.
func (o *oracle) matchOf(f engine.Finding) int {
	if f.Against {
		return f.Match
	}
	return o.pool + slices.Index(o.indexes[o.pool:], f.Match)
}

// originals gives each record the earliest one that it is a copy of, or else itself.
func (o *oracle) originals() (of []int) {
	byForm := map[string][]int{}
	for i, text := range o.normal {
		at := slices.IndexFunc(byForm[text], func(k int) bool { return o.best(i, []int{k}).Verdict == engine.Same })
		if at < 0 {
			at, byForm[text] = len(byForm[text]), append(byForm[text], i)
		}
		of = append(of, byForm[text][at])
	}
	return of
}

func (o *oracle) findings() (findings []engine.Finding) {
	var survivors, notHeld []int
	originals, firstWorded, droppedAs := o.originals(), map[string]int{}, map[int]engine.Finding{}
	for i, keeper := range originals {
		if keeper != i && i >= o.pool {
			if gone, dropped := droppedAs[keeper]; dropped {
				keeper = o.matchOf(gone)
			}
			f := o.ofCopy(i, keeper)
			f.Dropped = f.Verdict >= o.Drop
			if gone := droppedAs[originals[i]]; gone.Decided {
				f, f.Record = gone, o.indexes[i]
			}
			findings = append(findings, f)
		}
		if originals[i] != i {
			continue
		}
		if _, met := firstWorded[o.worded[i]]; !met {
			firstWorded[o.worded[i]] = i
		}
		if i < o.pool {
			survivors, notHeld = append(survivors, i), append(notHeld, i)
			continue
		}
		dropping, unparted, kept := o.effects(i, survivors)
		f := o.best(i, unparted)
		if f.Verdict < o.Drop && !kept {
			f = o.best(i, dropping)
		}
		f.Decided = f.Verdict != engine.NoMatch && slices.Contains(dropping, o.matchOf(f)) && (f.Verdict >= o.Drop || !kept)
		f.Dropped = f.Verdict >= o.Drop || f.Decided
		if f.Dropped {
			findings, droppedAs[i] = append(findings, f), f
			continue
		}
		survivors = append(survivors, i)
		_, unparted, _ = o.effects(i, notHeld)
		f = o.best(i, unparted)
		if f.Verdict == engine.NoMatch {
			notHeld = append(notHeld, i)
			continue
		}
		first := firstWorded[o.worded[i]]
		pair := o.judge.Pair(o.records[first], o.records[i])
		_, unparted, _ = o.effects(i, []int{first})
		if _, dropped := droppedAs[first]; !dropped && len(unparted) > 0 && pair.OneText && pair.Verdict == engine.Conflict {
			f = o.best(i, []int{first})
		}
		findings = append(findings, f)
	}
	slices.SortFunc(findings, func(f, g engine.Finding) int { return f.Record - g.Record })
	return findings
}
