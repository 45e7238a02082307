package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/testutil/decisions"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func same(keeper, other string) engine.Decision {
	return engine.Decision{A: keeper, B: other, Judgement: engine.JudgedSame, Keep: engine.KeepA}
}

func different(a, b string) engine.Decision {
	return engine.Decision{A: a, B: b, Judgement: engine.JudgedDifferent}
}

func byDifference(d engine.Decision) engine.Decision {
	d.ByDifference = true
	return d
}

func anywhere(d engine.Decision) engine.Decision {
	d.ByDifference, d.Anywhere = true, true
	return d
}

func isNew(text string) engine.Decision {
	return engine.Decision{A: text, OnRecord: true, Judgement: engine.JudgedDifferent}
}

// outline writes a result as "1>0 2?0 !3": 1 is dropped for 0, 2 is held against 0, decision 3 is overruled.
func outline(r *engine.DedupResult) string {
	var parts []string
	for _, f := range r.Findings {
		parts = append(parts, fmt.Sprint(f.Record, map[bool]string{true: ">", false: "?"}[f.Dropped], f.Match))
	}
	for _, o := range r.Overruled {
		parts = append(parts, fmt.Sprint("!", o.Decision))
	}
	return strings.Join(parts, " ")
}

func TestDecisions(t *testing.T) {
	const (
		a, aSpelled, aAgain = "花呗逾期还款会影响信用吗", "花呗逾期还款，会影响信用吗", "花呗逾期还款会影响信用吗？"
		b, c                = "蚂蚁" + a, a + "亲"
		far, further        = "没有关系的问题", "完全另一回事情"
		x, y                = "借呗提前结清有手续费用吗", "蚂蚁借呗提前结清有手续费用吗"
	)
	type decisions = []engine.Decision
	open := engine.Decision{A: b, B: a, Judgement: engine.JudgedOpen}
	for name, test := range map[string]struct {
		texts     []string
		decisions decisions
		drop      engine.Verdict
		pool      engine.Slice
		want      string
	}{
		"none":                      {texts: []string{a, b}, want: "1?0"},
		"same drops the later":      {texts: []string{b, a}, decisions: decisions{{A: a, B: b, Judgement: engine.JudgedSame}}, want: "1>0"},
		"same names the keeper":     {texts: []string{b, aAgain, b}, decisions: decisions{same(a, b)}, want: "0>1 2>1"},
		"same needs no match":       {texts: []string{a, far}, decisions: decisions{same(a, far)}, want: "1>0"},
		"the keeper is absent":      {texts: []string{b, far}, decisions: decisions{same(a, b)}},
		"different is not held":     {texts: []string{b, aAgain}, decisions: decisions{different(a, b)}, drop: engine.Similar},
		"the latest wins":           {texts: []string{a, b}, decisions: decisions{same(a, b), different(b, aAgain)}},
		"open takes back":           {texts: []string{a, b}, decisions: decisions{same(a, b), open}, want: "1?0"},
		"spellings are parted":      {texts: []string{a, aSpelled, aSpelled, a, aAgain}, decisions: decisions{different(a, aSpelled)}, want: "2>1 3>0 4>0"},
		"a spelling is chosen":      {texts: []string{a, aSpelled}, decisions: decisions{same(aSpelled, a)}, want: "0>1"},
		"over all the others":       {texts: []string{a, aAgain, aSpelled}, decisions: decisions{same(aSpelled, a)}, want: "0>2 1>2"},
		"equal bytes never part":    {texts: []string{a, a}, decisions: decisions{different(a, a)}, want: "1>0"},
		"parted from a copy":        {texts: []string{aAgain, a, aSpelled}, decisions: decisions{different(a, aSpelled)}, want: "1>0 2?0 !0"},
		"one spelling is dropped":   {texts: []string{far, a, aSpelled}, decisions: decisions{different(a, aSpelled), same(far, aSpelled)}, want: "2>0"},
		"no chain":                  {texts: []string{a, far, further}, decisions: decisions{same(a, far), same(far, further)}, want: "1>0 !1"},
		"the keeper is similar":     {texts: []string{a, b, far}, decisions: decisions{same(b, far)}, drop: engine.Similar, want: "1>0 !0"},
		"a circle":                  {texts: []string{a, far, further}, decisions: decisions{same(a, far), same(far, further), same(further, a)}, want: "!0 !1 !2"},
		"a contradiction":           {texts: []string{a, b, c}, decisions: decisions{same(a, b), same(a, c), different(b, c)}, drop: engine.Similar, want: "!0 !1"},
		"the pool is never dropped": {texts: []string{b}, pool: engine.Slice{a}, decisions: decisions{same(b, a)}, want: "!0"},
		"a difference is the same":  {texts: []string{x, y, y + "亲"}, decisions: decisions{byDifference(same(a, b))}, want: "1>0 2?0"},
		"a difference matters":      {texts: []string{y, x}, decisions: decisions{byDifference(different(a, b))}, drop: engine.Similar},
		"only at the opening":       {texts: []string{x, x + "蚂蚁"}, decisions: decisions{byDifference(same(a, b))}, want: "1?0"},
		"a pair outranks it":        {texts: []string{a, b, x, y}, decisions: decisions{different(x, y), byDifference(same(a, b))}, want: "1>0"},

		"anywhere":                     {texts: []string{x, x + "蚂蚁"}, decisions: decisions{anywhere(same(a, b))}, want: "1>0"},
		"a place outranks it":          {texts: []string{x, y}, decisions: decisions{byDifference(different(a, b)), anywhere(same(a, b))}},
		"every edit is the same":       {texts: []string{x + "亲", y}, decisions: decisions{byDifference(same(a, b)), byDifference(same(a, c))}, want: "1>0"},
		"one edit matters":             {texts: []string{x + "亲", y}, decisions: decisions{byDifference(same(a, b)), byDifference(different(a, c))}},
		"one edit is open":             {texts: []string{x + "亲", y}, decisions: decisions{byDifference(different(a, b))}, want: "1?0"},
		"a moved word is no two edits": {texts: []string{"蚂蚁" + x, x + "蚂蚁"}, decisions: decisions{anywhere(same(a, b))}, want: "1?0"},
		"kept by a pair":               {texts: []string{a, b, far}, decisions: decisions{different(b, far), byDifference(same(x, y))}, want: "1?0"},
		"kept as a keeper":             {texts: []string{a, b, far}, decisions: decisions{same(b, far), byDifference(same(x, y))}, want: "1?0 2>1"},
		"kept by a difference":         {texts: []string{b + "亲", a, b}, decisions: decisions{byDifference(different(a, c)), different(a, b+"亲"), byDifference(same(x, y))}, want: "2?1"},
		"not kept by a mix of edits":   {texts: []string{a, b, c}, decisions: decisions{byDifference(different(a, b)), byDifference(same(a, c))}, want: "2>0"},
		"two are restored":             {texts: []string{a, aSpelled, aAgain}, decisions: decisions{different(a, aSpelled), different(a, aAgain)}},
		"two similar are restored":     {texts: []string{a, b, c}, decisions: decisions{different(a, b), different(a, c)}, drop: engine.Similar, want: "2?1"},
		"new":                          {texts: []string{a, c, b, b}, decisions: decisions{isNew(b)}, drop: engine.Similar, want: "1>0 3>2"},
		"new is taken back":            {texts: []string{a, b}, decisions: decisions{isNew(b), {A: b, OnRecord: true, Judgement: engine.JudgedOpen}}, want: "1?0"},
		"new outranks same":            {texts: []string{a, b}, decisions: decisions{isNew(b), same(a, b)}, want: "!1"},
		"a new keeper":                 {texts: []string{a, b}, decisions: decisions{isNew(a), same(a, b)}, want: "1>0"},
		"a spelling is new":            {texts: []string{aSpelled}, pool: engine.Slice{a, b}, decisions: decisions{{A: aSpelled, B: a, OnRecord: true, Judgement: engine.JudgedDifferent}}},
		"numbers stay":                 {texts: []string{a + "1", a + "2", a + "2亲"}, decisions: decisions{{Kind: engine.KindNumbers, Judgement: engine.JudgedDifferent}}, want: "2?1"},
	} {
		for _, rules := range []*engine.Rules{nil, new(engine.Rules)} {
			got := dedupOf(t, test.texts, engine.Options{Decisions: test.decisions, Drop: test.drop, Against: test.pool, Rules: rules})
			if outline(got) != test.want {
				t.Errorf("%s: got %q, want %q", name, outline(got), test.want)
			}
		}
	}
}

