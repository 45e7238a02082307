package parquet

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/parquet/parquetmeta"
	"github.com/neardup/neardup/internal/corpus/source"
)

// encode fills a thread's row group with the kept rows of a range.
func (w *writer) encode(worker int, p parquetFile, r rowRange, index []parquetmeta.Range) error {
	kept, err := keptIn(r, p.File, w.out.Selection)
	if err != nil || !slices.Contains(kept, true) {
		return err
	}
	var columns []*columnBatch
	for _, column := range w.groups[worker].ColumnWriters() {
		columns = append(columns, &columnBatch{w: column, index: len(columns)})
	}
	for i, c := range r.chunks {
		if w.categories[i] != nil {
			if err := w.categories[i].start(worker, c); err != nil {
				return p.Damaged(err)
			}
		}
		if err := copyColumn(columns[i], r, kept); err != nil {
			return p.Damaged(err)
		}
	}
	added := columns[len(r.chunks):]
	for i, level := range index {
		if err := addIndex(added[i], level, r.first, kept); err != nil {
			return err
		}
	}
	if w.out.Names == nil {
		return nil
	}
	return addColumns(added[len(index):], p.First+r.first, len(kept), w.out.Selection)
}

// keptIn tells of each row of a range whether it is written.
func keptIn(r rowRange, f *batch.File, selection format.Selection) ([]bool, error) {
	kept, first := make([]bool, r.to-r.from), f.First+r.first
	return kept, selection.Each(first, first+len(kept), func(from, to int, selected format.Selected) error {
		for record := from; record < to; record++ {
			kept[record-first] = selected.Keep(record)
		}
		return nil
	})
}

func copyColumn(column *columnBatch, r rowRange, kept []bool) error {
	cur := r.chunks[column.index].cursor(r.from)
	defer cur.close()
	for _, keep := range kept {
		values, err := cur.next()
		if err == nil && keep {
			err = column.add(values...)
		}
		if err != nil {
			return err
		}
	}
	return column.finish()
}

// addIndex writes the numbers that a pandas index gives to the kept rows from a first one on.
func addIndex(column *columnBatch, level parquetmeta.Range, first int, kept []bool) error {
	for i, keep := range kept {
		if !keep {
			continue
		}
		value := parquet.Int64Value(level.Start + int64(first+i)*level.Step)
		if err := column.add(value.Level(0, 0, column.index)); err != nil {
			return err
		}
	}
	return column.finish()
}

// addColumns writes the selection's values for n records from a first one on.
func addColumns(columns []*columnBatch, first, n int, selection format.Selection) error {
	var row []string
	err := selection.Each(first, first+n, func(from, to int, selected format.Selected) error {
		for record := from; record < to; record++ {
			row = selected.Values(record, row[:0])
			for k, column := range columns {
				value := parquet.ByteArrayValue([]byte(strings.ToValidUTF8(row[k], source.Replacement)))
				if err := column.add(value.Level(0, 0, column.index)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	for _, column := range columns {
		if err == nil {
			err = column.finish()
		}
	}
	return err
}

// A columnBatch gathers rows for a column writer, which is slow to take them one by one.
type columnBatch struct {
	w       *parquet.ColumnWriter
	index   int
	pending []parquet.Value
}

// add takes the values of one row.
func (b *columnBatch) add(values ...parquet.Value) error {
	const valuesAWrite = 64 // few, since a page can end only between two writes
	b.pending = append(b.pending, values...)
	if len(b.pending) < valuesAWrite {
		return nil
	}
	return b.write()
}

func (b *columnBatch) write() error {
	_, err := b.w.WriteRowValues(b.pending)
	b.pending = b.pending[:0]
	return err
}

// finish packs the last page, which the commit would do while other threads wait.
func (b *columnBatch) finish() error {
	if err := b.write(); err != nil {
		return err
	}
	return b.w.Flush()
}
