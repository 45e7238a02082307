package review

import (
	"context"

	"github.com/neardup/neardup/internal/decision/likelihood"
	"github.com/neardup/neardup/internal/judge/verdict"
)

// learn gives every pair the likelihood that the next report will. It is called only
// when a list is made, so that nothing moves under the cursor.
func (b *Board) learn(ctx context.Context) error {
	if b.learned == len(b.Decisions) {
		return nil
	}
	model, err := likelihood.Learn(ctx, b.Reading, b.Policy().Policy, b.rarity, b.Decisions)
	if err != nil {
		return err
	}
	b.model, b.learned = model, len(b.Decisions)
	for _, p := range b.pairs {
		if p.verdict != verdict.Same {
			p.likelihood = model.Of(&p.features)
		}
	}
	return nil
}

// countRarity is for a companion that has none.
func (b *Board) countRarity() {
	counter := likelihood.NewCounter(b.Reading)
	for _, i := range b.RaritySample(len(b.Records)) {
		counter.Add(b.Records[i].Text)
	}
	b.rarity = counter.Rarity()
}
