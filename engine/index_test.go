package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/testutil/decisions"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// columned is a table with the same columns whichever of them its records fill.
type columned struct {
	engine.Records
	columns []string
}

func (c columned) ContentColumns() []string { return c.columns }

// mirrored is an index, and beside it the pool that it should hold.
type mirrored struct {
	*engine.Index
	pool columned
	ids  []int // of the pool's records
	opts engine.Options
}

func mirror(t *testing.T, pool columned, opts engine.Options) *mirrored {
	t.Helper()
	index, err := engine.NewIndex(t.Context(), pool, opts)
	if err != nil {
		t.Fatal(err)
	}
	m := &mirrored{Index: index, pool: columned{slices.Clone(pool.Records), pool.columns}, opts: opts}
	for id := range pool.Records {
		m.ids = append(m.ids, id)
	}
	return m
}

func (m *mirrored) add(t *testing.T, r engine.Record) {
	t.Helper()
	id, err := m.Add(r)
	if err != nil {
		t.Fatal(err)
	}
	m.pool.Records, m.ids = append(m.pool.Records, r), append(m.ids, id)
}

func (m *mirrored) remove(t *testing.T, at int) {
	t.Helper()
	if !m.Remove(m.ids[at]) || m.Remove(m.ids[at]) {
		t.Fatalf("record %d was not removed just once", m.ids[at])
	}
	m.pool.Records, m.ids = slices.Delete(m.pool.Records, at, at+1), slices.Delete(m.ids, at, at+1)
}

// check compares a match with what Dedup finds against the pool, and returns it.
func (m *mirrored) check(t *testing.T, r engine.Record) engine.Match {
	t.Helper()
	opts := m.opts
	opts.Against, opts.Method, opts.Threads = m.pool, engine.Exact, 1
	result := dedupTable(t, columned{engine.Records{r}, m.pool.columns}, opts)
	var want engine.Match
	f, wanted := result.Finding(0)
	if wanted {
		want = engine.Match{
			ID: m.ids[f.Match], Text: m.pool.Text(f.Match), Verdict: f.Verdict, Reason: result.Reason(f),
			Similarity: f.Similarity, Dropped: f.Dropped, Decided: f.Decided,
		}
	}
	got, found, err := m.Match(t.Context(), r)
	if err != nil || found != wanted || got != want || m.Len() != len(m.ids) {
		t.Fatalf("%q under %+v:\ngot  %+v, %v\nwant %+v", r, m.Settings(), got, err, want)
	}
	return got
}

// randomDecisions are on pairs of the records, on single ones, and wide.
func randomDecisions(random *rand.Rand, records engine.Records, texts []string) (all []engine.Decision) {
	if random.IntN(3) > 0 {
		all = decisions.Wide(random, texts)
	}
	for range random.IntN(3) * len(records) / 2 {
		a, b := records[random.IntN(len(records))], records[random.IntN(len(records))]
		open := engine.Decision{A: a.Text, B: b.Text, Judgement: engine.JudgedOpen}
		apart := different(a.Text, b.Text)
		d := []engine.Decision{same(a.Text, b.Text), apart, apart, apart, apart, open, isNew(a.Text)}[random.IntN(7)]
		if random.IntN(2) == 0 {
			d.ContentA, d.ContentB = a.Content, b.Content
		}
		all = append(all, d)
	}
	return all
}

func TestAnIndexEqualsDedupAgainstItsPool(t *testing.T) {
	met := map[string]int{}
	for seed := range uint64(90) {
		random := rand.New(rand.NewPCG(seed, 18))
		opts := randomOptions(random)
		texts := synthetic.Mutants(random, 60, 1+random.IntN(4), []int{2, 6, 14, 30}[random.IntN(4)], 1+random.IntN(3))
		if seed%10 == 0 { // a family, which fills long lists and several segments
			texts = synthetic.Mutants(random, 700, 1, 24, 1+random.IntN(3))
			opts.Shingle, opts.Threshold = engine.Chars(2), 0.6
		}
		all := columned{Records: recordsOf(synthetic.Table(random, texts)), columns: synthetic.ContentColumns}
		if seed%3 > 0 {
			all.columns = nil
			for i := range all.Records {
				all.Records[i].Content = ""
			}
		}
		if random.IntN(2) == 0 {
			opts.Decisions = randomDecisions(random, all.Records, texts)
		}

		const rounds, asked = 3, 6
		start := random.IntN(2) * random.IntN(len(texts))
		m := mirror(t, columned{all.Records[:start], all.columns}, opts)
		for range rounds {
			for range asked {
				match := m.check(t, all.Records[random.IntN(len(texts))])
				met[match.Verdict.String()]++
				met[fmt.Sprint("decided ", match.Decided)]++
			}
			for range len(texts) / 2 {
				if len(m.ids) > 0 && random.IntN(3) == 0 {
					m.remove(t, random.IntN(len(m.ids)))
				} else {
					m.add(t, all.Records[random.IntN(len(texts))])
				}
			}
		}
	}
	for _, outcome := range []string{"same", "reworded", "similar", "variant", "conflict", "none", "decided true"} {
		if met[outcome] < 5 {
			t.Errorf("the cases have %d of %q, which is too few", met[outcome], outcome)
		}
	}
}

