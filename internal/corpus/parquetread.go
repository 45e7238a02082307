package corpus

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/parallel"
)

// columns lists the top-level columns and then the fields within them, by their paths.
func (p parquetFile) columns() (columns []column, nodes []*parquet.Column) {
	var visit func(node *parquet.Column, path string)
	visit = func(node *parquet.Column, path string) {
		for _, child := range node.Columns() {
			childPath := path
			if !isListLevel(node) && !isElementLevel(node) {
				childPath += "." + child.Name()
				columns, nodes = append(columns, column{name: childPath, nested: true}), append(nodes, child)
			}
			visit(child, childPath)
		}
	}
	top := p.schema.Root().Columns()
	for i, node := range top {
		columns, nodes = append(columns, column{name: node.Name(), isFirst: i == 0, isList: !isFlat(node)}), append(nodes, node)
	}
	for _, node := range top {
		visit(node, node.Name())
	}
	return columns, nodes
}

func readParquet(ctx context.Context, f *file, opts Options) error {
	return guarded(f, func() error {
		p, err := openParquet(f)
		if err != nil {
			return err
		}
		// Writers name the root as they like.
		f.Shape = parquet.NewSchema("", p.schema.Root()).String()
		columns, nodes := p.columns()
		f.ColumnNames = topNames(columns)
		if len(columns) == 0 { // as an empty table without a schema is saved
			return nil
		}
		p.sample(ctx, columns, nodes, false)
		known := len(columns)
		columns = askForPaths(columns, &opts)
		chosen, err := choose(f, columns, opts)
		if err != nil {
			p.sample(ctx, columns[:known], nodes, true)
			_, err = choose(f, columns, opts)
			return err
		}
		plans := chosen.planAll(columns)
		read := readColumns(plans, nodes)
		if f.room > 0 {
			_, f.WriteBytes = estimateParquet(ctx, f.sourceFile)
		}
		pickers, err := p.read(ctx, chosen, read, opts)
		if err != nil {
			return err
		}
		if missing := missingPath(pickers, chosen, columns, opts); missing != "" && f.batches != nil {
			p.sample(ctx, columns[:known], nodes, true)
			return columnError(f, "no record has "+quote(missing), columns[:known])
		}
		chosen.note(f, columns, opts)
		noteContent(f, plans, seenBy(pickers...), opts)
		return nil
	})
}

// sample fills in the first values of the flat columns, or else of the others, as
// far as they can be read.
func (p parquetFile) sample(ctx context.Context, columns []column, nodes []*parquet.Column, others bool) {
	p.rough = true
	for i, node := range nodes {
		leaves := leavesOf(node)
		if (columns[i].nested || columns[i].isList) == others && len(leaves) > 0 {
			// Whatever is wrong with a column shows if it is read.
			_ = guarded(p.file, func() error { return p.sampleLeaf(ctx, &columns[i], leaves[0]) })
		}
	}
}

func (p parquetFile) sampleLeaf(ctx context.Context, c *column, leaf *parquet.Column) error {
	ranges, err := p.split(ctx, 1, []*parquet.Column{leaf}, batchBytes)
	if err != nil || len(ranges) == 0 {
		return err
	}
	rows := ranges[0].chunks[0].cursor(0)
	defer rows.close()
	for range min(ranges[0].to, sampleRows) {
		values, err := rows.next()
		if err != nil {
			return err
		}
		c.addValue(excerpt(valueText(new([]byte), values[0], leaf.Type())))
	}
	return nil
}

// read makes the batches, and returns the pickers for what they saw.
func (p parquetFile) read(ctx context.Context, chosen choice, read []parquetColumn, opts Options) ([]*picker, error) {
	var leaves []*parquet.Column
	for _, c := range read {
		leaves = append(leaves, leavesOf(c.node)...)
	}
	if len(leaves) == 0 {
		return nil, nil
	}
	ranges, err := p.split(ctx, opts.Threads, leaves, batchBytes)
	if err != nil {
		return nil, err
	}
	if err := p.checkRoom(rangeBytes(ranges)); err != nil {
		return nil, err
	}
	opts.Threads = threadsWithin(p.room, opts.Threads, rangeBytes(ranges))
	var (
		batches  = make([][]*batch, len(ranges))
		builders = newBuilders(opts.Threads)
		pickers  = make([]*picker, opts.Threads)
		budget   atomic.Int64 // a dictionary can repeat a long text at no cost
	)
	budget.Store(unpackedLimit(p.length))
	err = parallel.Each(ctx, opts.Threads, len(ranges), func(worker, k int) error {
		return guarded(p.file, func() error {
			r, b := ranges[k], builders[worker]
			if pickers[worker] == nil {
				pickers[worker] = newPicker(chosen)
			}
			rows := parquetRows{picker: pickers[worker], columns: read}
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
	return pickers, err
}
