// Package reference is MinHash and locality-sensitive hashing as a textbook
// gives them: sets of strings, a map for the buckets, one goroutine. It is the
// baseline of the benchmark, and the tests compare the tuned path with it.
package reference

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/twmb/murmur3"

	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Permutations is the length of a signature, unless bands are set by hand.
const Permutations = 128

const prime = 1<<61 - 1

// Set is a set of shingles.
type Set map[string]struct{}

// Pair is two indexes, A below B, and the similarity of their sets.
type Pair struct {
	A, B       int
	Similarity float64
}

// Shingles returns every run of K characters or words in a text, or the whole
// text if it is shorter.
func Shingles(text normalize.Text, spec shingle.Spec) (shingles []string) {
	var tokens []string
	for i := 0; i < len(text); {
		end := i + 1
		if spec.Words {
			end = text.WordEnd(i)
		}
		if !spec.Words || !text[i].Is(normalize.Space) {
			tokens = append(tokens, text[i:end].String())
		}
		i = end
	}
	separator := ""
	if spec.Words {
		separator = " "
	}
	k := min(spec.K, len(tokens))
	for i := 0; k > 0 && i+k <= len(tokens); i++ {
		shingles = append(shingles, strings.Join(tokens[i:i+k], separator))
	}
	return shingles
}

// SetOf drops the order and the repeats.
func SetOf(shingles []string) Set {
	set := Set{}
	for _, s := range shingles {
		set[s] = struct{}{}
	}
	return set
}

// Jaccard is the size of the intersection over the size of the union.
func Jaccard(a, b Set) float64 {
	shared := 0
	for s := range a {
		if _, ok := b[s]; ok {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}

// BruteForce compares all pairs.
func BruteForce(sets []Set, threshold float64) (pairs []Pair) {
	for a := range sets {
		for b := a + 1; b < len(sets); b++ {
			if similarity := Jaccard(sets[a], sets[b]); similarity >= threshold {
				pairs = append(pairs, Pair{a, b, similarity})
			}
		}
	}
	return pairs
}

// Signatures returns, for each set, its least member under each of n random
// permutations (a·h + b) mod 2^61-1. An empty set gets none.
func Signatures(ctx context.Context, sets []Set, n int, seed uint64) ([][]uint64, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	a, b := make([]uint64, n), make([]uint64, n)
	for p := range n {
		a[p], b[p] = 1+random.Uint64N(prime-1), random.Uint64N(prime)
	}
	signatures := make([][]uint64, len(sets))
	for i, set := range sets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(set) > 0 {
			signatures[i] = slices.Repeat([]uint64{math.MaxUint64}, n)
		}
		for s := range set {
			h := murmur3.StringSum64(s) % prime
			for p := range n {
				high, low := bits.Mul64(a[p], h)
				_, product := bits.Div64(high, low, prime)
				signatures[i][p] = min(signatures[i][p], (product+b[p])%prime)
			}
		}
	}
	return signatures, nil
}

// Candidates returns, in order, the pairs that agree on all rows of some band.
func Candidates(ctx context.Context, signatures [][]uint64, bands, rows int) ([]Pair, error) {
	candidates := map[Pair]bool{}
	for band := range bands {
		buckets := map[string][]int{}
		for b, signature := range signatures {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if signature == nil {
				continue
			}
			var key []byte
			for _, minimum := range signature[band*rows:][:rows] {
				key = binary.LittleEndian.AppendUint64(key, minimum)
			}
			for _, a := range buckets[string(key)] {
				candidates[Pair{A: a, B: b}] = true
			}
			buckets[string(key)] = append(buckets[string(key)], b)
		}
	}
	return slices.SortedFunc(maps.Keys(candidates), func(p, q Pair) int { return cmp.Or(p.A-q.A, p.B-q.B) }), nil
}

// Confirm returns the candidates that reach the threshold.
func Confirm(ctx context.Context, sets []Set, candidates []Pair, threshold float64) (pairs []Pair, err error) {
	for _, p := range candidates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.Similarity = Jaccard(sets[p.A], sets[p.B])
		if p.Similarity >= threshold {
			pairs = append(pairs, p)
		}
	}
	return pairs, nil
}
