package forecast

import (
	"context"
	"maps"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/difference"
)

// This file finds the clusters that a wide decision may change.

// A way is an edit without its place, or a kind.
type way struct {
	edit difference.Core
	kind decision.Kind
}

// anyColumn stands for all columns, since each goes by several names.
var anyColumn = way{kind: decision.OfColumn("")}

// largestGroup is how many originals may be variants, and still have all their pairs looked at.
const largestGroup = 16

func (c *clusters) indexWays(ctx context.Context, run *pipeline.Run) error {
	pairs, source := c.listMatches(run), run.Sets.Source
	finders, found := make([]*decision.WayFinder, source.Threads()), make([][]way, len(pairs))
	err := source.InRanges(ctx, len(pairs), func(worker, from, to int) error {
		if finders[worker] == nil {
			finders[worker] = decision.NewWayFinder(source, run.Policy().Policy)
		}
		for k := from; k < to; k++ {
			keeper, own := pairs[k].Records()
			ways, _ := finders[worker].Of(source.Record(keeper), source.Record(own))
			found[k] = waysIn(&ways)
		}
		return nil
	})
	for k, ways := range found {
		keeper, _ := pairs[k].Records()
		for _, w := range ways {
			c.withWay[w] = append(c.withWay[w], c.first[keeper])
		}
	}
	return err
}

// listMatches returns the pairs that match, and notes the clusters that have too many.
func (c *clusters) listMatches(run *pipeline.Run) (pairs []join.Pair) {
	for i := range run.Matches.Crowd.All() {
		c.forgetWays(i)
	}
	others := map[uint32][]uint32{} // by the first of a group
	for _, pair := range run.Matches.SameVariant {
		first, other := pair.Records()
		if len(others[first]) == largestGroup {
			c.forgetWays(first)
			continue
		}
		pairs = append(pairs, pair)
		for _, earlier := range others[first] {
			pairs = append(pairs, join.NewPair(earlier, other))
		}
		others[first] = append(others[first], other)
	}
	for _, edges := range run.Matches.Edges {
		for _, e := range edges {
			pairs = append(pairs, join.NewPair(e.A, e.B))
		}
	}
	return slices.DeleteFunc(pairs, func(pair join.Pair) bool {
		i, _ := pair.Records()
		return c.withAnyWay[c.first[i]]
	})
}

func waysIn(ways *decision.Ways) (all []way) {
	for _, edit := range append(ways.Parts, ways.Whole) {
		all = append(all, way{edit: edit.WithoutPlace()})
		for _, rule := range edit.Rules {
			all = append(all, way{kind: rule})
		}
	}
	for _, kind := range ways.Conflicts {
		all = append(all, way{kind: kind})
	}
	if len(ways.Columns) > 0 {
		all = append(all, anyColumn)
	}
	return all
}

// forgetWays has every wide decision tried on the cluster of a record.
func (c *clusters) forgetWays(i uint32) { c.withAnyWay[c.first[i]] = true }

func (c *clusters) appendWithWayOf(touched []uint32, d *decision.Decision) []uint32 {
	w := way{kind: d.Kind}
	if _, isColumn := d.Kind.Column(); isColumn {
		w = anyColumn
	} else if d.ByDifference {
		w.edit = decision.NewWayFinder(c.reading, judge.Policy{}).DifferenceOf(d).WithoutPlace()
	}
	return slices.AppendSeq(append(touched, c.withWay[w]...), maps.Keys(c.withAnyWay))
}
