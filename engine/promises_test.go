package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// sure makes a miss so unlikely that MinHash must agree with brute force.
const sure = 1 - 1e-9

func expectEqual[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("%s: of %d results, where %d are wanted, got %+v, want %+v",
				what, len(got), len(want), got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
		}
	}
}

// checkPromises compares both commands, by each method, with brute force.
func checkPromises(t *testing.T, texts []string, opts engine.Options, methods ...engine.Method) {
	t.Helper()
	opts.Recall = sure
	var pairs []engine.Pair
	var findings []engine.Finding
	for i, method := range append(methods, engine.MinHash, engine.Exact) {
		opts.Method = method
		listed, deduped := pairsOf(t, texts, opts), dedupOf(t, texts, opts)
		if i == 0 {
			pairs = newOracle(texts, engine.Options{Against: opts.Against}, listed.Settings).pairs()
			findings = newOracle(texts, opts, listed.Settings).findings()
		}
		what := fmt.Sprintf("%+v", listed.Settings)
		expectEqual(t, what, listed.Pairs, pairs)
		expectEqual(t, what, deduped.Findings, findings)
		for _, f := range deduped.Findings {
			if !f.Against && !deduped.Keeps(f.Match) || deduped.Keeps(f.Record) == f.Dropped {
				t.Fatalf("%s: %+v disagrees with what is kept", what, f)
			}
		}
		if kept := len(slices.Collect(deduped.Kept())); kept+deduped.Dropped != len(texts) {
			t.Fatalf("%s: %d kept and %d dropped of %d", what, kept, deduped.Dropped, len(texts))
		}
	}
}

func randomOptions(random *rand.Rand) engine.Options {
	pick := random.IntN
	return engine.Options{
		Preset:    engine.Question,
		Shingle:   engine.Shingle{Words: pick(3) == 0, K: []int{1, 2, 2, 2, 3, 4, 5, 32}[pick(8)]},
		Threshold: []float64{0.3, 0.5, 0.6, 2. / 3, 0.7, 0.75, 0.9, 1}[pick(8)],
		Verbatim:  pick(4) == 0,
		Drop:      []engine.Verdict{engine.Same, engine.Reworded, engine.Similar, engine.Similar}[pick(4)],
		Conflicts: []engine.Switch{engine.On, engine.On, engine.Off}[pick(3)],
		Seed:      random.Uint64(),
		Threads:   1 + pick(5),
	}
}

// withPoolAndPriority sometimes makes a pool of the first texts, and sometimes ranks the rest.
func withPoolAndPriority(random *rand.Rand, texts []string, opts *engine.Options) []string {
	if random.IntN(3) == 0 {
		pool := random.IntN(len(texts) + 1)
		opts.Against, texts = engine.Slice(texts[:pool]), texts[pool:]
	}
	if random.IntN(3) == 0 {
		opts.Priority = func(i int) float64 { return float64(len(texts[i])%7-3) / 3 }
	}
	return texts
}

func TestPromisesOnRandomPools(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		length := []int{1, 4, 12, 30, 200}[random.IntN(5)]
		opts := randomOptions(random)
		texts := withPoolAndPriority(random, synthetic.Mutants(random, random.IntN(60), 1+random.IntN(6), length, 4), &opts)
		checkPromises(t, texts, opts, engine.Reference)
	}
}

// These families are large enough to crowd their buckets.
func TestPromisesOnFamilies(t *testing.T) {
	for seed := range uint64(18) {
		random := rand.New(rand.NewPCG(seed, 2))
		opts := randomOptions(random)
		opts.Shingle, opts.Threshold = engine.Chars(2), []float64{0.5, 0.6, 0.7}[seed%3]
		texts := withPoolAndPriority(random, synthetic.Mutants(random, 700, 1+random.IntN(2), 20, 4), &opts)
		checkPromises(t, texts, opts)
	}
}

// A family past the largest bucket, and over several blocks of the walk. Few
// of it survive, which keeps brute force quick.
func TestPromisesOnALargeFamily(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	texts := slices.Concat(synthetic.Endings.Lines(6000), synthetic.Mutants(random, 1500, 1, 30, 3))
	random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	got := dedupOf(t, texts, engine.Options{Drop: engine.Similar, Recall: sure})
	expectEqual(t, "findings", got.Findings, newOracle(texts, engine.Options{}, got.Settings).findings())
}

// distinct returns a text of n characters that all differ, from the one numbered first.
func distinct(first, n int) string {
	runes := make([]rune, n)
	for i := range runes {
		runes[i] = 0x20000 + rune(first+i)
	}
	return string(runes)
}

func TestNothingIsDroppedThroughAChain(t *testing.T) {
	var chain []string
	for i := range 60 {
		chain = append(chain, distinct(i, 21))
	}
	opts := engine.Options{Drop: engine.Similar}
	checkPromises(t, chain, opts, engine.Reference)
	// Texts up to three steps apart match: 17 of 23 bigrams.
	if got := dedupOf(t, chain, opts); got.Records-got.Dropped != 15 {
		t.Errorf("kept %d, want every fourth", got.Records-got.Dropped)
	}
}