func plainRecords(texts []string) columned {
	records := make(engine.Records, len(texts))
	for i, text := range texts {
		records[i].Text = text
	}
	return columned{Records: records}
}

func TestAnIndexFindsTheBestOfAFamily(t *testing.T) {
	for _, family := range []synthetic.Family{synthetic.Copies, synthetic.Endings, synthetic.Numbered, synthetic.LongNumbers} {
		all := plainRecords(family.Lines(1204))
		m := mirror(t, columned{Records: all.Records[:1200]}, engine.Options{})
		m.remove(t, 0)
		for _, r := range all.Records[1199:] {
			m.check(t, r)
		}
	}
}

// The lists of this family are long enough for a search by class, which must not lose what only conflicts.
func TestAnIndexEqualsDedupWithinACrowd(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 18))
	var texts []string
	for range 2500 {
		ending := []string{"", "", "呢亲", "谢谢", "不急"}[random.IntN(5)]
		texts = append(texts, fmt.Sprintf("订单%010b什么时候才能安排发货%s", random.IntN(1024), ending))
	}
	all := plainRecords(texts)
	byNumbers := engine.Decision{Kind: engine.KindNumbers, Judgement: engine.JudgedDifferent}
	for _, decided := range [][]engine.Decision{{isNew(texts[0] + "急")}, {byNumbers}} {
		m := mirror(t, columned{Records: all.Records[6:]}, engine.Options{Decisions: decided})
		m.check(t, engine.Record{Text: texts[0] + "急"})
		for _, r := range all.Records[:6] {
			m.check(t, r)
		}
	}
}

func TestAnIndexTellsPicturesUnderOneStemApart(t *testing.T) {
	picture := func(i int) engine.Record {
		return engine.Record{Text: "如图，求阴影部分的面积", Content: engine.ContentOf(map[string]string{"picture": fmt.Sprint(i, ".png")})}
	}
	bank := columned{columns: []string{"picture"}}
	for i := range 300 {
		bank.Records = append(bank.Records, picture(i))
	}
	onPictures := engine.Decision{Kind: engine.KindOfColumn("picture"), Judgement: engine.JudgedDifferent}
	for _, decided := range [][]engine.Decision{nil, {onPictures}} {
		m := mirror(t, bank, engine.Options{Decisions: decided})
		known, unknown := m.check(t, picture(250)), m.check(t, picture(300))
		if known.ID != 250 || !known.Dropped || unknown.Dropped || (unknown.Verdict == engine.Conflict) != (decided == nil) {
			t.Errorf("got %+v and %+v", known, unknown)
		}
	}
}

func TestAnIndexMissesNothingAsItGrows(t *testing.T) {
	index, err := engine.NewIndex(t.Context(), nil, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 18))
	for n := range 4000 {
		if _, err := index.Add(engine.Record{Text: distinct(10*n, 8)}); err != nil {
			t.Fatal(err)
		}
		// Three more characters leave 7 of 10 bigrams: just the threshold.
		earlier := random.IntN(n + 1)
		match, _, err := index.Match(t.Context(), engine.Record{Text: distinct(10*earlier, 8) + "甲乙丙"})
		if err != nil || match.ID != earlier || match.Similarity != 0.7 {
			t.Fatalf("record %d of %d: got %+v, %v", earlier, n+1, match, err)
		}
	}
}

// In quadratic time, this takes minutes.
func TestEachRemovedRepeatLeavesItsPlaceToTheNext(t *testing.T) {
	const loaded, added = 300_000, 300
	r := engine.Record{Text: "one text"}
	m := mirror(t, columned{Records: slices.Repeat(engine.Records{r}, loaded)}, engine.Options{})
	for range added {
		m.add(t, r)
	}
	for id := range loaded + added {
		if id%1000 == 0 || id >= loaded {
			got, found, err := m.Match(t.Context(), r)
			if err != nil || !found || got.ID != id {
				t.Fatalf("got %+v, %v; want record %d", got, err, id)
			}
		}
		m.Remove(id)
	}
}

