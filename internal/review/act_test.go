package review

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/testutil/property"
)

var shop = []string{
	"会员卡丢了在门店可以补办吗",
	"亲会员卡丢了在门店可以补办吗",
	"会员卡丢了在门店可以补办吗急",
	"会员卡丢了在门店不可以补办吗",
	"会员卡丢了，在门店可以补办吗？",
	"会员卡丢了在门店可以补办吗",
	"电子发票开错了能重新开具吗",
	"亲电子发票开错了能重新开具吗",
}

// expect checks the lines that the next run keeps and holds, and that the board
// is what the decisions file alone would make it.
func (f *fixture) expect(kept, held []int) {
	f.t.Helper()
	var gotKept, gotHeld []int
	result := f.dedup()
	for i := range result.Kept() {
		gotKept = append(gotKept, i+1)
	}
	for _, found := range result.Findings {
		if !found.Dropped {
			gotHeld = append(gotHeld, found.Record+1)
		}
	}
	if !slices.Equal(gotKept, kept) || !slices.Equal(gotHeld, held) || len(result.Overruled) > 0 {
		f.t.Fatalf("kept %v, held %v, overruled %v; want %v and %v", gotKept, gotHeld, result.Overruled, kept, held)
	}
	if again := f.reopen(); !slices.Equal(statesOf(again), statesOf(f.Board)) || again.tally != f.tally {
		f.t.Fatalf("the board has %v, but the file %v", statesOf(f.Board), statesOf(again))
	}
}

func TestPairOutranksDifference(t *testing.T) {
	f := newFixture(t, shop...)
	if got := f.do(2, alike, decision.Same); got.Changed != 2 || f.Left() != 2 {
		t.Fatalf("changed %d, left %d; want 2 of each", got.Changed, f.Left())
	}
	f.expect([]int{1, 3, 4, 7}, []int{3, 4})
	f.do(8, onePair, decision.Different)
	f.do(2, alike, decision.Different)
	f.do(2, alike, decision.Same)
	f.expect([]int{1, 3, 4, 7, 8}, []int{3, 4})
	if f.line(8).state != different || !f.line(2).byDifference {
		t.Errorf("line 8 is %v, and line 2 by difference is %v", f.line(8).state, f.line(2).byDifference)
	}
}

func TestUndoBringsBackTheEarlierDecision(t *testing.T) {
	f := newFixture(t, shop...)
	f.do(3, onePair, decision.Same)
	if f.do(3, onePair, decision.Same).Saved {
		t.Error("a repeated decision was written again")
	}
	f.do(3, onePair, decision.Different)
	for _, want := range []state{same, open} {
		if got := must(f.undo(struct{}{}))(t); got.Member != f.line(3).id || f.line(3).state != want {
			t.Fatalf("undo gave %+v and state %v, want %v", got, f.line(3).state, want)
		}
	}
	if must(f.undo(struct{}{}))(t).Saved || len(f.written()) != 4 {
		t.Errorf("the file has %v, want two decisions and their undoing", f.written())
	}
}

func TestRestoring(t *testing.T) {
	f := newFixture(t, shop...)
	if f.do(6, onePair, decision.Different).Saved || f.do(6, newKeeper, decision.Same).Saved {
		t.Error("an exact copy was parted from its original")
	}
	f.do(5, onePair, decision.Different)
	f.do(2, openPairs, decision.Same)
	if result := f.dedup(); !result.Keeps(4) || result.Keeps(5) || f.Left() != 1 {
		t.Errorf("kept %v with %d left; want line 5 but not 6, and 1 left", slices.Collect(result.Kept()), f.Left())
	}
}

func TestRestHonoursTheFilter(t *testing.T) {
	f := newFixture(t, shop...)
	must(f.act(action{place{byGroup, f.line(2).id}, filter{Verdict: "similar"}, openPairs, decision.Same}))(t)
	f.expect([]int{1, 4, 7, 8}, []int{4, 8})
}

