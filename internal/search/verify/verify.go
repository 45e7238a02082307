// Package verify confirms candidates by their exact Jaccard similarity.
package verify

import (
	"context"
	"slices"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Edges returns the candidates that reach t, in the same order and pieces.
func Edges(
	ctx context.Context, sets *record.Sets, candidates [][]join.Pair, t shingle.Threshold,
) ([][]record.Edge, error) {
	involved := record.NewBitset(sets.Len())
	err := parallel.Each(ctx, sets.Threads(), len(candidates), func(_, piece int) error {
		for _, pair := range candidates[piece] {
			a, b := pair.Records()
			involved.Add(a)
			involved.Add(b)
		}
		return nil
	})
	if err == nil {
		err = sets.Load(ctx, involved)
	}
	if err != nil {
		return nil, err
	}

	edges, scratch := make([][]record.Edge, len(candidates)), make([][]record.Edge, sets.Threads())
	return edges, parallel.Each(ctx, sets.Threads(), len(candidates), func(worker, piece int) error {
		set, loaded, found := &sets.Reader(worker).Set, -1, scratch[worker][:0]
		for pairs := range slices.Chunk(candidates[piece], record.Stretch) {
			var others [record.Stretch][]uint64
			for i, pair := range pairs {
				_, b := pair.Records()
				others[i] = sets.Set(b)
			}
			for _, other := range others[:len(pairs)] {
				asm.Prefetch(sets.Kernel, other)
			}
			for i, pair := range pairs {
				a, b := pair.Records()
				if int(a) != loaded {
					if err := ctx.Err(); err != nil {
						return err
					}
					set.Load(sets.Set(a))
					loaded = int(a)
				}
				if similarity, ok := set.Match(others[i], t); ok {
					found = append(found, record.Edge{A: a, B: b, Similarity: similarity})
				}
			}
		}
		edges[piece], scratch[worker] = slices.Clone(found), found
		return nil
	})
}
