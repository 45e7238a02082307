package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/text/record"
)

type collapser struct {
	*task
	index         pieceIndex
	decided       map[uint64]bool   // the hashes of the texts that decisions name
	spelling      []engine.Decision // those that may tell copies apart
	cut           cutGroup
	copies, named *runWriter[none]
	originals     *runWriter[uint64]
	listed        *runWriter[float64]
}

// collapse looks at the records that share the hash of their fold, for a range of hashes.
func (t *task) collapse(ctx context.Context) (pieceIndex, error) {
	small := t.Room.Share(collapseSorter)
	c := &collapser{
		task:      t,
		copies:    newRunWriter[none](ctx, small),
		named:     newRunWriter[none](ctx, small),
		originals: newRunWriter[uint64](ctx, t.Room.Share(2*collapseSorter)),
		listed:    newRunWriter[float64](ctx, small),
	}
	defer c.copies.close()
	defer c.named.close()
	defer c.originals.close()
	defer c.listed.close()
	if err := c.hashDecisions(t.hashRange()); err != nil {
		return pieceIndex{}, err
	}
	isWanted := func(e hashed) bool {
		if !c.decided[e.Key] {
			c.passOn(e)
		}
		return c.decided[e.Key]
	}
	err := cmp.Or(
		t.eachSharing(shingleStage, isWanted, func(members []hashed) error { return c.compare(ctx, members) }),
		c.copies.save(t.out, &c.index.Copies),
		c.named.save(t.out, &c.index.Named),
		c.originals.save(t.out, &c.index.Hashes),
		c.listed.save(t.out, &c.index.Pairs),
	)
	return c.index, err
}

// passOn lists an original under its variant key, for reword.
func (c *collapser) passOn(e hashed) {
	if !c.Pairs {
		c.originals.add(0, int(e.Value), int(e.Sub), 0)
	}
}

func (c *collapser) hashDecisions(from, to uint64) error {
	decisions, err := c.loadDecisions()
	if err != nil {
		return err
	}
	c.decided = map[uint64]bool{}
	texts := make(engine.Slice, 2)
	reader := c.reading.Of(texts, 0, 1).Reader(0)
	for _, d := range decisions {
		var hashes [2]uint64
		texts[0], texts[1] = d.A, d.B
		for side := range texts {
			fold, _ := reader.Fold(side) // the walk names a bad text
			hashes[side] = groupHash(collapse.Hash(fold))
			if !d.IsWide() && from <= hashes[side] && hashes[side] < to {
				c.decided[hashes[side]] = true
			}
		}
		if (hashes[0] == hashes[1] || d.OnRecord) && c.decided[hashes[0]] {
			c.spelling = append(c.spelling, d)
		}
	}
	return nil
}

// compare sorts some members into copies and originals. It changes nothing if they do not fit.
func (c *collapser) compare(ctx context.Context, members []hashed) error {
	var copies [][2]int // each with its original, by position
	originals, err := c.cut.join(members, func(earlier, members []hashed, eachOther bool) ([]hashed, error) {
		return c.meet(ctx, earlier, members, eachOther, &copies)
	})
	if err != nil {
		return err
	}
	c.keep(originals, copies)
	return c.copies.drain()
}

// meet is a meeting that adds to the copies.
func (c *collapser) meet(
	ctx context.Context, earlier, members []hashed, eachOther bool, copies *[][2]int,
) ([]hashed, error) {
	run, positions, places, err := c.loadMeeting(ctx, earlier, members)
	if err != nil {
		return nil, err
	}
	run.Decisions = c.spelling
	if err := pipeline.Do(ctx, run.Shingle, run.Collapse); err != nil {
		return nil, err
	}

	isEarlier, isCopy := record.NewBitset(len(positions)), record.NewBitset(len(positions))
	isEarlier.AddAll(0, places[:len(earlier)])
	for _, pair := range run.Matches.Copies {
		original, repeat := pair.Records()
		if eachOther || isEarlier.Has(original) {
			*copies = append(*copies, [2]int{positions[repeat], positions[original]})
			isCopy.Add(repeat)
		}
	}
	rest := members[:0]
	for k, e := range members {
		if !isCopy.Has(places[len(earlier)+k]) {
			rest = append(rest, e)
		}
	}
	return rest, nil
}

func (c *collapser) keep(originals []hashed, copies [][2]int) {
	for _, pair := range copies {
		repeat, original := pair[0], pair[1]
		c.copies.add(0, repeat, original, none{})
		if repeat < c.texts.pool { // it is listed only for the join to leave out
			c.index.DistinctInPool--
			continue
		}
		c.index.Counts.Copies++
		if c.Pairs {
			c.listed.add(0, original, repeat, 1)
		}
	}
	for _, e := range originals {
		c.passOn(e)
		if c.decided[e.Key] {
			c.named.add(0, int(e.Sub), 0, none{})
		}
	}
}
