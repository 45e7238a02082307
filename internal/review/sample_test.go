package review

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/testutil/corpora"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// The chance that a bound fails can be summed exactly, over all the samples that there are.
func TestTheBoundHoldsAsOftenAsItSays(t *testing.T) {
	for _, size := range [][2]int{{31, 30}, {100, 30}, {400, 60}, {700, 150}} {
		population, sample, worst := size[0], size[1], 0.0
		bounds := make([]int, sample+1)
		for drawn := range bounds {
			bounds[drawn] = drawn + mostWrong(population, sample, drawn)
		}
		for wrong := range population + 1 {
			for drawn := max(0, sample-population+wrong); drawn <= min(sample, wrong) && bounds[drawn] < wrong; drawn++ {
				worst = max(worst, chanceOfAtMost(drawn, sample, wrong, population))
			}
		}
		if worst > doubt || worst < doubt/2 {
			t.Errorf("%d of %d: the bound fails with a chance of up to %.4f", sample, population, worst)
		}
	}
	// In a large population, none wrong among n gives the rule of three.
	if got := mostWrong(1_000_000, 300, 0); got < 9900 || got > 10_000 {
		t.Errorf("got %d", got)
	}
}

// judgeSample draws one, answers it, and returns its place.
func (s *site) judgeSample(r drawRequest, isSame func(*pair) bool) place {
	l := ask[listing](s, "draw", r)
	at := place{l.Edition, inSample, l.Items[0], -1, filter{}}
	for shown := s.screenAt(at); !shown.Sample.IsComplete; shown = s.screenAt(at) {
		if len(ask[bulkOffers](s, "bulk", at).Offers) > 0 {
			s.Fatal("the stretch can be settled before its sample is")
		}
		at = *s.do(at, map[bool]action{true: callSame, false: callDifferent}[isSame(s.board.pairs[shown.Pair])]).Place
	}
	return at
}

func TestOneUndoTakesAStretchBack(t *testing.T) {
	s := openLines(t, synthetic.Questions(6000, 1)...)
	at := s.judgeSample(drawRequest{stretch{true, 50}, 30}, func(*pair) bool { return true })
	before, rest := s.progressOf(""), s.screenAt(at).Sample.Rest
	if dropped := s.do(at, allSame).Reach.Drops; rest <= longestRun || dropped < rest*9/10 {
		t.Errorf("%d of %d were dropped", dropped, rest)
	}
	s.expectTruth()
	if page := ask[decisionsPage](s, "decisions", decisionsRequest{}); page.Count != 31 || ask[stretchChoices](s, "stretches", struct{}{}).Examples != 30 {
		t.Errorf("the list has %d entries, or the stretch was learned from", page.Count)
	}
	if s.undoIn("") != "" || s.progressOf("").Left != before.Left {
		t.Errorf("the undo left %+v, want %+v", s.progressOf(""), before)
	}
}

// The labels of Quora's pairs stand in for a reviewer.
func TestTheBoundHoldsOnLabelledPairs(t *testing.T) {
	corpora.Require(t)
	var texts []string
	isSame, met := map[[2]string]bool{}, map[string]bool{}
	for _, line := range must(corpora.Lines("corpora/labelled/quora.tsv.gz"))(t)[:20_000] {
		cells := strings.Split(line, "\t")
		if !met[cells[0]] && !met[cells[1]] {
			met[cells[0]], met[cells[1]] = true, true
			texts, isSame[[2]string{cells[0], cells[1]}] = append(texts, cells[0], cells[1]), cells[2] == "1"
		}
	}
	s := openLines(t, texts...)
	isWrong := func(p *pair) bool {
		return !isSame[[2]string{s.board.Records[p.match].Text, s.board.Records[p.own].Text}]
	}
	count := func(pairs []*pair) (wrong int) {
		for _, p := range pairs {
			if isWrong(p) {
				wrong++
			}
		}
		return wrong
	}
	const draws = 400
	failures := 0
	for seed := range uint64(draws) {
		s.board.random = rand.New(rand.NewPCG(seed, 0))
		ask[listing](s, "draw", drawRequest{stretch{true, 25}, 60})
		drawn, rest := s.board.sample.drawn, s.board.sample.rest
		if count(rest) > mostWrong(len(drawn)+len(rest), len(drawn), count(drawn)) {
			failures++
		}
	}
	t.Log("the bound failed in " + strconv.Itoa(failures) + " of " + strconv.Itoa(draws))
	if failures > draws*7/100 { // 5%, and twice its standard error
		t.Fail()
	}
}

// Numbers, negations and order stay, and the rules and the commonest edits are the same, unless they conflict.
func TestFewDecisionsSettleHalfOfAMillionQuestions(t *testing.T) {
	corpora.Require(t)
	s := openLines(t, must(corpora.Lines("corpora/zh-questions.txt.gz"))(t)...)
	held := s.progressOf("").Left
	for _, at := range s.places(byKind, filter{Status: "open"}) {
		if kind := s.screenAt(at).Card.Kind; kind.Reason != decision.Variant.Reason() {
			s.do(at, map[bool]action{true: allSame, false: allDifferent}[kind.Rule != ""])
		}
	}
	for len(s.written()) < 300 {
		for _, at := range s.places(byDifference, filter{Status: "open", Anywhere: true})[:100] {
			if r, _, isOffered := s.request(at, allSame); isOffered && len(s.board.Decisions) < 300 {
				ask[outcome](s, "act", r)
			}
		}
	}
	result := s.applyAll()
	t.Logf("300 decisions leave %d of %d", result.Held, held)
	if result.Held > held/2 || result.NotAsForecast > 0 {
		t.Errorf("got %+v", result)
	}
}
