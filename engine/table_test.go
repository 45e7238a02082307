package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func recordsOf(rows []synthetic.Row) (records engine.Records) {
	for _, row := range rows {
		records = append(records, engine.Record{Text: row.Text, Content: engine.ContentOf(row.Cells)})
	}
	return records
}

func dedupTable(t *testing.T, table engine.Texts, opts engine.Options) *engine.DedupResult {
	t.Helper()
	result, err := engine.Dedup(t.Context(), table, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPromisesOnTables(t *testing.T) {
	for seed := range uint64(160) {
		random := rand.New(rand.NewPCG(seed, 5))
		opts, count := randomOptions(random), random.IntN(80)
		if seed%16 == 0 { // enough to crowd the buckets
			count, opts.Shingle, opts.Threshold = 900, engine.Chars(2), 0.6
		}
		table := recordsOf(synthetic.Table(random, synthetic.Mutants(random, count, 1+random.IntN(3), 16, random.IntN(4))))
		if random.IntN(3) == 0 {
			pool := synthetic.Table(random, synthetic.Mutants(random, 20, 1, 16, 2))
			for i := range min(len(pool), len(table)) {
				pool[i].Text = table[i].Text
				delete(pool[i].Cells, "picture")
			}
			opts.Against = recordsOf(pool)
		}
		opts.Recall, opts.Method = sure, []engine.Method{engine.MinHash, engine.Exact}[seed%2]
		got := dedupTable(t, table, opts)
		expectEqual(t, fmt.Sprint("seed ", seed), got.Findings, newTableOracle(table, opts, got.Settings).findings())
	}
}

func TestACopyIsNotDroppedThroughItsOriginal(t *testing.T) {
	got := dedupOf(t, []string{"请问Who is WHO", "who is who", "Who is who"}, engine.Options{Drop: engine.Reworded})
	if outline(got) != "1>0 2?0" || got.Reason(got.Findings[1]) != "a capital differs" {
		t.Errorf("got %+v", got.Findings)
	}
}

func TestDecisionsOnContent(t *testing.T) {
	const q, similar = "这个信号灯表示什么意思", "这个红色信号灯表示什么意思"
	row := func(text, picture string) engine.Record {
		return engine.Record{Text: text, Content: engine.ContentOf(map[string]string{"picture": picture})}
	}
	on := func(d engine.Decision, a, b string) engine.Decision {
		d.ContentA, d.ContentB, d.WithContent = row("", a).Content, row("", b).Content, true
		return d
	}
	three := engine.Records{row(q, "a"), row(q, "b"), row(q, "c"), row(q+"？", "c")}
	apart := engine.Records{row(q, "a"), row(similar, "b"), row(similar, "c")}
	for name, test := range map[string]struct {
		table    engine.Records
		decision engine.Decision
		want     string
	}{
		"same drops that record and its copies": {three, on(same(q, q), "a", "c"), "1?0 2>0 3>0"},
		"the later may be the keeper":           {three[:2], on(same(q, q), "b", "a"), "0>1"},
		"different settles that pair":           {three[:2], on(different(q, q), "a", "b"), ""},
		"other content is another record":       {three, on(same(q, q), "a", "z"), "1?0 2?0 3>2"},
		"an empty cell is not any cell":         {apart, on(same(q, similar), "a", ""), "1?0 2?1"},
		"a record without content is restored":  {engine.Records{row(q, "a"), row(q, "")}, on(different(q, q), "a", ""), ""},
		"texts alone let one record go":         {apart, same(q, similar), "1>0 2?0"},
		"texts alone part all records":          {apart, different(q, similar), "2?1"},
		"a difference says nothing of content":  {apart[:2], byDifference(same(q, similar)), "1?0"},
	} {
		got := dedupTable(t, test.table, engine.Options{Threshold: 0.6, Decisions: []engine.Decision{test.decision}})
		if outline(got) != test.want {
			t.Errorf("%s: got %q, want %q", name, outline(got), test.want)
		}
	}
}

// counted counts how often content is asked for, since a test takes no timings.
type counted struct {
	engine.Records
	calls atomic.Int64
}

func (c *counted) Content(i int) engine.Content {
	c.calls.Add(1)
	return c.Records.Content(i)
}

func TestOneStemWithManyPicturesTakesLinearWork(t *testing.T) {
	const n = 20_000
	var table engine.Records
	for i := range n {
		cells := map[string]string{"picture": fmt.Sprint(i, ".png"), "answer": string(rune('A' + i%4))}
		table = append(table, engine.Record{Text: "这个标志是什么意思", Content: engine.ContentOf(cells)})
	}
	table = slices.Concat(table, table[:n/2])
	for _, drop := range []engine.Verdict{engine.Same, engine.Reworded, engine.Similar} {
		c := &counted{Records: table}
		got := dedupTable(t, c, engine.Options{Drop: drop})
		if got.Dropped != n/2 || got.Held != n-1 || c.calls.Load() > 20*n || got.Funnel.Compared > 1000*n {
			t.Errorf("drop %s: dropped %d and held %d, after %d looks and %+v", drop, got.Dropped, got.Held, c.calls.Load(), got.Funnel)
		}
	}
}

func TestAnEditThatIsSettledKeepsPicturesLinear(t *testing.T) {
	const n = 6000
	var table engine.Records
	for i := range n {
		stem := "如图所示这个交通标志是什么" + []string{"意思", "含义", "意义"}[i%3]
		table = append(table, engine.Record{Text: stem, Content: engine.ContentOf(map[string]string{"picture": fmt.Sprint(i, ".png")})})
	}
	c, pictures := &counted{Records: table}, engine.Decision{Kind: engine.KindOfColumn("picture"), Judgement: engine.JudgedDifferent}
	got := dedupTable(t, c, engine.Options{Decisions: []engine.Decision{anywhere(same("什么意思", "什么含义")), pictures}})
	if len(got.Findings) > 0 || c.calls.Load() > 30*n {
		t.Errorf("%d findings after %d looks", len(got.Findings), c.calls.Load())
	}
}

func TestADecisionOnAColumnTakesLinearWork(t *testing.T) {
	const n = 20_000
	var table engine.Records
	for i := range n {
		cells := map[string]string{"picture": fmt.Sprint(i/2, ".png"), "note": fmt.Sprint(i)}
		table = append(table, engine.Record{Text: "这个标志是什么意思", Content: engine.ContentOf(cells)})
	}
	pictures := engine.Decision{Kind: engine.KindOfColumn("picture"), Judgement: engine.JudgedDifferent}
	notes := engine.Decision{Kind: engine.KindOfColumn("Note"), Judgement: engine.JudgedSame}
	for dropped, decisions := range map[int][]engine.Decision{0: {pictures}, n / 2: {pictures, notes}} {
		c := &counted{Records: table}
		got := dedupTable(t, c, engine.Options{Decisions: decisions})
		if got.Dropped != dropped || got.Held != n/2-dropped || c.calls.Load() > 30*n {
			t.Errorf("%v: dropped %d and held %d, after %d looks", decisions, got.Dropped, got.Held, c.calls.Load())
		}
	}
}
