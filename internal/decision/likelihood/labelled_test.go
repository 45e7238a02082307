package likelihood

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/testutil/corpora"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

var questions = judge.Policy{Threshold: 0.7, Conflicts: true}

func questionReading() *record.Source {
	return pipeline.Spec{}.Reading(pipeline.Settings{Shingle: shingle.Spec{K: 2}, Kernel: asm.Best()}).Of(nil, 0, 2)
}

type labelledPair struct {
	decision.Decision
	Features
	score float64
}

// heldPairs returns the labelled pairs that would be held.
func heldPairs(t *testing.T, name string) (pairs []labelledPair, rarity *Rarity) {
	lines, err := corpora.Lines("corpora/labelled/" + name + ".tsv.gz")
	if err != nil {
		t.Skip(err)
	}
	reading := questionReading()
	plan := pipeline.Plan{Settings: pipeline.Settings{Preset: pipeline.Question}}
	counter := NewCounter(reading)
	for _, i := range plan.RaritySample(2 * len(lines)) {
		counter.Add(strings.Split(lines[i/2], "\t")[i%2])
	}
	rarity = counter.Rarity()
	j, reader := judge.New(reading, questions), NewReader(reading, rarity)
	for _, line := range lines {
		cells := strings.Split(line, "\t")
		pair := j.Pair(record.Record{Text: cells[0]}, record.Record{Text: cells[1]})
		if pair.Verdict == verdict.None || pair.Verdict == verdict.Same {
			continue
		}
		p := labelledPair{Decision: decision.Decision{A: cells[0], B: cells[1], Judgement: decision.Different}}
		if cells[2] == "1" {
			p.Judgement = decision.Same
		}
		reader.Read(&p.Features, p.A, p.B, &pair)
		pairs = append(pairs, p)
	}
	return pairs, rarity
}

// auc is the chance that a pair which is the same scores above one which is not.
func auc(m *Model, pairs []labelledPair) float64 {
	for i := range pairs {
		pairs[i].score = m.Of(&pairs[i].Features)
	}
	slices.SortStableFunc(pairs, func(a, b labelledPair) int { return cmp.Compare(a.score, b.score) })
	var same, different, above float64
	for _, p := range pairs {
		if p.Judgement == decision.Same {
			same, above = same+1, above+different
		} else {
			different++
		}
	}
	return above / same / different
}

// aucAfter has the labels of some random pairs stand in for a reviewer, and measures on the others.
func aucAfter(t *testing.T, decided int, pairs []labelledPair, rarity *Rarity) (mean, least float64) {
	const draws = 10
	least = 1
	for seed := range uint64(draws) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		var decisions []decision.Decision
		for _, p := range pairs[:decided] {
			decisions = append(decisions, p.Decision)
		}
		m, err := Learn(t.Context(), questionReading(), questions, rarity, decisions)
		if err != nil {
			t.Fatal(err)
		}
		area := auc(m, pairs[decided:])
		mean, least = mean+area/draws, min(least, area)
	}
	return mean, least
}

func TestRanksLabelledPairs(t *testing.T) {
	for name, want := range map[string]float64{"quora": 0.72, "oppo-dev": 0.72} {
		pairs, rarity := heldPairs(t, name)
		decided := min(300, len(pairs)/2)
		untrained, _ := aucAfter(t, 0, pairs, rarity)
		mean, least := aucAfter(t, decided, pairs, rarity)
		t.Logf("%s, %d pairs: AUC %.3f untrained; after %d decisions %.3f, at least %.3f", name, len(pairs), untrained, decided, mean, least)
		if mean < want {
			t.Errorf("%s: the AUC is %.3f, want %.2f", name, mean, want)
		}
	}
}
