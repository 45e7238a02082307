// Package decisions makes up wide decisions, for tests.
package decisions

import (
	"math/rand/v2"

	"github.com/neardup/neardup/internal/decision"
)

// Wide returns decisions on some kinds, among them the columns of synthetic.Table,
// and on small edits with the characters of the texts.
func Wide(random *rand.Rand, texts []string) (all []decision.Decision) {
	judgement := func() decision.Judgement {
		return []decision.Judgement{decision.Same, decision.Same, decision.Different}[random.IntN(3)]
	}
	for _, kind := range []decision.Kind{
		decision.Numbers, decision.Negations, decision.Order, "capital", decision.Variant,
		decision.OfColumn("answer"), decision.OfColumn("picture"),
		decision.OfRule("怎么 = 如何 = 怎样"), decision.OfRule("opening: 请问"), decision.OfRule("ending: 呀"),
	} {
		d := decision.Decision{Kind: kind, Judgement: judgement()}
		if d.Valid() && random.IntN(3) > 0 {
			all = append(all, d)
		}
	}
	for range min(len(texts), random.IntN(80)) {
		text, other := []rune(texts[random.IntN(len(texts))]), []rune(texts[random.IntN(len(texts))])
		if len(text) == 0 || len(other) == 0 {
			continue
		}
		at, put := random.IntN(len(text)), ""
		if random.IntN(2) == 0 {
			put = string(other[random.IntN(len(other))])
		}
		all = append(all, decision.Decision{
			A:            string(text),
			B:            string(text[:at]) + put + string(text[at+1:]),
			Judgement:    judgement(),
			ByDifference: true,
			Anywhere:     random.IntN(4) > 0,
		})
	}
	return all
}
