package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/contain"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/search/reference"
)

// Comparison explains why two texts do or do not match.
type Comparison struct {
	// Settings has the banding of a typical run, unless the options fix one.
	Settings Settings
	// A and B are the texts in their normal form. Shingles are cut from a blunter
	// one, without capitals and with fewer marks.
	A, B string
	// The shingles of both texts, and of only one, in the order of the texts.
	Shared, OnlyA, OnlyB []string

	Similarity float64 // exact
	Estimate   float64 // the share of MinHash rows on which the texts agree
	Chance     float64 // that a run would find the pair, if it matches
	// AInB is the share of A's words that lie in runs which B has too, as [Decontaminate]
	// measures it by default. A text that is shorter than a run is one run.
	AInB, BInA float64
	// HasShort says that a text is too short for [Decontaminate] to go by that share.
	HasShort bool
	Verdict  Verdict // NoMatch if they do not match
	Reason   string  // for the verdict, in plain English
}

// Compare judges one pair as [Dedup] would without decisions. Unless the options
// name a preset, it is chosen by the longer text.
func Compare(a, b string, opts Options) (*Comparison, error) {
	opts.Against, opts.Priority = nil, nil
	r, err := newRun(Slice{a, b}, pipeline.Spec(opts))
	if err != nil {
		return nil, err
	}
	r.AssumeBanding()
	r.Sets.LongestCut, r.Sets.Wording.HasOptions = 0, true
	banding := minhash.Banding{Bands: r.Settings.Bands, Rows: r.Settings.Rows}
	if r.Settings.Method == Exact { // it has none
		banding = minhash.Banding{Bands: reference.Permutations, Rows: 1}
	}
	hasher := minhash.NewHasher(banding, r.Settings.LongestText, opts.Seed, r.Settings.Kernel)
	var (
		texts      [2]string
		shingles   [2][]string
		sets       [2]reference.Set
		signatures [2][]uint32
	)
	for i := range texts {
		text, set, err := r.Sets.Reader(0).Shingles(i)
		if err != nil {
			return nil, &TextError{Index: i, Err: errors.Unwrap(err)}
		}
		shingles[i] = reference.Shingles(text, r.Sets.Shingle)
		sets[i] = reference.SetOf(shingles[i])
		if len(set) > 0 {
			signatures[i] = hasher.Signature(set)
		}
		text, _ = r.Sets.Reader(0).NormalForm(i)
		texts[i] = text.String()
	}

	pair := judge.New(r.Sets.Source, r.Policy().Policy).Pair(r.Sets.Record(0), r.Sets.Record(1))
	c := &Comparison{Settings: r.Settings, A: texts[0], B: texts[1], Similarity: pair.Similarity, Verdict: pair.Verdict}
	c.Shared, c.OnlyA = divide(shingles[0], sets[1])
	_, c.OnlyB = divide(shingles[1], sets[0])
	agreeing := 0
	for row := range min(len(signatures[0]), len(signatures[1])) {
		if signatures[0][row] == signatures[1][row] {
			agreeing++
		}
	}
	c.Estimate, c.Chance = float64(agreeing)/float64(hasher.Bands*hasher.Rows), r.Settings.Chance(c.Similarity)
	aInB, bInA := contain.MeasurePair(a, b), contain.MeasurePair(b, a)
	c.AInB, c.BInA, c.HasShort = aInB.Coverage, bInA.Coverage, aInB.IsShort || bInA.IsShort
	wording, _ := r.Sets.Reader(0).Wording(0)
	c.Reason = c.explain(&pair, wording.String())
	return c, nil
}

// divide sorts the distinct shingles into those in other and the rest.
func divide(shingles []string, other reference.Set) (in, out []string) {
	seen := map[string]bool{}
	for _, s := range shingles {
		if _, shared := other[s]; shared && !seen[s] {
			in = append(in, s)
		} else if !seen[s] {
			out = append(out, s)
		}
		seen[s] = true
	}
	return in, out
}

// explain words the judge's result at more length than a report has room for.
func (c *Comparison) explain(pair *judge.Result, wording string) string {
	if c.A == "" || c.B == "" {
		return "an empty text matches nothing"
	}
	reaches := fmt.Sprint("the similarity reaches the threshold of ", c.Settings.Threshold)
	conflict := reaches + ", but " + pair.Reason()
	if c.Similarity < c.Settings.Threshold {
		conflict = cmp.Or(pair.Loosely, "the wording rules make the texts equal") + ", but " + pair.Reason()
	}
	reworded := "the wording rules turn both into " + wording
	if pair.Evened != 0 {
		reworded = pair.Reason() + "; both come to " + wording
	}
	longer := map[Verdict]string{
		NoMatch:  fmt.Sprint("the similarity is below the threshold of ", c.Settings.Threshold),
		Same:     "the texts are equal as they are compared",
		Reworded: reworded,
		Similar:  reaches,
		Conflict: conflict,
	}
	return cmp.Or(longer[pair.Verdict], pair.Reason())
}