func TestAnIndexTakesDocuments(t *testing.T) {
	var huge strings.Builder // has more shingles than a posting can count
	for i := range 70_000 {
		fmt.Fprint(&huge, i, " ")
	}
	all := plainRecords(append(synthetic.Documents(40, 1), huge.String()))
	m := mirror(t, columned{Records: all.Records[20:]}, engine.Options{})
	match := m.check(t, engine.Record{Text: huge.String() + "and some more"})
	if match.Verdict != engine.Similar {
		t.Errorf("got %v", match.Verdict)
	}
	m.remove(t, 20)
	for _, r := range all.Records[:20] {
		m.check(t, r)
		m.add(t, r)
	}
}

func TestClosestListsTheBestOfTheRest(t *testing.T) {
	const asked = "订单超过7天还能申请退货退款吗"
	pool := engine.Slice{"订单超过9天还能申请退货退款吗", asked + "亲亲", "没有关系的问题", "请问" + asked, asked + "？", asked + "？", asked + "亲"}
	index, err := engine.NewIndex(t.Context(), pool, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"4 same", "3 reworded", "6 similar", "1 similar", "0 conflict"}
	for n := range 7 {
		matches, err := index.Closest(t.Context(), engine.Record{Text: asked}, n)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, m := range matches {
			got = append(got, fmt.Sprint(m.ID, " ", m.Verdict))
		}
		expectEqual(t, "closest", got, want[:min(n, len(want))])
	}
}

func TestOfConcurrentCheckAndAddsOneIsAccepted(t *testing.T) {
	const texts, callers = 400, 8
	index, err := engine.NewIndex(t.Context(), nil, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var accepted [texts]atomic.Int32
	var all sync.WaitGroup
	for caller := range callers {
		all.Go(func() {
			for i := range texts {
				r := engine.Record{Text: distinct(10*i, 8)}
				checked, err := index.CheckAndAdd(t.Context(), r, engine.Admission(caller%2))
				match, _, _ := index.Match(t.Context(), r)
				if err != nil || checked.Added == (checked.Match != nil) || match.Text != r.Text {
					t.Errorf("text %d: got %+v and then %+v, %v", i, checked, match, err)
				}
				if checked.Added {
					accepted[i].Add(1)
					passing, _ := index.Add(r)
					index.Remove(passing)
				}
			}
		})
	}
	all.Wait()
	for i := range accepted {
		if n := accepted[i].Load(); n != 1 {
			t.Errorf("text %d was accepted %d times", i, n)
		}
	}
}

func TestCheckAndAddAdmitsHeldRecordsOnlyIfAsked(t *testing.T) {
	m := mirror(t, plainRecords([]string{"会员怎么续费"}), engine.Options{})
	for _, step := range []struct {
		admission engine.Admission
		id, match int
	}{{engine.UnlessMatched, -1, 0}, {engine.UnlessDropped, 1, 0}, {engine.UnlessDropped, -1, 1}} {
		got, err := m.CheckAndAdd(t.Context(), engine.Record{Text: "会员如何续费"}, step.admission)
		if err != nil || got.ID != step.id || got.Added != (step.id >= 0) || got.Match.ID != step.match {
			t.Errorf("%+v: got %+v, %v", step, got, err)
		}
	}
}

func TestAnIndexRefusesBadInput(t *testing.T) {
	_, err := engine.NewIndex(t.Context(), engine.Slice{"好", "\xff", "\xfe"}, engine.Options{})
	if bad, ok := errors.AsType[*engine.TextError](err); !ok || bad.Index != 1 {
		t.Errorf("a bad text: got %v", err)
	}
	for _, opts := range []engine.Options{{Against: engine.Slice{}}, {Threshold: 2}} {
		if _, err := engine.NewIndex(t.Context(), nil, opts); !errors.As(err, new(*engine.OptionError)) {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
	m := mirror(t, columned{columns: []string{"answer"}}, engine.Options{})
	for want, r := range map[string]engine.Record{
		"UTF-8":          {Text: "\xff"},
		"one of: answer": {Text: "好", Content: engine.ContentOf(map[string]string{"anwser": "1"})},
	} {
		_, addErr := m.Add(r)
		_, _, matchErr := m.Match(t.Context(), r)
		if addErr == nil || matchErr == nil || !strings.Contains(addErr.Error(), want) || m.Len() != 0 {
			t.Errorf("%q: got %v and %v", r, addErr, matchErr)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := m.CheckAndAdd(cancelled, engine.Record{Text: "好"}, engine.UnlessMatched); got.Added || !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %+v, %v", got, err)
	}
}
