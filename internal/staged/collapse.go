package staged

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/spill"
)

var collapsePrice = price{record: 250, textByte: 1}

type collapser struct {
	*task
	told     report
	decided  map[uint64]bool   // the hashes of the texts that decisions name
	spelling []engine.Decision // those that may tell copies apart
	// carried has the distinct texts so far of a group that was cut.
	carried                 []spill.Bare
	copies, reworded, named *outlet[none]
	listed                  *outlet[float64]
}

// collapse looks at the records that share their hash, for a range of hashes.
func (t *task) collapse(ctx context.Context) (report, error) {
	small := t.Room.Share(16)
	c := &collapser{task: t, copies: newOutlet[none](ctx, small), reworded: newOutlet[none](ctx, small), named: newOutlet[none](ctx, small), listed: newOutlet[float64](ctx, small)}
	defer c.copies.close()
	defer c.reworded.close()
	defer c.named.close()
	defer c.listed.close()
	step := 1<<63/uint64(t.tasksOf(t.Stage)) + 1
	from, to := uint64(t.Index)*step, uint64(t.Index+1)*step
	hashes, err := streamOf[none](t.Worker, func(r *report) spill.Extent { return r.Hashes }, from, to, shingleStage)
	if err = cmp.Or(err, c.hashDecisions(from, to)); err != nil {
		return report{}, err
	}

	most := t.fitting(t.Room.Bytes/2, collapsePrice)
	cursor, pace, previous := hashes.cursor(t.Room), t.paceFrom(most), uint64(noEnd)
	for members := []spill.Bare(nil); cursor.More(); members = members[:0] {
		for len(members) < most && cursor.More() {
			e := cursor.Next()
			if e.Key == previous || cursor.At(e.Key) || c.decided[e.Key] {
				members = append(members, e)
			}
			previous = e.Key
		}
		if err := pace.each(len(members), func(from, to int) error { return c.compare(ctx, members[from:to]) }); err != nil {
			return report{}, err
		}
	}
	err = cmp.Or(cursor.Err(), c.copies.save(t.out, &c.told.Copies), c.reworded.save(t.out, &c.told.Reworded), c.named.save(t.out, &c.told.Named), c.listed.save(t.out, &c.told.Pairs))
	return c.told, err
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
			wording, _ := reader.Wording(side) // the walk names a bad text
			if hashes[side] = wordingHash(wording); !d.ByDifference && from <= hashes[side] && hashes[side] < to {
				c.decided[hashes[side]] = true
			}
		}
		if hashes[0] == hashes[1] && c.decided[hashes[0]] {
			c.spelling = append(c.spelling, d)
		}
	}
	return nil
}

func (c *collapser) compare(ctx context.Context, members []spill.Bare) error {
	if len(c.carried) > 0 && c.carried[0].Key == members[0].Key {
		members = slices.Concat(c.carried, members)
	}
	uses := make([]int, len(members))
	for k, e := range members {
		uses[k] = int(e.Sub)
	}
	positions, places := record.Renumber(uses)
	run, err := c.load(ctx, positions, c.texts.inPool(positions), c.Room.Bytes*5/8, collapsePrice)
	if err != nil {
		return err
	}
	run.Decisions = c.spelling
	if err := run.Shingle(ctx); err != nil {
		return err
	}
	run.Counts = pipeline.Counts{} // the shingle stage has counted these records
	if err := pipeline.Do(ctx, run.Collapse, run.Reword); err != nil {
		return err
	}
	c.told.Add(run.Counts)

	for _, pair := range run.Matches.Copies {
		first, repeat := pair.Records()
		if c.copies.add(0, positions[repeat], positions[first], none{}); c.Pairs {
			c.listed.add(0, positions[first], positions[repeat], 1)
		}
	}
	for _, pair := range run.Matches.Reworded {
		first, other := pair.Records()
		c.reworded.add(0, positions[other], positions[first], none{})
	}
	c.carried = nil
	for k, e := range members {
		if run.Repeats.Has(places[k]) {
			if uses[k] < c.texts.pool {
				c.copies.add(0, uses[k], 0, none{}) // only for the join to leave out
			}
			continue
		}
		if c.decided[e.Key] {
			c.named.add(0, uses[k], 0, none{})
		}
		if e.Key == members[len(members)-1].Key {
			c.carried = append(c.carried, e)
		}
	}
	return c.copies.drain()
}