func TestAPairExactlyAtTheThreshold(t *testing.T) {
	for union := 2; union <= 100; union += 7 {
		for shared := union/3 + 1; shared < union; shared += 3 {
			texts, exactly := []string{distinct(0, shared), distinct(0, union)}, float64(shared)/float64(union)
			for threshold, want := range map[float64]int{exactly: 1, exactly + 1e-9: 0} {
				for _, method := range []engine.Method{engine.MinHash, engine.Exact} {
					opts := engine.Options{Shingle: engine.Chars(1), Threshold: threshold, Method: method, Recall: sure}
					if got := pairsOf(t, texts, opts).Pairs; len(got) != want {
						t.Fatalf("%d of %d at %v by %s: got %v", shared, union, threshold, method, got)
					}
				}
			}
		}
	}
}

func TestEdgeCases(t *testing.T) {
	for name, c := range map[string]struct {
		texts []string
		opts  engine.Options
		want  []engine.Finding
	}{
		"no texts":      {},
		"a leading NUL": {texts: []string{"abc", "\x00abc"}, opts: engine.Options{Preset: engine.Post}},
		"no duplicates": {texts: []string{"怎么收费", "价格是多少"}},
		"empty texts":   {texts: []string{"", " ", "", "\u200b"}},
		"shorter than a shingle": {
			[]string{"求导", "化简", "求导。"}, engine.Options{Preset: engine.Post},
			[]engine.Finding{{Record: 2, Match: 0, Verdict: engine.Same, Dropped: true, Similarity: 1}},
		},
		"equal sets are not the same text": {
			[]string{"甲的乙的丙的甲", "甲的丙的乙的甲"}, engine.Options{Threshold: 1, Drop: engine.Similar},
			[]engine.Finding{{Record: 1, Match: 0, Verdict: engine.Conflict, Similarity: 1}},
		},
	} {
		checkPromises(t, c.texts, c.opts, engine.Reference)
		expectEqual(t, name, dedupOf(t, c.texts, c.opts).Findings, c.want)
	}
}

// Among this many texts some share a hash, and must be told apart as texts.
func TestCopiesAreComparedAsText(t *testing.T) {
	const n = 250_000
	texts := make([]string, 2*n)
	for i := range texts {
		texts[i] = fmt.Sprint(i % n)
	}
	for i, p := range pairsOf(t, texts, engine.Options{Shingle: engine.Chars(8)}).Pairs[:n:n] {
		if p.A != i || p.B != i+n {
			t.Fatalf("pair %d is %+v", i, p)
		}
	}
}

func TestThreadsAndKernelChangeNothing(t *testing.T) {
	texts := slices.Concat(synthetic.Questions(20_000, 1), synthetic.Mutants(rand.New(rand.NewPCG(1, 4)), 2000, 3, 20, 4))
	// A low recall makes the result depend on every key.
	base := engine.Options{Recall: 0.6, Drop: engine.Similar, Audit: true, Threads: 1}
	pairs, deduped := pairsOf(t, texts, base), dedupOf(t, texts, base)
	for _, threads := range []int{2, 7, 128} {
		opts := base
		opts.Threads = threads
		if threads == 7 {
			opts.Kernel = engine.KernelGo
		} else if threads == 2 && engine.KernelAVX2.Supported() {
			opts.Kernel = engine.KernelAVX2
		}
		got := pairsOf(t, texts, opts)
		expectEqual(t, "pairs", got.Pairs, pairs.Pairs)
		expectEqual(t, "findings", dedupOf(t, texts, opts).Findings, deduped.Findings)
		if got.Funnel != pairs.Funnel || *got.Audit != *pairs.Audit {
			t.Errorf("%d threads: got %+v and %+v, want %+v and %+v", threads, got.Funnel, got.Audit, pairs.Funnel, pairs.Audit)
		}
	}
}

// Work is counted in comparisons, since a test takes no timings.
func TestFamiliesTakeLinearWork(t *testing.T) {
	const n = 30_000
	for family, held := range map[synthetic.Family]bool{synthetic.Copies: false, synthetic.Endings: true, synthetic.Numbered: true, synthetic.NearMisses: false} {
		for _, drop := range []engine.Verdict{engine.Same, engine.Similar} {
			got := dedupOf(t, family.Lines(n), engine.Options{Drop: drop})
			if got.Funnel.Compared > 1000*n || got.Funnel.Candidates > 100*n {
				t.Errorf("%s, drop %s: %+v", family, drop, got.Funnel)
			}
			if family == synthetic.Numbered && got.Dropped > 0 || drop == engine.Same && (got.Held > n*9/10) != held {
				t.Errorf("%s, drop %s: dropped %d and held %d", family, drop, got.Dropped, got.Held)
			}
		}
	}
}