func TestNewKeeper(t *testing.T) {
	f := newFixture(t, shop...)
	f.do(2, alike, decision.Same)
	f.do(4, onePair, decision.Different)
	f.do(3, newKeeper, decision.Same)
	f.expect([]int{3, 4, 7}, nil)
	f.do(4, onePair, decision.Same) // would clash with "different" from line 1, had that stood
	f.do(2, newKeeper, decision.Same)
	f.expect([]int{2, 7}, nil)
	f.do(5, newKeeper, decision.Same)
	f.expect([]int{5, 7}, nil)

	next := nightly(t, f.Decisions, engine.Options{}, shop)
	next.do(1, newKeeper, decision.Same)
	next.expect([]int{1, 7}, nil)
}

func TestChainIsPointedOut(t *testing.T) {
	f := newFixture(t, shop[0], shop[1])
	f.do(2, onePair, decision.Same)
	next := nightly(t, f.Decisions, engine.Options{}, []string{shop[0] + "急急急急", shop[0], shop[1]})
	if next.line(3).group.keeper.droppedElsewhere() {
		t.Error("the keeper is only held, yet counts as dropped")
	}
	next.do(2, onePair, decision.Same)
	if !next.line(3).group.keeper.droppedElsewhere() || !next.dedup().Keeps(2) {
		t.Error("the page and the engine should agree that line 3 stays")
	}
}

