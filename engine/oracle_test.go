package engine_test

import (
	"cmp"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/reference"
	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/verdict"
)

// oracle gives the promised results by brute force over sets of strings.
type oracle struct {
	engine.Settings
	normal []string
	sets   []reference.Set
	traits []verdict.Traits
}

func newOracle(texts []string, s engine.Settings) *oracle {
	o, normalizer := &oracle{Settings: s}, normalize.New(normalize.Options{Verbatim: s.Verbatim})
	for _, raw := range texts {
		text, _ := normalizer.Text(nil, raw)
		o.normal = append(o.normal, text.String())
		o.sets = append(o.sets, reference.SetOf(reference.Shingles(text, shingle.Spec(s.Shingle))))
		o.traits = append(o.traits, new(verdict.Examiner).Traits(text))
	}
	return o
}

func (o *oracle) pairs() (pairs []engine.Pair) {
	sets := slices.Clone(o.sets)
	for b, text := range o.normal {
		if a := slices.Index(o.normal, text); a < b && text != "" {
			pairs, sets[b] = append(pairs, engine.Pair{A: a, B: b, Similarity: 1}), nil
		}
	}
	for _, p := range reference.BruteForce(sets, o.Threshold) {
		pairs = append(pairs, engine.Pair(p))
	}
	slices.SortFunc(pairs, func(p, q engine.Pair) int { return cmp.Or(p.A-q.A, p.B-q.B) })
	return pairs
}

// best judges record i against each of the others, and returns the closest.
func (o *oracle) best(i int, others []int) (best engine.Finding) {
	for _, other := range others {
		f := engine.Finding{Record: i, Match: other, Similarity: reference.Jaccard(o.sets[i], o.sets[other])}
		switch {
		case o.normal[i] != "" && o.normal[i] == o.normal[other]:
			f.Verdict, f.Similarity = engine.Same, 1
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
		f, again := droppedAs[text]
		if f.Record = i; !again {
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
	return findings
}
