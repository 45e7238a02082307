package corpus

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/parallel"
)

// columns lists the top-level columns and then the fields within them, whose
// paths leave out the levels that only spell a list.
func (p parquetFile) columns() (columns []column, nodes []*parquet.Column) {
	var visit func(node *parquet.Column, path string)
	visit = func(node *parquet.Column, path string) {
		for _, child := range node.Columns() {
			childPath := path
			if len(node.Columns()) > 1 || !child.Repeated() && !node.Repeated() {
				childPath += "." + child.Name()
				columns, nodes = append(columns, column{name: childPath, nested: true}), append(nodes, child)
			}
			visit(child, childPath)
		}
	}
	top := p.source.Root().Columns()
	for _, node := range top {
		columns, nodes = append(columns, column{name: node.Name()}), append(nodes, node)
	}
	for _, node := range top {
		visit(node, node.Name())
	}
	return columns, nodes
}

func readParquet(ctx context.Context, f *file, opts Options) error {
	return f.guarded(func() error {
		p, err := openParquet(f)
		if err != nil {
			return err
		}
		// Writers name the root as they like.
		f.shape = parquet.NewSchema("", p.source.Root()).String()
		columns, nodes := p.columns()
		if f.columns = columns; len(columns) == 0 { // as an empty table without a schema is saved
			return nil
		}
		chosen, err := f.choose(columns, opts)
		if err != nil {
			p.sample(columns, nodes)
			_, err = f.choose(columns, opts)
			return err
		}
		f.noteChoice(columns, chosen, opts)

		var leaves [][]*parquet.Column
		for _, i := range chosen.all() {
			leaves = append(leaves, leavesOf(nodes[i]))
		}
		if f.room > 0 {
			_, f.writeBytes = f.estimateParquet(ctx)
		}
		return p.read(ctx, chosen, leaves, opts)
	})
}

// sample fills in a value of each column, as far as one can be read.
func (p parquetFile) sample(columns []column, nodes []*parquet.Column) {
	for i, node := range nodes {
		leaf := leavesOf(node)[0]
		pages := leaf.Pages()
		if page, err := pages.ReadPage(); err == nil {
			var first [1]parquet.Value
			_, _ = page.Values().ReadValues(first[:])
			columns[i].sample = excerpt(valueText(new([]byte), first[0], leaf.Type()))
		}
		_ = pages.Close()
	}
}

// read makes the batches. leaves has those of each chosen column.
func (p parquetFile) read(ctx context.Context, chosen choice, leaves [][]*parquet.Column, opts Options) error {
	ranges, err := p.split(ctx, opts.Threads, slices.Concat(leaves...), batchBytes)
	if err != nil {
		return err
	}
	if err := p.keeper.afford(p.file, rangeBytes(ranges)); err != nil {
		return err
	}
	opts.Threads = threadsWithin(p.room, opts.Threads, rangeBytes(ranges))
	var (
		batches  = make([][]*batch, len(ranges))
		builders = newBuilders(opts.Threads)
		budget   atomic.Int64 // a dictionary can repeat a long text at no cost
	)
	budget.Store(unpackedLimit(p.length))
	err = parallel.Each(ctx, opts.Threads, len(ranges), func(worker, k int) error {
		return p.guarded(func() error {
			r, b := ranges[k], builders[worker]
			rows := parquetRows{chosen: chosen, leaves: leaves}
			for _, c := range r.chunks {
				cur := c.cursor(r.from)
				defer cur.close()
				rows.cursors = append(rows.cursors, cur)
			}
			for row := r.from; row < r.to && ctx.Err() == nil; {
				b.start(p.file, &opts, nil, 0)
				for ; row < r.to && !b.full(); row++ {
					found, err := rows.next()
					if err != nil {
						return p.damaged(err)
					}
					if err := b.addRow(r.first+row-r.from+1, found); err != nil {
						return err
					}
					b.lineCount++
				}
				if budget.Add(-int64(len(b.built))) < 0 {
					return p.damaged(errUnpacked)
				}
				done, err := b.finish(0)
				if err != nil {
					return err
				}
				batches[k] = append(batches[k], done)
			}
			return nil
		})
	})
	p.batches = slices.Concat(batches...)
	return err
}
