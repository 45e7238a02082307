package engine_test

import (
	"cmp"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/reference"
	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/verdict"
	"github.com/neardup/neardup/internal/wording"
)

// oracle gives the promised results by brute force over sets of strings. It
// numbers the pool first, and then the other texts by priority.
type oracle struct {
	engine.Settings
	pool           int
	indexes        []int
	normal, worded []string
	sets           []reference.Set
	traits         []verdict.Traits
}

func newOracle(texts []string, opts engine.Options, s engine.Settings) *oracle {
	pool, _ := opts.Against.(engine.Slice)
	o, normalizer := &oracle{Settings: s, pool: len(pool)}, normalize.New(normalize.Options{Verbatim: s.Verbatim})
	for _, list := range [][]string{pool, texts} {
		for i := range list {
			o.indexes = append(o.indexes, i)
		}
	}
	if opts.Priority != nil {
		slices.SortStableFunc(o.indexes[o.pool:], func(a, b int) int { return cmp.Compare(opts.Priority(b), opts.Priority(a)) })
	}
	rewriter := wording.NewRewriter(wording.BuiltIn(), normalizer)
	for at, i := range o.indexes {
		list := texts
		if at < o.pool {
			list = pool
		}
		text, _ := normalizer.Text(nil, list[i])
		worded, _ := rewriter.Rewrite(new(normalize.Text), text)
		o.normal, o.worded = append(o.normal, text.String()), append(o.worded, worded.String())
		o.sets = append(o.sets, reference.SetOf(reference.Shingles(text, shingle.Spec(s.Shingle))))
		o.traits = append(o.traits, new(verdict.Examiner).Traits(text))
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
	for _, other := range others {
		f := engine.Finding{Record: o.indexes[i], Match: o.indexes[other], Against: other < o.pool, Similarity: reference.Jaccard(o.sets[i], o.sets[other])}
		switch {
		case o.normal[i] == "":
			continue
		case o.normal[i] == o.normal[other]:
			f.Verdict, f.Similarity = engine.Same, 1
		case o.worded[i] == o.worded[other]:
			f.Verdict = engine.Reworded
		case f.Similarity < o.Threshold:
			continue
		case o.Conflicts && o.traits[i].ConflictWith(&o.traits[other]) != "":
			f.Verdict = engine.Conflict
		default:
			f.Verdict = engine.Similar
		}
		if cmp.Or(cmp.Compare(f.Verdict, best.Verdict), cmp.Compare(f.Similarity, best.Similarity)) > 0 {
			best = f
		}
	}
	return best
}

func (o *oracle) findings() (findings []engine.Finding) {
	var survivors, notHeld []int
	droppedAs := map[string]engine.Finding{}
	for i, text := range o.normal {
		if i < o.pool {
			survivors, notHeld = append(survivors, i), append(notHeld, i)
			continue
		}
		f, again := droppedAs[text]
		if f.Record = o.indexes[i]; !again {
			f = o.best(i, survivors)
		}
		if f.Dropped = f.Verdict >= o.Drop; f.Dropped {
			findings, droppedAs[text] = append(findings, f), f
			continue
		}
		survivors = append(survivors, i)
		if f = o.best(i, notHeld); f.Verdict != engine.NoMatch {
			findings = append(findings, f)
		} else {
			notHeld = append(notHeld, i)
		}
	}
	slices.SortFunc(findings, func(f, g engine.Finding) int { return f.Record - g.Record })
	return findings
}
