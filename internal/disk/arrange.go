package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/radix"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/walk/keep"
)

// arrange writes the indexes of the inputs' records in keep order.
func (t *task) arrange(ctx context.Context) (r pieceIndex, err error) {
	sorted := newRunWriter[int](ctx, t.Room.Share(arrangeSorter))
	defer sorted.close()
	rank := func(i int, priority float64) { sorted.add(0, int(radix.Descending(priority)), i, i) }
	switch {
	case t.Keep.Column != "":
		err = t.sortByColumn(ctx, sorted)
	case t.Keep.Kind == keep.Commonest:
		err = t.rankByUse(ctx, rank)
	default:
		err = t.eachInputText(ctx, func(i int, text string) { rank(i, t.Keep.Priority(i, text)) })
	}
	if err = cmp.Or(err, sorted.drain()); err != nil {
		return r, err
	}
	c, err := sorted.sorter.Sorted(ctx)
	if err != nil {
		return r, err
	}
	indexes := make([]int, 0, 1<<10)
	for c.More() {
		indexes = indexes[:0]
		for len(indexes) < cap(indexes) && c.More() {
			indexes = append(indexes, c.Next().Value)
		}
		_, err := t.out.Append(spill.Bytes(indexes))
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return r, err
		}
	}
	return r, c.Err()
}

func (t *task) eachInputText(ctx context.Context, visit func(i int, text string)) error {
	return t.eachWindow(ctx, t.texts.pool, t.texts.all, t.bytes(arrangeTexts), func(first int, window *fetched) error {
		for k := range window.Len() {
			visit(first-t.texts.pool+k, window.Text(k))
		}
		return nil
	})
}

func (t *task) rankByUse(ctx context.Context, rank func(i int, priority float64)) error {
	weights, err := t.texts.inputs.Weights(ctx, t.Room.Share(arrangeWeights))
	if err != nil {
		return err
	}
	uses := keep.NewUses(ctx, t.Room.Share(arrangeUses))
	defer uses.Close()
	err = t.eachInputText(ctx, func(i int, text string) { uses.Add(i, text, weights.Of(i)) })
	if err := cmp.Or(err, weights.Close()); err != nil {
		return err
	}
	return uses.Rank(rank)
}

// sortByColumn sorts twice, since a value has two parts: by the finer one first,
// whose order then breaks the ties of the other.
func (t *task) sortByColumn(ctx context.Context, sorted *runWriter[int]) error {
	byFine, sign := newRunWriter[float64](ctx, t.Room.Share(arrangeSorter)), t.Keep.Sign()
	defer byFine.close()
	err := t.texts.inputs.EachRank(ctx, func(i int, coarse float64, fine int64) error {
		byFine.add(0, int(1<<62-int64(sign)*fine), i, sign*coarse)
		return nil
	})
	if err = cmp.Or(err, byFine.drain()); err != nil {
		return err
	}
	c, err := byFine.sorter.Sorted(ctx)
	if err != nil {
		return err
	}
	for place := 0; c.More(); place++ {
		e := c.Next()
		sorted.add(0, int(radix.Descending(e.Value)), place, int(e.Sub))
	}
	return c.Err()
}
