package corpus

import (
	"errors"
	"io"
	"os"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"

	"github.com/neardup/neardup/internal/corpus/source"
)

// BenchmarkParquetCopy writes nine in ten rows of the file that NEARDUP_PARQUET
// names, with the code here and with the library alone. docs/parquet.md has the results.
func BenchmarkParquetCopy(b *testing.B) {
	path := os.Getenv("NEARDUP_PARQUET")
	if path == "" {
		b.Skip("NEARDUP_PARQUET names no file")
	}
	keep := func(i int) bool { return i%10 != 0 }
	b.Run("neardup", func(b *testing.B) {
		in, err := Find([]string{path}, Options{})
		check(b, err)
		c, err := in.Read(b.Context(), 0)
		check(b, err)
		selection := func(int, int) (Selected, error) { return Selected{Keep: keep}, nil }
		for b.Loop() {
			check(b, c.WriteSelected(b.Context(), Target{Path: source.Stdio, To: 1}, io.Discard, selection, true))
		}
	})
	b.Run("library", func(b *testing.B) {
		data, err := os.ReadFile(path)
		check(b, err)
		f := opened(b, string(data))
		for b.Loop() {
			check(b, copyByLibrary(f, keep))
		}
	})
}

// copyByLibrary is as parallel as the library allows: a task for each row group.
func copyByLibrary(f *parquet.File, keep func(int) bool) error {
	w := parquet.NewWriter(io.Discard, f.Schema(), parquet.DictionaryMaxBytes(64<<10))
	var tasks errgroup.Group
	var groups []*parquet.ConcurrentRowGroupWriter
	for _, source := range f.RowGroups() {
		group := w.BeginRowGroup()
		groups = append(groups, group)
		tasks.Go(func() error {
			rows, row := source.Rows(), -1
			defer rows.Close()
			_, err := parquet.CopyRows(group, parquet.FilterRowReader(rows, func(parquet.Row) bool {
				row++
				return keep(row)
			}))
			return errors.Join(err, group.Flush())
		})
	}
	err := tasks.Wait()
	for _, group := range groups {
		_, committing := group.Commit()
		err = errors.Join(err, committing)
	}
	return errors.Join(err, w.Close())
}
