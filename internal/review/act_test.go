package review

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report/companion"
)

var shop = []string{
	"会员卡丢了在门店可以补办吗",
	"亲会员卡丢了在门店可以补办吗",
	"会员卡丢了在门店可以补办吗急",
	"电子发票开错了能重新开具吗",
	"亲电子发票开错了能重新开具吗",
}

var poems = []string{
	"想到的第一句含有山字的古诗词有哪些",
	"想到的第一句含有水字的古诗词有哪些",
	"想到的第一句含有花字的古诗词有哪些",
	"想到的第一句含有月字的古诗词有哪些",
}

func TestAnExceptionOutranksItsDifference(t *testing.T) {
	s := openLines(t, shop...)
	at := s.find(byDifference, 5, 4)
	if next := s.do(at, callDifferent).Place; next == nil || next.Item != at.Item {
		t.Errorf("the cursor went from %+v to %+v", at, next)
	}
	s.do(at, allSame)
	s.expect("2>1 3?1")
}

func TestTheNextMatchIsShownAtOnce(t *testing.T) {
	s := openLines(t, poems...)
	s.do(s.find(byDifference, 2, 1), callNew)
	at := *s.do(s.find(byDifference, 3, 1), callDifferent).Place
	if rows := s.rowsAt(at); len(rows) != 2 || rows[1].Pair != at.Pair || !rows[1].IsFollowUp || rows[1].Match.ID != "2" {
		t.Fatalf("got %+v", rows)
	}
	s.do(at, callDifferent)
	s.do(s.find(byGroup, 4, 1), callNew)
	s.expect("")
}

func TestTwoRestoredSpellingsBothStay(t *testing.T) {
	s := openLines(t, "花呗 无法使用", "花呗无法使用", "花呗无法 使用", "花呗无法使用", "花呗 无法使用")
	s.do(s.find(byGroup, 2, 1), restore)
	s.do(s.find(byGroup, 3, 1), restore)
	s.expect("4>2 5>1")
	if offers := s.screenAt(s.find(byGroup, 5, 1)).Offers; len(offers) > 0 {
		t.Errorf("an exact copy has the offers %+v", offers)
	}
	s.do(s.find(byGroup, 2, 1), takeBack)
	s.expect("2>1 4>1 5>1")
}

func TestWhatWasDroppedFollowsItsKeeper(t *testing.T) {
	s := openLines(t, shop[:3]...)
	s.do(s.find(byGroup, 3, 1), callSame)
	at := s.find(byGroup, 2, 1)
	if _, o, _ := s.request(at, makeKeeper); o.Following != 1 {
		t.Errorf("the button says %+v", o)
	}
	s.do(at, makeKeeper)
	s.expect("1>2 3>2")
}

func TestAKeeperIsNotChosenAgainstADifferent(t *testing.T) {
	s := openLines(t, shop...)
	s.do(s.find(byGroup, 2, 1), callDifferent)
	if _, _, isOffered := s.request(s.find(byGroup, 2, 1), makeKeeper); isOffered {
		t.Error("one key would reverse the decision")
	}
}

func TestAClashIsRefused(t *testing.T) {
	s := openLines(t, poems[:3]...)
	s.do(s.find(byGroup, 2, 1), callSame)
	must(0, journal.Append(s.spec.Decisions, decision.Decision{A: poems[1], B: poems[2], Judgement: decision.Different}))(t)
	r, _, _ := s.request(s.find(byGroup, 3, 1), callSame)
	if _, refused := try[outcome](s, "act", r); refused != clash || len(s.written()) != 2 {
		t.Errorf("got %q and %+v", refused, s.written())
	}
}

func TestADifferenceShowsItsWholeReach(t *testing.T) {
	// Line 3 is held against line 1, but differs from line 2 as line 5 does from line 4.
	s := openLines(t, poems[0]+"呢", poems[1], poems[1]+"急", shop[3], shop[3]+"急")
	s.expect("2?1 3?1 5?4")
	r, o, _ := s.request(s.find(byDifference, 5, 4), allSame)
	rows := ask[changes](s, "changes", changesRequest{actRequest: r}).Rows
	if o.Reach.Drops != 2 || o.Reach.Unlisted != 1 || len(rows) != 2 || rows[0].Own.ID != "3" || rows[0].Own.For != "2" {
		t.Fatalf("got %+v and %+v", o, rows)
	}
	s.do(s.find(byGroup, 3, 1), callDifferent)
	if _, refused := try[outcome](s, "act", r); refused != hasChanged {
		t.Errorf("a reach that no longer holds gave %q", refused)
	}
	s.do(r.place, allSame)
	s.expect("2?1 5>4")
}

func TestAFilterLimitsTheAction(t *testing.T) {
	s := openLines(t, shop...)
	at := s.places(byDifference, filter{Search: "发票"})[0]
	if _, o, _ := s.request(at, allSame); o.IsWide || o.Pairs != 1 {
		t.Errorf("the button says %+v", o)
	}
	s.do(at, allSame)
	s.expect("2?1 3?1 5>4")
}

