package engine_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/testutil/corpora"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// A bruteItem is an item as the manual describes it, in plain words without labels.
type bruteItem struct {
	words   []string
	isStock []bool
}

func bruteItems(benchmark engine.Slice, k int) (items []bruteItem) {
	sharers := map[string]map[string]bool{}
	eachRun := func(words []string, visit func(at int, run string)) {
		for at := 0; at+k <= len(words); at++ {
			visit(at, strings.Join(words[at:at+k], " "))
		}
	}
	for _, text := range benchmark {
		eachRun(strings.Fields(text), func(_ int, run string) {
			if sharers[run] == nil {
				sharers[run] = map[string]bool{}
			}
			sharers[run][text] = true
		})
	}
	for _, text := range benchmark {
		item := bruteItem{strings.Fields(text), make([]bool, len(strings.Fields(text)))}
		eachRun(item.words, func(at int, run string) {
			for word := at; word < at+k && len(sharers[run]) >= 5; word++ {
				item.isStock[word] = true
			}
		})
		items = append(items, item)
	}
	return items
}

// coverage is zero unless the text contains the item.
func (item bruteItem) coverage(text string, opts engine.ContainOptions) float64 {
	k, fields := opts.Settled().Shingle.K, strings.Split(text, engine.FieldSeparator)
	all := " " + strings.Join(strings.Fields(strings.Join(fields, " ")), " ") + " "
	has := func(words []string) bool { return strings.Contains(all, " "+strings.Join(words, " ")+" ") }
	isCovered := make([]bool, len(item.words))
	for at := 0; at+k <= len(item.words); at++ {
		for word := at; word < at+k && has(item.words[at:at+k]); word++ {
			isCovered[word] = true
		}
	}
	own, covered, least := 0, 0, k
	for word, isStock := range item.isStock {
		if !isStock {
			own++
		}
		if !isStock && isCovered[word] {
			covered++
		}
	}
	leastCovered := min(own, cmp.Or(opts.Shingle.K, 10))
	if opts.AnyRun {
		least, leastCovered = 1, 1
	}
	switch share := float64(covered) / float64(own); {
	case len(item.words) == 0:
	case len(item.words) < k:
		for from := range fields {
			for to := from + 1; to <= len(fields); to++ {
				if slices.Equal(strings.Fields(strings.Join(fields[from:to], " ")), item.words) {
					return 1
				}
			}
		}
	case own < least && has(item.words):
		return 1
	case own >= least && covered >= leastCovered && share >= opts.Settled().Threshold:
		return share
	}
	return 0
}

func TestDecontaminateEqualsBruteForce(t *testing.T) {
	vocabulary := strings.Fields("red green blue 1 22 333 cat dog sun moon tree fish")
	ways := map[engine.ItemWay]int{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 17))
		pick, known := random.IntN, 2+random.IntN(len(vocabulary)-1)
		some := func(most int) (words []string) {
			for range pick(most + 1) {
				words = append(words, vocabulary[pick(known)])
			}
			return words
		}
		opts := engine.ContainOptions{Threshold: []float64{0, 0.1, 0.3, 0.8, 1}[pick(5)], Threads: 1 + pick(3)}
		opts.AnyRun = opts.Threshold == 0 && pick(2) == 0
		if pick(3) > 0 {
			opts.Shingle = engine.Words(1 + pick(14))
		}
		var benchmarks []engine.Texts
		var all []string
		for range 1 + pick(3) {
			instruction, items := some(15), engine.Slice{}
			for range pick(30) {
				words := slices.Concat([][]string{nil, instruction}[pick(2)], some([]int{3, 40}[pick(2)]))
				items = append(items, slices.Repeat([]string{strings.Join(words, " ")}, 1+pick(8)/7*5)...)
			}
			benchmarks, all = append(benchmarks, items), append(all, items...)
		}
		var texts engine.Slice
		for range 25 {
			words := some(10)
			for range min(pick(3), len(all)) {
				joint := [][]string{nil, {engine.FieldSeparator}}[pick(2)]
				words = slices.Concat(words, joint, strings.Fields(all[pick(len(all))]), joint, some(4))
			}
			for range min(pick(4), len(words)) {
				words[pick(len(words))] = []string{"other", engine.FieldSeparator}[pick(2)]
			}
			texts = append(texts, strings.Join(words, " "))
		}

		got := make([][]engine.Hit, len(texts))
		for _, c := range must(engine.Decontaminate(t.Context(), texts, benchmarks, opts)) {
			for _, hit := range c.Hits {
				if hit.Passage == "" || !strings.Contains(texts[c.Record], hit.Passage) {
					t.Fatalf("seed %d: the passage %q is not in %q", seed, hit.Passage, texts[c.Record])
				}
				hit.Passage = ""
				got[c.Record] = append(got[c.Record], hit)
			}
		}
		want, tests := make([][]engine.Hit, len(texts)), must(engine.NewTestSet(t.Context(), benchmarks, opts))
		for b, benchmark := range benchmarks {
			for number, item := range bruteItems(benchmark.(engine.Slice), opts.Settled().Shingle.K) {
				for i, text := range texts {
					if coverage := item.coverage(text, opts); coverage > 0 {
						want[i] = append(want[i], engine.Hit{Benchmark: b, Item: number, Coverage: coverage})
						ways[tests.Way(b, number)]++
					}
				}
			}
		}
		for i := range texts {
			slices.SortStableFunc(want[i], func(a, b engine.Hit) int { return cmp.Compare(b.Coverage, a.Coverage) })
			if !slices.Equal(got[i], want[i]) {
				t.Fatalf("seed %d, %+v, %q:\ngot  %v\nwant %v", seed, opts, texts[i], got[i], want[i])
			}
		}
	}
	if ways[engine.ItemByRuns] < 100 || ways[engine.ItemWhole] < 100 || ways[engine.ItemAsField] < 100 {
		t.Errorf("too few hits of some way: %v", ways)
	}
}

