package parquet

import (
	"context"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
)

// columns lists the top-level columns and then the fields within them, by their paths.
func (p parquetFile) columns() (columns []column.Column, nodes []*parquet.Column) {
	var visit func(node *parquet.Column, path string)
	visit = func(node *parquet.Column, path string) {
		for _, child := range node.Columns() {
			childPath := path
			if !isListLevel(node) && !isElementLevel(node) {
				childPath += "." + child.Name()
				columns = append(columns, column.Column{Name: childPath, Nested: true})
				nodes = append(nodes, child)
			}
			visit(child, childPath)
		}
	}
	top := p.schema.Root().Columns()
	for i, node := range top {
		columns = append(columns, column.Column{Name: node.Name(), IsFirst: i == 0, IsList: !isFlat(node)})
		nodes = append(nodes, node)
	}
	for _, node := range top {
		visit(node, node.Name())
	}
	return columns, nodes
}

func readParquet(ctx context.Context, f *batch.File, opts reading.Options) error {
	return guarded(f, func() error {
		p, err := open(f)
		if err != nil {
			return err
		}
		// Writers name the root as they like.
		f.Shape = parquet.NewSchema("", p.schema.Root()).String()
		columns, nodes := p.columns()
		f.ColumnNames = column.TopNames(columns)
		if len(columns) == 0 { // as an empty table without a schema is saved
			return nil
		}
		p.sample(ctx, columns, nodes, false)
		known := len(columns)
		columns = column.AskForPaths(columns, &opts)
		chosen, err := column.Choose(f, columns, opts)
		if err != nil {
			p.sample(ctx, columns[:known], nodes, true)
			_, err = column.Choose(f, columns, opts)
			return err
		}
		plans := chosen.PlanAll(columns)
		read := readColumns(plans, nodes)
		if f.Room > 0 {
			_, f.WriteBytes = estimateParquet(ctx, f.File)
		}
		pickers := &pick.Group{Choice: chosen}
		if err := p.read(ctx, pickers, read, opts); err != nil {
			return err
		}
		if missing := pickers.Missing(columns, opts); missing != "" && f.Batches != nil {
			p.sample(ctx, columns[:known], nodes, true)
			return column.UsageError(f, "no record has "+show.Quote(missing), columns[:known])
		}
		chosen.Note(f, columns, opts)
		column.NoteContent(f, plans, pickers.Seen(), opts)
		return nil
	})
}

// sample fills in the first values of the flat columns, or else of the others, as
// far as they can be read.
func (p parquetFile) sample(ctx context.Context, columns []column.Column, nodes []*parquet.Column, others bool) {
	p.rough = true
	for i, node := range nodes {
		leaves := leavesOf(node)
		if (columns[i].Nested || columns[i].IsList) == others && len(leaves) > 0 {
			// Whatever is wrong with a column shows if it is read.
			_ = guarded(p.File, func() error { return p.sampleLeaf(ctx, &columns[i], leaves[0]) })
		}
	}
}

func (p parquetFile) sampleLeaf(ctx context.Context, c *column.Column, leaf *parquet.Column) error {
	ranges, err := p.split(ctx, 1, []*parquet.Column{leaf}, batch.TargetBytes)
	if err != nil || len(ranges) == 0 {
		return err
	}
	rows := ranges[0].chunks[0].cursor(0)
	defer rows.close()
	for range min(ranges[0].to, column.SampleRows) {
		values, err := rows.next()
		if err != nil {
			return err
		}
		c.AddValue(show.Excerpt(valueText(new([]byte), values[0], leaf.Type())))
	}
	return nil
}

// read makes the batches.
func (p parquetFile) read(ctx context.Context, group *pick.Group, read []parquetColumn, opts reading.Options) error {
	var leaves []*parquet.Column
	for _, c := range read {
		leaves = append(leaves, leavesOf(c.node)...)
	}
	if len(leaves) == 0 {
		return nil
	}
	ranges, err := p.split(ctx, opts.Threads, leaves, batch.TargetBytes)
	if err != nil {
		return err
	}
	if err := p.CheckRoom(rangeBytes(ranges)); err != nil {
		return err
	}
	opts.Threads = batch.ThreadsWithin(p.Room, opts.Threads, rangeBytes(ranges))
	var (
		batches  = make([][]*batch.Batch, len(ranges))
		builders = batch.NewBuilders(opts.Threads)
		pickers  = make([]*pick.Picker, opts.Threads)
	)
	err = parallel.Each(ctx, opts.Threads, len(ranges), func(worker, k int) error {
		return guarded(p.File, func() error {
			r, b := ranges[k], builders[worker]
			if pickers[worker] == nil {
				pickers[worker] = group.New()
			}
			rows := parquetRows{Picker: pickers[worker], columns: read}
			for _, c := range r.chunks {
				cur := c.cursor(r.from)
				defer cur.close()
				rows.cursors = append(rows.cursors, cur)
			}
			for row := r.from; row < r.to && ctx.Err() == nil; {
				b.Start(p.File, &opts, nil, 0)
				for ; row < r.to && !b.Full(); row++ {
					found, err := rows.next()
					if err != nil {
						return p.Damaged(err)
					}
					if err := b.AddRow(r.first+row-r.from+1, found); err != nil {
						return err
					}
					b.LineCount++
				}
				done, err := b.FinishRows()
				if err != nil {
					return err
				}
				batches[k] = append(batches[k], done)
			}
			return nil
		})
	})
	p.Batches = slices.Concat(batches...)
	return err
}
