package engine_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// plantedPairs returns pairs of texts with the given numbers of bigrams, in
// common and each on its own. Different pairs share none, as good as surely.
func plantedPairs(random *rand.Rand, pairs, shared, own int) (texts []string) {
	text := func(n int) string {
		runes := make([]rune, n)
		for i := range runes {
			runes[i] = 0x4E00 + random.Int32N(20_000)
		}
		return string(runes)
	}
	for range pairs {
		common := text(shared + 1)
		texts = append(texts, common+text(own), text(own)+common)
	}
	return texts
}

func TestPairsAreFoundAtTheTextbookRate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 5))
	for _, c := range []struct{ pairs, shared, own int }{
		{20_000, 2, 1}, {20_000, 6, 1}, {20_000, 14, 3}, {10_000, 20, 10}, {3000, 120, 40}, {2000, 250, 50}, {600, 2400, 600},
	} {
		texts, similarity := plantedPairs(random, c.pairs, c.shared, c.own), float64(c.shared)/float64(c.shared+2*c.own)
		for _, b := range [][2]int{{1, 1}, {3, 2}, {8, 4}, {16, 8}, {26, 4}} {
			opts := engine.Options{Shingle: engine.Chars(2), Threshold: 0.45, Verbatim: true, Bands: b[0], Rows: b[1], Seed: random.Uint64()}
			found, n := 0.0, float64(c.pairs)
			for _, p := range pairsOf(t, texts, opts).Pairs {
				if p.A/2 == p.B/2 {
					found++
				}
			}
			chance := 1 - math.Pow(1-math.Pow(similarity, float64(b[1])), float64(b[0]))
			if deviation := math.Sqrt(n * chance * (1 - chance)); math.Abs(found-n*chance) > 4*deviation+1 {
				t.Errorf("%d shingles at %.2f, %v: found %v, want %.0f ± %.0f", c.shared+c.own, similarity, b, found, n*chance, deviation)
			}
		}
	}
}

func checkAudit(t *testing.T, texts []string) {
	t.Helper()
	all := pairsOf(t, texts, engine.Options{Method: engine.Exact, Audit: true})
	if all.Audit.Pairs == 0 || all.Audit.Recall != 1 {
		t.Errorf("the exact method has %+v", all.Audit)
	}
	for seed := range uint64(3) {
		got := pairsOf(t, texts, engine.Options{Bands: 16, Rows: 8, Seed: seed, Audit: true})
		truth := float64(got.Funnel.Confirmed) / float64(all.Funnel.Confirmed)
		if a := got.Audit; truth < a.Low || truth > a.High || a.High-a.Low > 0.3 {
			t.Errorf("seed %d: the recall is %v, but the audit has %+v", seed, truth, a)
		}
	}
}

func TestAuditCoversTheTrueRecall(t *testing.T) {
	t.Run("all sampled", func(t *testing.T) { checkAudit(t, synthetic.Questions(1500, 1)) })
	t.Run("generated", func(t *testing.T) { checkAudit(t, synthetic.Questions(50_000, 1)) })
	t.Run("real", func(t *testing.T) { checkAudit(t, realTexts(t, "corpora/zh-questions.txt.gz")) })
}

func TestRealCorporaGiveTheKnownAnswers(t *testing.T) {
	for _, line := range realTexts(t, "corpora/expected.tsv")[1:] {
		row := strings.Split(line, "\t")
		t.Run(strings.Join(row[:3], " "), func(t *testing.T) {
			texts, opts := realTexts(t, "corpora/"+row[0]), engine.Options{Verbatim: true, Method: engine.Exact}
			opts.Threshold, _ = strconv.ParseFloat(row[2], 64)
			if err := opts.Shingle.UnmarshalText([]byte(row[1])); err != nil {
				t.Fatal(err)
			}
			exact, sum := pairsOf(t, texts, opts), sha256.New()
			for _, p := range exact.Pairs {
				_, _ = fmt.Fprintf(sum, "%d\t%d\n", p.A+1, p.B+1)
			}
			if got := fmt.Sprintf("%d %d %x", len(exact.Pairs), exact.Copies, sum.Sum(nil)); got != strings.Join(row[3:], " ") {
				t.Fatalf("the exact method gives %s, want %s", got, row[3:])
			}
			for opts.Method, opts.Seed = engine.MinHash, 1; opts.Seed <= 5; opts.Seed++ {
				missed := missedBy(t, pairsOf(t, texts, opts).Pairs, exact.Pairs)
				t.Logf("seed %d: missed %d of %d", opts.Seed, missed, exact.Funnel.Confirmed)
				if float64(missed) > 0.002*float64(exact.Funnel.Confirmed) {
					t.Errorf("seed %d missed too many", opts.Seed)
				}
			}
		})
	}
}

// missedBy also fails on any pair that is not among all.
func missedBy(t *testing.T, found, all []engine.Pair) int {
	t.Helper()
	rest := all
	for _, p := range found {
		at := slices.Index(rest, p)
		if at < 0 {
			t.Fatalf("%+v is a false pair", p)
		}
		rest = rest[at+1:]
	}
	return len(all) - len(found)
}

func TestArticlePool(t *testing.T) {
	texts, opts := realTexts(t, "cases/article-pool.txt"), engine.Options{Threshold: 0.6, Drop: engine.Similar}
	pairs := pairsOf(t, texts, opts).Pairs
	planted := slices.DeleteFunc(slices.Clone(pairs), func(p engine.Pair) bool { return p.A < 72 })
	if len(pairs) != 400 || len(planted) != 4 {
		t.Errorf("got %d pairs, with these planted: %v", len(pairs), planted)
	}
	for _, f := range dedupOf(t, texts, opts).Findings {
		if f.Dropped != (f.Record >= 72) {
			t.Errorf("got %+v", f)
		}
	}
}
