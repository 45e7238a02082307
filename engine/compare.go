package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/reference"
	"github.com/neardup/neardup/internal/verdict"
)

// Comparison explains why two texts do or do not match.
type Comparison struct {
	// Settings has the banding of a typical run, unless the options fix one.
	Settings Settings
	// A and B are the texts as they are compared: normalised.
	A, B string
	// The shingles of both texts, and of only one, in the order of the texts.
	Shared, OnlyA, OnlyB []string

	Similarity float64 // exact
	Estimate   float64 // the share of MinHash rows on which the texts agree
	Chance     float64 // that a run would find the pair, if it matches
	Verdict    Verdict // NoMatch below the threshold
	Reason     string  // for the verdict, in plain English
}

// Compare judges one pair as [Dedup] would without decisions. Unless the options
// name a preset, it is chosen by the longer text.
func Compare(a, b string, opts Options) (*Comparison, error) {
	opts.Against, opts.Priority = nil, nil
	r, err := newRun(Slice{a, b}, opts)
	if err != nil {
		return nil, err
	}
	r.Settings.assumeBanding()
	r.sets.LongestCut = 0
	banding := cmp.Or(r.Settings.banding(), minhash.Banding{Bands: reference.Permutations, Rows: 1}) // the exact method has none
	hasher := minhash.NewHasher(banding, r.Settings.LongestText, opts.Seed, r.Settings.Kernel)
	var (
		texts, wordings [2]normalize.Text
		shingles        [2][]string
		sets            [2]reference.Set
		signatures      [2][]uint32
	)
	for i := range texts {
		text, set, err := r.sets.Reader(0).Shingles(i)
		if err != nil {
			return nil, &TextError{Index: i, Err: errors.Unwrap(err)}
		}
		wording, _ := r.sets.Reader(0).Reword(text)
		wordings[i] = slices.Clone(wording)
		texts[i], shingles[i] = slices.Clone(text), reference.Shingles(text, r.sets.Shingle)
		if sets[i] = reference.SetOf(shingles[i]); len(set) > 0 {
			signatures[i] = hasher.Signature(set)
		}
	}

	c := &Comparison{Settings: r.Settings, A: texts[0].String(), B: texts[1].String(), Similarity: reference.Jaccard(sets[0], sets[1])}
	c.Shared, c.OnlyA = divide(shingles[0], sets[1])
	_, c.OnlyB = divide(shingles[1], sets[0])
	agreeing := 0
	for row := range min(len(signatures[0]), len(signatures[1])) {
		if signatures[0][row] == signatures[1][row] {
			agreeing++
		}
	}
	c.Estimate, c.Chance = float64(agreeing)/float64(hasher.Bands*hasher.Rows), r.Settings.Chance(c.Similarity)
	if c.Verdict, c.Reason = c.judge(texts, wordings); c.Verdict == Same {
		c.Similarity = 1 // even if it has no words
	}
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

// judge gives the first verdict that applies. Dedup gets the same order from its
// stages, each of which settles one kind of match for all texts at once.
func (c *Comparison) judge(texts, wordings [2]normalize.Text) (_ Verdict, reason string) {
	switch {
	case c.A == "" || c.B == "":
		return NoMatch, "an empty text matches nothing"
	case c.A == c.B:
		return Same, "the texts are equal as they are compared"
	case slices.Equal(wordings[0], wordings[1]):
		return Reworded, "the wording rules turn both into " + wordings[0].String()
	case c.Similarity < c.Settings.Threshold:
		return NoMatch, fmt.Sprint("the similarity is below the threshold of ", c.Settings.Threshold)
	}
	reason = fmt.Sprint("the similarity reaches the threshold of ", c.Settings.Threshold)
	if conflict := verdict.WhyConflict(texts[0], texts[1]); conflict != "" && c.Settings.Conflicts {
		return Conflict, reason + ", but " + conflict
	}
	return Similar, reason
}