func TestADecidedPairHasItsVerdictEvenIfMinHashMissesIt(t *testing.T) {
	texts := []string{"订单超过7天还能申请退货退款吗", "订单超过15天还能申请退货退款吗"}
	got := dedupOf(t, texts, engine.Options{Bands: 1, Rows: 32, Decisions: []engine.Decision{same(texts[0], texts[1])}})
	if got.Funnel.Confirmed != 0 || got.Findings[0].Verdict != engine.Conflict {
		t.Errorf("got %+v", got)
	}
}

func TestADifferenceIsSettledWithinALargeFamily(t *testing.T) {
	texts := synthetic.Endings.Lines(3000)
	got := dedupOf(t, texts, engine.Options{Decisions: []engine.Decision{byDifference(same(texts[0], texts[2999]))}})
	if last := got.Findings[len(got.Findings)-1]; !last.Dropped || !last.Decided || last.Match != 0 {
		t.Errorf("got %+v", last)
	}
}

// Some of the tables are families that crowd their buckets.
func TestWideDecisionsEqualBruteForce(t *testing.T) {
	decided := 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 11))
		opts := randomOptions(random)
		texts := synthetic.Mutants(random, 50, 2, 14, 2)
		if seed%8 == 0 {
			texts = synthetic.Mutants(random, 500, 1, 24, 3)
			opts.Shingle, opts.Threshold = engine.Chars(2), 0.6
		}
		opts.Recall, opts.Decisions = sure, decisions.Wide(random, texts)
		var records engine.Texts = engine.Slice(texts)
		if seed%3 == 0 {
			rows := synthetic.Table(random, texts)
			records, opts.Against = recordsOf(rows[10:]), recordsOf(rows[:10])
		}
		got, err := engine.Dedup(t.Context(), records, opts)
		if err != nil {
			t.Fatal(err)
		}
		expectEqual(t, fmt.Sprint("seed ", seed), got.Findings, newTableOracle(records, opts, got.Settings).findings())
		for _, f := range got.Findings {
			if f.Decided {
				decided++
			}
		}
	}
	if decided < 250 {
		t.Errorf("only %d records were dropped by a decision", decided)
	}
}