func TestFollowsTheFile(t *testing.T) {
	f := newFixture(t, shop...)
	// Other spellings of lines 3 and 1, in the other order.
	if err := journal.Append(f.Decisions, decision.Decision{A: shop[2] + "！", B: " " + shop[0], Judgement: decision.Different}); err != nil {
		t.Fatal(err)
	}
	if err := f.refresh(context.Background()); err != nil || f.line(3).state != different {
		t.Fatalf("after another's decision: state %v, error %v", f.line(3).state, err)
	}
	if err := os.Remove(f.Decisions); err != nil {
		t.Fatal(err)
	}
	if err := f.refresh(context.Background()); err != nil || f.line(3).state != open {
		t.Fatalf("without the file: state %v, error %v", f.line(3).state, err)
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	f := newFixture(t, shop...)
	before := statesOf(f.Board)
	if err := os.RemoveAll(filepath.Dir(f.Decisions)); err != nil {
		t.Fatal(err)
	}
	got, err := f.act(action{place: place{byGroup, f.line(2).id}, Reach: openPairs, Judgement: decision.Same})
	if err == nil || got.Saved || !slices.Equal(statesOf(f.Board), before) || len(f.history) > 0 {
		t.Errorf("got %+v, error %v, states %v", got, err, statesOf(f.Board))
	}
}

// Whatever is done in a group, the next run does what the page shows, and
// undoing it all leaves no trace.
func TestEngineDoesWhatThePageShows(t *testing.T) {
	folder, runs := t.TempDir(), 0
	property.Check(t, func(t *rapid.T) {
		// The variants are too far apart to match each other.
		pool := []string{shop[0]}
		variant := rapid.SampledFrom([]string{shop[0], "店员说" + shop[0], shop[0] + "挺着急", "昨晚上" + shop[0]})
		for range rapid.IntRange(1, 7).Draw(t, "lines") {
			pool = append(pool, variant.Draw(t, "text")+rapid.SampledFrom([]string{"", "", "？", "！"}).Draw(t, "ending"))
		}
		runs++
		options := engine.Options{Method: engine.Exact, Drop: rapid.SampledFrom([]engine.Verdict{engine.Same, engine.Similar}).Draw(t, "drop")}
		f := nightly(t, filepath.Join(folder, fmt.Sprint(runs)), options, pool)
		history := [][]state{statesOf(f.Board)}
		for range rapid.IntRange(1, 6).Draw(t, "actions") {
			a := action{
				place:     place{byGroup, rapid.IntRange(0, len(f.members)-1).Draw(t, "member")},
				Reach:     rapid.SampledFrom([]reach{onePair, openPairs, alike, newKeeper}).Draw(t, "reach"),
				Judgement: rapid.SampledFrom([]decision.Judgement{decision.Same, decision.Different, decision.Open}).Draw(t, "judgement"),
			}
			if must(f.act(a))(t).Saved {
				history = append(history, statesOf(f.Board))
			}
			f.checkAgainstEngine()
		}
		for _, want := range slices.Backward(history[:len(history)-1]) {
			must(f.undo(struct{}{}))(t)
			if got, reread := statesOf(f.Board), statesOf(f.reopen()); !slices.Equal(got, want) || !slices.Equal(reread, want) {
				t.Fatalf("undo gave %v, and the file %v; want %v", got, reread, want)
			}
		}
	})
}

func (f *fixture) checkAgainstEngine() {
	result, kept := f.dedup(), map[string]bool{}
	for i := range result.Kept() {
		kept[f.pool[i]] = true
	}
	// Where mere matches are dropped, a chosen keeper can go for an earlier record.
	// The run then says so; the page cannot know of that match.
	byDifference := slices.ContainsFunc(f.written(), func(d decision.Decision) bool { return d.ByDifference })
	if len(result.Overruled) > 0 && (byDifference || f.options.Drop == engine.Similar) {
		return
	}
	for _, m := range f.members {
		wrong := kept[m.Text] == (m.state == same || m.state == dropped)
		if m.state == different {
			// It may still repeat a third record, but not the keeper.
			wrong = !kept[m.Text] && slices.ContainsFunc(result.Findings, func(found engine.Finding) bool {
				return f.pool[found.Record] == m.Text && f.pool[found.Match] == m.group.keeper.Text
			})
		}
		if wrong && m.state != open && !m.isExactCopy() && !m.droppedElsewhere() && !m.group.keeper.droppedElsewhere() {
			f.t.Fatalf("%s has state %d, but the run kept %v\npool %v\ndecisions %v", m.Text, m.state, kept, f.pool, f.written())
		}
	}
}

func TestARecordOfThePoolStaysTheKeeper(t *testing.T) {
	f := newFixture(t, shop[:2]...)
	f.file.Rows[0].Against = true
	f.Board = f.reopen()
	if f.do(2, newKeeper, decision.Same).Saved || !f.pair(byGroup, f.line(2), false).Pooled {
		t.Errorf("another keeper is on offer, and the file has %v", f.written())
	}
}

// Choosing one spelling singles out just that one. A decision on the other still covers a third.
func TestADecisionOnAnotherSpellingSettlesThePair(t *testing.T) {
	const longer, question = "视频会员到期以后怎么续费", "会员到期以后怎么续费"
	path := filepath.Join(t.TempDir(), "decisions.jsonl")
	err := journal.Append(path,
		decision.Decision{A: question, B: question + "？", Judgement: decision.Same, Keep: decision.KeepA},
		decision.Decision{A: longer, B: question + "？", Judgement: decision.Same, Keep: decision.KeepA})
	if err != nil {
		t.Fatal(err)
	}
	f := nightly(t, path, engine.Options{}, []string{longer, "会员到期以后，怎么续费"})
	f.expect([]int{1}, nil)
	if f.Left() != 0 || f.line(2).state != same {
		t.Errorf("%d are left, and line 2 has state %d", f.Left(), f.line(2).state)
	}
}

func TestAPairCanBeSettledAfterItsNeighboursHaveLeftTheReport(t *testing.T) {
	pool := []string{"会员怎么续费才划算？", "会员怎么续费才划算", "会员如何续费才划算？"}
	f := newFixture(t, pool...)
	f.do(2, onePair, decision.Different)
	f.do(3, onePair, decision.Different)
	next := nightly(t, f.Decisions, engine.Options{}, pool)
	if next.Left() != 1 || !next.do(3, onePair, decision.Different).Saved {
		t.Fatalf("line 3 cannot be judged against line 2, and %d are left", next.Left())
	}
	next.expect([]int{1, 2, 3}, nil)
}
