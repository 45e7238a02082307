package keep

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/base/spill"
)

// Commonest is the kind of order that keeps the text which was used most, exactly as it is written.
const Commonest = "commonest"

// Uses counts how often each text was used, in memory or on disk.
type Uses struct{ *spill.Feed[int64] }

// NewUses returns an empty count, which the caller must Close.
func NewUses(ctx context.Context, room spill.Room) Uses { return Uses{spill.NewFeed[int64](ctx, room)} }

// Add counts record i so many times.
func (u Uses) Add(i int, text string, weight int64) {
	u.Feed.Add(xxhash.Sum64String(text), uint64(i), weight)
}

// Rank gives the first record of each text the sum of its uses for a priority.
// Its repeats follow all others, as their text has had its turn.
func (u Uses) Rank(rank func(i int, priority float64)) error {
	c, err := u.Sorted()
	if err != nil {
		return err
	}
	for c.More() {
		first := c.Next()
		for c.At(first.Key) {
			repeat := c.Next()
			first.Value += repeat.Value
			rank(int(repeat.Sub), -1)
		}
		rank(int(first.Sub), float64(first.Value))
	}
	return c.Err()
}