func TestWhatHidesAnItemAndWhatConvicts(t *testing.T) {
	const instruction = "Read the following question with care, think step by step, and then give only the final answer. "
	items := engine.Slice{
		"Janet’s 1,000 ducks can't lay 2.5 eggs per day, can they? It's Janet's farm.",
		"肺的下界相交于\x1f第5肋\x1f第6肋\x1f第7肋\x1f第8肋",
		"Which metal melts first? (A) tin (B) iron (C) gold (D) lead",
		"What is 3 + 4?",
		"",
	}
	for _, ending := range strings.Fields("north south east west up") {
		items = append(items, instruction+"Is it "+ending+"?")
	}
	items = append(items, instruction+"How many legs do seven spiders and two beetles have together?")
	tests := must(engine.NewTestSet(t.Context(), []engine.Texts{items}, engine.ContainOptions{}))
	const none = -1
	for text, want := range map[string]int{
		"Q: JANETS 1000 DUCKS CANT LAY 25 EGGS PER DAY CAN THEY ITS JANETS FARM A: no":        0,
		"janet s 1 000 ducks can t lay 2 5 eggs per day can they it s janet s farm":           0,
		"1. 肺的下界相交于（ ）A.第5肋 B.第6肋 C.第7肋 D.第8肋 答案：B":                                           1,
		"题：肺 的下界相交於 ①第５肋 ②第６肋 ③第７肋 ④第８肋":                                                      1,
		"题：肺的下界相交于\n第5肋\n第6肋\n第7肋\n第8肋":                                                       1,
		"Quiz. Which metal melts first? 1) tin 2) iron 3) gold 4) lead":                       2,
		"Quiz. Which metal melts first?\x1ftin\x1firon\x1fgold\x1flead":                       2,
		"Which metal melts first? Option A: tin Option B: iron Option C: gold Option D: lead": 2,
		"肺的下界相交于 选项A：第5肋 选项B：第6肋 选项C：第7肋 选项D：第8肋":                                             1,
		"Which metal melts first? Nobody knows.":                                              none,
		"You are helpful.\x1fwhat is 3+4\x1f7":                                                3,
		"What is 3 - 4?":                                                                      none,
		"Tell me: what is 3 + 4?":                                                             none,
		"":                                                                                    none,
		instruction + "Is it far?":                                                            none,
		"Now: " + instruction + "Is it south? Yes.":                                           6,
		"So, how many legs do seven spiders and two beetles have together?":                   10,
	} {
		got, hits := none, tests.Search(text)
		if len(hits) > 0 {
			got = hits[0].Item
		}
		if got != want || len(hits) > 1 || got != none && hits[0].Coverage != 1 {
			t.Errorf("%q has %+v, want item %d", text, hits, want)
		}
	}
}