func TestEditsAddUp(t *testing.T) {
	s := openLines(t, shop[0], "亲"+shop[0]+"急", shop[3], shop[3]+"亲", shop[3]+"急")
	anywhere := s.places(byDifference, filter{Search: "#4", Anywhere: true})[0]
	s.do(anywhere, allSame)
	at := s.find(byDifference, 5, 3)
	if rows := s.rowsAt(at); len(rows) != 2 {
		t.Errorf("the last open edit has the rows %+v", rows)
	}
	s.do(at, allSame)
	s.expect("2>1 4>3 5>3")
}

func TestKinds(t *testing.T) {
	s := newSite(t, "in.csv", "题目,答案,解析", "水在多少度沸腾,100,常压", "水在多少度沸腾,100,标准大气压", "水在多少度沸腾,90,高原",
		"订单超过7天还能申请退货退款吗,能,", "订单超过9天还能申请退货退款吗,能,", "请问水在多少度沸腾,100,").start()
	for _, at := range s.places(byKind, filter{Status: "open"}) {
		kind := s.screenAt(at).Card.Kind
		_, _, mayDrop := s.request(at, allSame)
		if mayDrop == (kind.Reason != "") {
			t.Errorf("%+v: that all are the same is offered: %v", kind, mayDrop)
		}
		if kind.Column == "解析" || kind.Rule == "opening: 请问" {
			s.do(at, allSame)
		} else if kind.Reason != "" {
			s.do(at, allDifferent)
		}
	}
	s.expect("2>1 3?1 6>1")
	var names []string
	for _, f := range s.rowsAt(s.find(byGroup, 3, 1))[0].Fields {
		names = append(names, f.Name)
	}
	if !slices.Equal(names, []string{"题目", "答案", "解析"}) {
		t.Errorf("the fields are %q", names)
	}
}

func TestTwoTabs(t *testing.T) {
	s := openLines(t, shop...)
	act := func(tab string, r actRequest) problem {
		r.Tab = tab
		_, refused := try[outcome](s, "act", r)
		return refused
	}
	same, _, _ := s.request(s.find(byGroup, 2, 1), callSame)
	stale, _, _ := s.request(s.find(byGroup, 2, 1), callDifferent)
	staleGroup, _, _ := s.request(s.find(byGroup, 2, 1), allDifferent)
	other, _, _ := s.request(s.find(byGroup, 5, 4), callSame)
	got := []problem{act("a", same), act("b", stale), act("b", staleGroup), s.undoIn("b"), act("b", other)}
	fresh, _, _ := s.request(s.find(byGroup, 2, 1), callDifferent)
	got = append(got, act("b", fresh), s.undoIn("a"))
	if want := []problem{"", hasChanged, hasChanged, hasChanged, "", "", decidedSince}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	s.expect("3?1 5>4")
}

func TestUndoLeavesAnotherTabsKeeper(t *testing.T) {
	s := openLines(t, shop[:2]...)
	s.do(s.find(byGroup, 2, 1), callSame)
	r, _, _ := s.request(s.find(byGroup, 2, 1), makeKeeper)
	r.Tab = "other"
	ask[outcome](s, "act", r)
	if refused := s.undoIn(""); refused != decidedSince {
		t.Errorf("got %q", refused)
	}
	s.expect("1>2")
}

func TestThePageMovesOnToALaterRun(t *testing.T) {
	s := openLines(t, shop...)
	r, _, _ := s.request(s.find(byGroup, 2, 1), callSame)
	must(0, os.Chtimes(s.write("in.txt", shop[3:]), time.Time{}, time.Now().Add(time.Second)))(t)
	if !s.progressOf("").InputsChanged {
		t.Error("the page does not say that the input has changed")
	}
	must(s.Run(t.Context(), nil, ""))(t)
	must(0, os.Chtimes(companion.PathOf(s.spec.Report), time.Time{}, time.Now().Add(time.Minute)))(t)
	if _, refused := try[outcome](s, "act", r); refused != hasChanged || s.progressOf("").InputsChanged {
		t.Errorf("got %q and %+v", refused, s.progressOf(""))
	}
	s.expect("2?1")
}

func TestEachBulkActionIsAnEntryOfItsOwn(t *testing.T) {
	var lines []string
	for _, r := range distinctLetters {
		lines = append(lines, shop[0]+string(r), shop[3]+string(r))
	}
	s := openLines(t, lines...)
	for _, at := range s.places(byGroup, filter{}) {
		s.do(at, allSame)
	}
	if page := ask[decisionsPage](s, "decisions", decisionsRequest{}); page.Count != 2 {
		t.Errorf("got %d entries", page.Count)
	}
}

const distinctLetters = "春夏秋冬东南西北风花雪月山川湖海金木水火土日星云"

