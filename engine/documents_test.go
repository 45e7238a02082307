package engine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func story(random *rand.Rand, words int) []string {
	story := make([]string, words)
	for i := range story {
		for range 2 + random.IntN(6) {
			story[i] += string(rune('a' + random.IntN(12)))
		}
	}
	return story
}

func TestAStoryMatchesItsCutCopyButNotItsShuffle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 6))
	var texts []string
	for range 200 {
		words := story(random, 100+random.IntN(900))
		texts = append(texts, strings.Join(words, " "), strings.Join(words[3:], " "))
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		texts = append(texts, strings.Join(words, " "))
	}
	got := pairsOf(t, texts, engine.Options{})
	if got.Settings.Preset != engine.Document || len(got.Pairs) != 200 {
		t.Fatalf("got %d pairs with %+v", len(got.Pairs), got.Settings)
	}
	for i, p := range got.Pairs {
		if p.A != 3*i || p.B != 3*i+1 {
			t.Fatalf("got %+v", p)
		}
	}
}

func TestAutoPicksByTypicalLength(t *testing.T) {
	for text, want := range map[string]engine.Preset{
		"怎么收费": engine.Question, strings.Repeat("word ", 25): engine.Question,
		strings.Repeat("字", 140): engine.Post, strings.Repeat("word ", 56): engine.Post,
		strings.Repeat("字", 300): engine.Document, strings.Repeat("word ", 120): engine.Document,
	} {
		texts := []string{"a", "", "", "", text, text, strings.Repeat("long ", 1000)}
		if got := pairsOf(t, texts, engine.Options{}).Settings.Preset; got != want {
			t.Errorf("%d bytes: got %s, want %s", len(text), got, want)
		}
	}
}

func TestAutoMeasuresWhatIsCompared(t *testing.T) {
	texts, instruction := []string{strings.Repeat("Answer well. ", 50) + "Q: why"}, regexp.MustCompile(`^.*Q: `)
	if got := pairsOf(t, texts, engine.Options{Ignore: []*regexp.Regexp{instruction}}).Settings.Preset; got != engine.Question {
		t.Errorf("got %s", got)
	}
}

func TestLongTextsAmongQuestionsAreNotSimilarByBigrams(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	a, b := strings.Join(story(random, 2000), " "), strings.Join(story(random, 2000), " ")
	texts := []string{"one", "two", "three", "four", a, b, a}
	for _, method := range []engine.Method{engine.MinHash, engine.Exact, engine.Reference} {
		got := pairsOf(t, texts, engine.Options{Method: method})
		if got.TooLong != 3 || !slices.Equal(got.Pairs, []engine.Pair{{A: 4, B: 6, Similarity: 1}}) {
			t.Errorf("%s: got %v, with %d too long", method, got.Pairs, got.TooLong)
		}
	}
	if got := pairsOf(t, texts, engine.Options{Shingle: engine.Chars(2)}); got.TooLong != 0 || len(got.Pairs) != 2 {
		t.Errorf("an explicit shingle gives %v, with %d too long", got.Pairs, got.TooLong)
	}
}

func TestRealDocuments(t *testing.T) {
	for _, name := range []string{"en-docs", "zh-docs"} {
		t.Run(name, func(t *testing.T) {
			texts := realTexts(t, "corpora/"+name+".jsonl.gz")
			got, exact := pairsOf(t, texts, engine.Options{}), pairsOf(t, texts, engine.Options{Method: engine.Exact})
			if missed := missedBy(t, got.Pairs, exact.Pairs); got.Settings.Preset != engine.Document || missed > 1 {
				t.Errorf("missed %d with %+v", missed, got.Settings)
			}
		})
	}
}

func TestCompareAgreesWithDedup(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	for range 300 {
		texts, opts := synthetic.Mutants(random, 2, 1, 12, 2), randomOptions(random)
		opts.Recall = sure
		c, err := engine.Compare(texts[0], texts[1], opts)
		if err != nil {
			t.Fatal(err)
		}
		want := engine.Finding{Similarity: c.Similarity}
		if findings := dedupOf(t, texts, opts).Findings; len(findings) > 0 {
			want = findings[0]
		}
		union := len(c.Shared) + len(c.OnlyA) + len(c.OnlyB)
		if c.Verdict != want.Verdict || c.Similarity != want.Similarity || c.Similarity != float64(len(c.Shared))/float64(max(union, 1)) {
			t.Fatalf("%q: got %+v, want %+v", texts, c, want)
		}
	}
}

func TestPlanSeesATextThatDominates(t *testing.T) {
	f, err := engine.Plan(t.Context(), engine.Slice(synthetic.Copies.Lines(300_000)), engine.Options{})
	if err != nil || f.Copies < 299_000 || f.Memory < 50<<20 {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestPlanForetellsTheRun(t *testing.T) {
	for n, tolerance := range map[int]float64{1500: 0, 200_000: 0.25} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			texts := engine.Slice(synthetic.Questions(n, 2))
			f, err := engine.Plan(t.Context(), texts, engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			run, foretold := pairsOf(t, texts, engine.Options{}), int64(0)
			for _, step := range f.Histogram[:3] {
				foretold += step.Pairs
				c, _ := engine.Compare(texts[step.Example.A], texts[step.Example.B], engine.Options{})
				if step.Pairs > 0 && (c.Similarity != step.Example.Similarity || c.Similarity < step.From) {
					t.Errorf("the example of %+v has similarity %v", step, c.Similarity)
				}
			}
			if off := float64(foretold)/float64(run.Funnel.Confirmed) - 1; f.Settings != run.Settings || max(off, -off) > tolerance {
				t.Errorf("foretold %d pairs with %+v, got %d with %+v", foretold, f.Settings, run.Funnel.Confirmed, run.Settings)
			}
		})
	}
}