func TestShortItemsInOtherSpellings(t *testing.T) {
	for _, c := range []struct {
		item, text string
		hits       int
	}{
		{"What is f(a) + f(b)?", "What is f(a) + f(b)?", 1},
		{"What is f(a) + f(b)?", "What is f + f?", 0},
		{"Which? A. x B. y C. < D. >", "Which? A. x B. y C. < D. >", 1},
		{"It's Janet's 1,000 ducks' farm", "Its Janets 1000 ducks farm", 1},
		{"It's Janet's 1,000 ducks' farm", "Its Janets 1000 ducks farm\x1fIt's Janet's 1,000 ducks' farm", 1},
		{"What is 3 - 4 * 5?", "What is 3 − 4 × 5?", 1},
		{"What is 3 − 4?", "What is 3.4?", 0},
	} {
		tests := must(engine.NewTestSet(t.Context(), []engine.Texts{engine.Slice{c.item}}, engine.ContainOptions{}))
		if hits := tests.Search(c.text); len(hits) != c.hits {
			t.Errorf("%q in %q: got %+v, want %d hits", c.item, c.text, hits, c.hits)
		}
	}
}

func TestACommonOpeningConvictsNobody(t *testing.T) {
	items := []engine.Texts{engine.Slice{"Which of the following is not a sign of phlebitis? Swelling or redness"}}
	texts := engine.Slice{
		"Which of the following is not a sign of inflation?",
		"Which of the following is not a sign of phlebitis?",
	}
	found := must(engine.Decontaminate(t.Context(), texts, items, engine.ContainOptions{}))
	if len(found) != 1 || found[0].Record != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestItemsThatDifferOnlyInSymbols(t *testing.T) {
	const instruction = "Complete the rest of the sequence, and close all of its parentheses: "
	for _, c := range []struct {
		start   string
		endings []string
		want    engine.ItemWay
	}{
		{instruction, []string{"[", "(", "<", "{", "[ ["}, engine.ItemAlike},
		{instruction, []string{"[", "(", "<", "[[", "[ [", "[ ["}, engine.ItemByRuns},
		{"Close: ", []string{"[", "(", "<", "{", "[ ["}, engine.ItemAlike},
		{"What is 3", []string{"+4", "-4", "*4", "/4", "^4"}, engine.ItemAsField},
	} {
		var items engine.Slice
		for _, ending := range c.endings {
			items = append(items, c.start+ending)
		}
		tests := must(engine.NewTestSet(t.Context(), []engine.Texts{items}, engine.ContainOptions{}))
		hits := tests.Search(items[0])
		if way := tests.Way(0, 0); way != c.want || (len(hits) == 0) != (way == engine.ItemAlike) {
			t.Errorf("%q: got the way %d, and %+v", items, way, hits)
		}
	}
}

func TestRepeatsOfEqualItemsTakeLittleMemory(t *testing.T) {
	const copies = 1000
	items := slices.Repeat(engine.Slice{"yes"}, copies)
	tests := must(engine.NewTestSet(t.Context(), []engine.Texts{items}, engine.ContainOptions{}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	hits := tests.Search(strings.Repeat("yes"+engine.FieldSeparator, copies))
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; len(hits) != copies || bytes > 8<<20 {
		t.Errorf("got %d hits in %d bytes", len(hits), bytes)
	}
}

func TestAnItemOfOneRepeatedWordIsOneRun(t *testing.T) {
	item := strings.Repeat("a ", 100_000)
	tests := must(engine.NewTestSet(t.Context(), []engine.Texts{engine.Slice{item}}, engine.ContainOptions{}))
	hits := tests.Search(strings.Repeat("a ", 8))
	if len(hits) != 1 || hits[0].Coverage != 1 || tests.Footprint() > int64(len(item)) {
		t.Errorf("got %+v from an index of %d bytes", hits, tests.Footprint())
	}
}

func TestRunsOfCharacters(t *testing.T) {
	opts := engine.ContainOptions{Shingle: engine.Chars(10), Threshold: 1}
	texts := engine.Slice{"so: in ter nationalspace st ation", "international"}
	found := must(engine.Decontaminate(t.Context(), texts, []engine.Texts{engine.Slice{"International Space Station"}}, opts))
	if len(found) != 1 || found[0].Hits[0].Passage != "in ter nationalspace st ation" {
		t.Errorf("got %+v", found)
	}
}

func TestDecontaminateNamesABadText(t *testing.T) {
	good, bad := engine.Slice{"a"}, engine.Slice{"a", "\xff"}
	for inTests, texts := range map[bool][2]engine.Slice{false: {bad, good}, true: {good, bad}} {
		_, err := engine.Decontaminate(t.Context(), texts[0], []engine.Texts{texts[1]}, engine.ContainOptions{})
		if refusal, ok := errors.AsType[*engine.TextError](err); !ok || refusal.Index != 1 || refusal.Against != inTests {
			t.Errorf("got %v", err)
		}
	}
}

func TestCompareGivesTheCoverageBothWays(t *testing.T) {
	c := must(engine.Compare("one two three", "Zero, one, two, three, four, five, six, seven, eight.", engine.Options{}))
	if c.AInB != 1 || c.BInA != 0 || !c.HasShort {
		t.Errorf("got %v and %v", c.AInB, c.BInA)
	}
}

func realField(path, name string) (texts engine.Slice) {
	for _, line := range must(corpora.Lines(path)) {
		var record map[string]any
		must(0, json.Unmarshal([]byte(line), &record))
		texts = append(texts, fmt.Sprint(record[name]))
	}
	return texts
}

func TestRealItemsPlantedInRealStories(t *testing.T) {
	english, chinese := realTexts(t, "corpora/en-docs.jsonl.gz"), realTexts(t, "corpora/zh-docs.jsonl.gz")
	long := slices.DeleteFunc(realTexts(t, "corpora/zh-questions.txt.gz"), func(q string) bool { return len(q) < 110 })
	word := regexp.MustCompile(`\p{Han}|[^\s\p{Han}]+`)
	for name, c := range map[string]struct{ items, stories engine.Slice }{
		"GSM8K":     {realField("corpora/benchmarks/gsm8k-test.jsonl.gz", "question"), english},
		"HumanEval": {realField("corpora/benchmarks/humaneval.jsonl.gz", "prompt"), english},
		"Chinese":   {long[:1000], chinese},
	} {
		random, benchmarks := rand.New(rand.NewPCG(1, 2)), []engine.Texts{c.items}
		tests, changedFound := must(engine.NewTestSet(t.Context(), benchmarks, engine.ContainOptions{})), 0
		for i, item := range c.items {
			isFound := func(planted string) bool {
				hits := tests.Search(c.stories[i] + "\nQ: " + planted + "\nA: 42\n" + c.stories[i+1])
				return slices.ContainsFunc(hits, func(hit engine.Hit) bool { return hit.Item == i })
			}
			if !isFound(item) {
				t.Errorf("%s: item %d is not found", name, i)
			}
			order := random.Perm(len(word.FindAllStringIndex(item, -1)))
			changes, at := (len(order)+10)/20, -1
			if isFound(word.ReplaceAllStringFunc(item, func(w string) string {
				at++
				return map[bool]string{true: " other ", false: w}[order[at] < changes]
			})) {
				changedFound++
			}
		}
		removed := must(engine.Decontaminate(t.Context(), c.stories, benchmarks, engine.ContainOptions{}))
		t.Logf("%s: %d of %d with changes; %d of %d stories", name, changedFound, len(c.items), len(removed), len(c.stories))
		if 100*changedFound < 97*len(c.items) || 1000*len(removed) > len(c.stories) {
			t.Errorf("%s: too few items are found, or too many stories removed", name)
		}
	}
}

// Each record gets the fate that it would get as the only one.
func TestOnlyAgainstLeavesTheTextsUncompared(t *testing.T) {
	for seed := range uint64(15) {
		random := rand.New(rand.NewPCG(seed, 5))
		all := synthetic.Mutants(random, 60, 1+random.IntN(4), 12, 2)
		texts := engine.Slice(slices.Concat(all[10:], all[5:30]))
		opts := engine.Options{
			Against: engine.Slice(all[:10]), Method: engine.Exact,
			Drop: []engine.Verdict{engine.Same, engine.Reworded, engine.Similar}[seed%3],
		}
		together := opts
		together.OnlyAgainst = true
		result := must(engine.Dedup(t.Context(), texts, together))
		for i := range texts {
			respells := func(earlier string) bool {
				return earlier != texts[i] && must(engine.Compare(earlier, texts[i], engine.Options{})).Verdict == engine.Same
			}
			if slices.ContainsFunc(texts[:i], respells) { // a copy goes by the match of its original
				continue
			}
			got, _ := result.Finding(i)
			want, _ := must(engine.Dedup(t.Context(), texts[i:i+1], opts)).Finding(0)
			if got.Record = 0; got != want {
				t.Fatalf("seed %d, %q: got %+v, want %+v", seed, texts[i], got, want)
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