func TestADecisionCanBeTakenBackInALaterRound(t *testing.T) {
	s := openLines(t, shop...)
	s.do(s.find(byGroup, 5, 4), callDifferent)
	s.do(s.find(byDifference, 3, 1), allSame)
	if result := s.applyAll(); result.NewlyDropped != 1 || result.Held != 1 {
		t.Errorf("got %+v", result)
	}
	if page := ask[decisionsPage](s, "decisions", decisionsRequest{}); page.Count != 2 || page.Entries[0].Difference.Greater != "急" {
		t.Errorf("got %+v", page)
	}
	r := decisionsRequest{Search: "#5"}
	ask[outcome](s, "withdraw", withdrawRequest{r, ask[decisionsPage](s, "decisions", r).Entries[0].Stamp})
	s.expect("2?1 3>1 5?4")
}

func TestApplySaysWhenTheInputHasChanged(t *testing.T) {
	s := openLines(t, shop...)
	s.write("in.txt", append(slices.Clone(shop), shop[0]))
	offer := ask[applyOffer](s, "outputs", struct{}{})
	if !slices.Contains(offer.Files, outputFile{s.spec.Output, true}) || len(offer.Files) != 3 {
		t.Errorf("got %+v", offer)
	}
	if result := s.applyAll(); result.NotAsForecast != 1 {
		t.Errorf("got %+v", result)
	}
	s.spec.Output = "-"
	if _, refused := try[applyOffer](s, "outputs", struct{}{}); refused != usesStream {
		t.Errorf("got %q", refused)
	}
}

// decidingRunner tries a decision while it runs, and then fails.
type decidingRunner struct {
	*site
	request actRequest
	refused *problem
}

func (r decidingRunner) Run(context.Context, *companion.Header, string) (string, error) {
	_, *r.refused = try[outcome](r.site, "act", r.request)
	return "", errors.New("no space left")
}

func TestNothingIsDecidedDuringARun(t *testing.T) {
	s := openLines(t, shop...)
	r, _, _ := s.request(s.find(byGroup, 2, 1), callSame)
	var during problem
	s.runner = decidingRunner{s, r, &during}
	_, refused := try[applied](s, "apply", applyRequest{ask[applyOffer](s, "outputs", struct{}{}).Stamp})
	if during != applying || refused != cannotApply {
		t.Errorf("got %q during the run, and %q after it", during, refused)
	}
	ask[outcome](s, "act", r)
}

func TestFailedWriteChangesNothing(t *testing.T) {
	s := openLines(t, shop...)
	r, _, _ := s.request(s.find(byGroup, 2, 1), callSame)
	must(0, os.RemoveAll(s.folder))(t)
	if _, refused := try[outcome](s, "act", r); refused != cannotSave || s.progressOf("").Left != 3 {
		t.Errorf("got %q and %+v", refused, s.progressOf(""))
	}
}

func TestARecordOfThePoolStaysTheKeeper(t *testing.T) {
	s := newSite(t, "in.txt", shop[1])
	s.spec.Against, s.spec.Options.Drop = []string{s.write("pool.txt", shop[:1])}, engine.Reworded
	at := s.start().places(byGroup, filter{})[0]
	if _, _, isOffered := s.request(at, makeKeeper); isOffered || !s.rowsAt(at)[0].Match.InPool {
		t.Errorf("got %+v", s.screenAt(at))
	}
}

func TestReportsOfEarlierVersionsOpenWhole(t *testing.T) {
	for _, version := range []string{"1", "2"} {
		s := openLines(t, append(slices.Clone(shop), shop[1], shop[0]+"。")...)
		s.write("report.csv"+companion.Suffix, []string{
			`{"version":` + version + `,"rows":5,"command":["dedup"],"records":7,"preset":"question","shingle":"char:2","threshold":0.7}`,
			`["2","1","similar",0.9,"held","` + shop[1] + `","` + shop[0] + `"]`,
			`["3","1","similar",0.9,"held","` + shop[2] + `","` + shop[0] + `"]`,
			`["5","4","similar",0.9,"held","` + shop[4] + `","` + shop[3] + `"]`,
			`["6","2","same",1,"dropped","` + shop[1] + `"]`,
			`["7","1","same",1,"dropped","` + shop[0] + `。","` + shop[0] + `"]`,
		})
		s.reopen()
		s.expect("2?1 3?1 5?4 6>2 7>1")
		s.do(s.find(byDifference, 2, 1), allSame)
		s.expect("2>1 3?1 5>4 6>1 7>1")
	}
}

func TestSearch(t *testing.T) {
	s := openLines(t, append(slices.Clone(shop), "Buy 5 Apples", "buy 5 apples!")...)
	for typed, want := range map[string]int{"#5": 1, "5": 2, "＃2": 1, "BUY 5": 1, "补办": 1, "#": 0, "#55": 0} {
		if got := s.places(byGroup, filter{Search: typed}); len(got) != want {
			t.Errorf("%q finds %d groups, want %d", typed, len(got), want)
		}
	}
}