// Whatever people decide, no text is dropped for one that is gone, or without
// leave, and no settled pair is put to them again.
func TestRandomDecisionsKeepThePromises(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 9))
		texts, opts := synthetic.Mutants(random, []int{30, 30, 30, 400}[seed%4], 2, 14, 2), randomOptions(random)
		opts.Recall = sure
		latest := map[[2]string]engine.Decision{}
		o := newOracle(texts, engine.Options{}, dedupOf(t, texts, opts).Settings)
		originals := o.originals()
		key := func(i, j int) [2]string {
			a, b := texts[originals[i]], texts[originals[j]]
			return [2]string{min(a, b), max(a, b)}
		}
		for range random.IntN(40) {
			i, j := random.IntN(len(texts)), random.IntN(len(texts))
			if o.normal[i] == o.normal[j] {
				continue
			}
			d := []engine.Decision{same(texts[i], texts[j]), different(texts[i], texts[j])}[random.IntN(2)]
			opts.Decisions, latest[key(i, j)] = append(opts.Decisions, d), d
		}
		got := dedupOf(t, texts, opts)
		for _, f := range got.Findings {
			d, settled := latest[key(f.Record, f.Match)]
			allowed := settled && f.Dropped && d.Judgement == engine.JudgedSame && f.Decided ||
				!settled && !f.Decided && f.Verdict != engine.NoMatch && (!f.Dropped || f.Verdict >= o.Drop)
			want := o.best(f.Record, []int{f.Match})
			if f.Decided { // a copy goes the way of its original
				want = o.best(originals[f.Record], []int{f.Match})
			}
			if originals[f.Record] != f.Record && !f.Dropped {
				want = o.ofCopy(f.Record, f.Match)
			}
			if !allowed || !got.Keeps(f.Match) || f.Verdict != want.Verdict || f.Verdict != engine.NoMatch && f.Similarity != want.Similarity {
				t.Fatalf("seed %d: got %+v under %+v; the pair is %+v", seed, f, d, want)
			}
		}
	}
}

func TestNoSettledPairIsHeldAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 10))
	texts := slices.Concat(synthetic.Questions(3000, 3), synthetic.Mutants(random, 600, 3, 20, 3))
	var opts engine.Options
	settled := map[[2]string]bool{}
	for night := range 4 {
		got := dedupOf(t, texts, opts)
		for _, f := range got.Findings {
			a, b := strings.TrimSpace(texts[f.Match]), strings.TrimSpace(texts[f.Record])
			if pair := [2]string{min(a, b), max(a, b)}; !f.Dropped && settled[pair] {
				t.Fatalf("night %d: %q is held again", night, pair)
			} else if !f.Dropped {
				d := []func(a, b string) engine.Decision{same, different}[random.IntN(2)](texts[f.Match], texts[f.Record])
				opts.Decisions, settled[pair] = append(opts.Decisions, d), true
			}
		}
		for range 300 {
			texts = append(texts, " "+texts[random.IntN(len(texts))])
		}
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	}
	if len(settled) < 300 {
		t.Errorf("only %d pairs were put to the test", len(settled))
	}
}
