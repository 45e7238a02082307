package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/radix"
	"github.com/neardup/neardup/internal/base/spill"
)

// arrange writes the indexes of the inputs' records in keep order.
func (t *task) arrange(ctx context.Context) (r pieceIndex, err error) {
	sorted := newRunWriter[int](ctx, t.Room.Share(arrangeSorter))
	defer sorted.close()
	if t.Keep.Column != "" {
		err = t.sortByColumn(ctx, sorted)
	} else {
		from, to := t.texts.pool, t.texts.all
		err = t.eachWindow(ctx, from, to, t.bytes(arrangeTexts), func(first int, window *fetched) error {
			for k := range window.Len() {
				i := first - t.texts.pool + k
				sorted.add(0, int(radix.Descending(t.Keep.Priority(i, window.Text(k)))), i, i)
			}
			return sorted.drain()
		})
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
