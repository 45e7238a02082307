package disk

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
)

var collapseCost = partCost{record: 250, textByte: 1, content: true}

type collapser struct {
	*task
	index    pieceIndex
	decided  map[uint64]bool   // the hashes of the texts that decisions name
	spelling []engine.Decision // those that may tell copies apart
	// carried has the originals so far of a group that was cut.
	carried                           []spill.Bare
	copies, reworded, variants, named *runWriter[none]
	listed                            *runWriter[float64]
}

// collapse looks at the records that share their hash, for a range of hashes.
func (t *task) collapse(ctx context.Context) (pieceIndex, error) {
	small := t.Room.Share(collapseSorter)
	c := &collapser{
		task:     t,
		copies:   newRunWriter[none](ctx, small),
		reworded: newRunWriter[none](ctx, small),
		variants: newRunWriter[none](ctx, small),
		named:    newRunWriter[none](ctx, small),
		listed:   newRunWriter[float64](ctx, small),
	}
	defer c.copies.close()
	defer c.reworded.close()
	defer c.variants.close()
	defer c.named.close()
	defer c.listed.close()
	step := 1<<63/uint64(t.tasksOf(t.Stage)) + 1
	from, to := uint64(t.Index)*step, uint64(t.Index+1)*step
	hashes, err := streamOf[none](t.Worker, hashesIn, from, to, shingleStage)
	if err = cmp.Or(err, c.hashDecisions(from, to)); err != nil {
		return pieceIndex{}, err
	}

	most := t.recordsFitting(t.bytes(collapseFirstTry), collapseCost)
	cursor, parts, previous := hashes.cursor(t.Room), t.sizeParts(most), uint64(noEnd)
	for members := []spill.Bare(nil); cursor.More(); members = members[:0] {
		for len(members) < most && cursor.More() {
			e := cursor.Next()
			if e.Key == previous || cursor.At(e.Key) || c.decided[e.Key] {
				members = append(members, e)
			}
			previous = e.Key
		}
		err := parts.each(len(members), func(from, to int) error { return c.compare(ctx, members[from:to]) })
		if err != nil {
			return pieceIndex{}, err
		}
	}
	err = cmp.Or(
		cursor.Err(),
		c.copies.save(t.out, &c.index.Copies),
		c.reworded.save(t.out, &c.index.Reworded),
		c.variants.save(t.out, &c.index.Variants),
		c.named.save(t.out, &c.index.Named),
		c.listed.save(t.out, &c.index.Pairs),
	)
	return c.index, err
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
			hashes[side] = groupHash(reader.VariantKey(side, fold))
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
func (c *collapser) compare(ctx context.Context, members []spill.Bare) error {
	carried := c.carried
	if len(carried) > 0 && carried[0].Key != members[0].Key {
		carried = nil
	}
	// The originals of one hash may be more than fit, so the members meet them share by share.
	found := collapsed{wordings: map[int]int{}, variants: map[int]int{}}
	originals, earlier := slices.Clone(members), carried
	for share := len(members); len(earlier) > share; earlier = earlier[share:] {
		var err error
		originals, err = c.meet(ctx, earlier[:share], originals, false, &found)
		if err != nil {
			return err
		}
	}
	originals, err := c.meet(ctx, earlier, originals, true, &found)
	if err != nil {
		return err
	}

	c.keep(originals, &found)
	lastKey := members[len(members)-1].Key
	if lastKey != members[0].Key {
		carried = nil
	}
	carried = append(carried, slices.DeleteFunc(originals, func(e spill.Bare) bool { return e.Key != lastKey })...)
	c.carried = carried
	return c.copies.drain()
}

// collapsed is what has been found of some members, by position.
type collapsed struct {
	copies [][2]int // each with its original
	// These have the first record with the wording, and the first variant, of each that has another.
	wordings, variants map[int]int
}

// meet finds the members that are copies of an earlier original, or if eachOther,
// of a member too. It returns the rest.
func (c *collapser) meet(
	ctx context.Context, earlier, members []spill.Bare, eachOther bool, found *collapsed,
) ([]spill.Bare, error) {
	if len(members) == 0 {
		return nil, nil
	}
	uses := make([]int, 0, len(earlier)+len(members))
	for _, e := range slices.Concat(earlier, members) {
		uses = append(uses, int(e.Sub))
	}
	positions, places := record.Renumber(uses)
	run, err := c.load(ctx, positions, 0, c.bytes(collapseTexts), collapseCost)
	if err != nil {
		return nil, err
	}
	run.Decisions = c.spelling
	if err := pipeline.Do(ctx, run.Shingle, run.Collapse, run.Reword); err != nil {
		return nil, err
	}

	isEarlier, isCopy := record.NewBitset(len(positions)), record.NewBitset(len(positions))
	isEarlier.AddAll(0, places[:len(earlier)])
	for _, pair := range run.Matches.Copies {
		original, repeat := pair.Records()
		if eachOther || isEarlier.Has(original) {
			found.copies = append(found.copies, [2]int{positions[repeat], positions[original]})
			isCopy.Add(repeat)
		}
	}
	noteFirsts(found.wordings, run.Matches.SameWording, positions)
	noteFirsts(found.variants, run.Matches.SameVariant, positions)
	rest := members[:0]
	for k, e := range members {
		if !isCopy.Has(places[len(earlier)+k]) {
			rest = append(rest, e)
		}
	}
	return rest, nil
}

// noteFirsts keeps the earliest that any meeting has found.
func noteFirsts(firsts map[int]int, groups []join.Pair, positions []int) {
	for _, pair := range groups {
		first, other := pair.Records()
		if known, met := firsts[positions[other]]; !met || positions[first] < known {
			firsts[positions[other]] = positions[first]
		}
	}
}

func (c *collapser) keep(originals []spill.Bare, found *collapsed) {
	for _, pair := range found.copies {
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
		if first, isGrouped := found.wordings[int(e.Sub)]; isGrouped {
			c.reworded.add(0, int(e.Sub), first, none{})
		}
		if first, isGrouped := found.variants[int(e.Sub)]; isGrouped {
			c.variants.add(0, int(e.Sub), first, none{})
		}
		if c.decided[e.Key] {
			c.named.add(0, int(e.Sub), 0, none{})
		}
	}
}
