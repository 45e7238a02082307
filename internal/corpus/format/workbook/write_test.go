package workbook

import (
	"os"
	"testing"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

func TestWriterHoldsNoTexts(t *testing.T) {
	book, err := os.Open("../../../../testdata/workbooks/leak.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	opts := reading.Options{Threads: 1, Stdin: book}
	in := source.NewInput(source.Stdio, nil, Format.Kind, opts)
	contents, err := source.Load(t.Context(), in, opts, new(source.Budget))
	if err != nil {
		t.Fatal(err)
	}
	f := &batch.File{File: contents, Holder: rowHolder{}}
	if err := Format.Parse(t.Context(), f, opts); err != nil {
		t.Fatal(err)
	}
	b := f.Batches[0]
	if b.Records != 5 || b.Line(4) != 6 || len(b.Built) != 0 {
		t.Errorf("got %d records, the last in row %d, and %d bytes; want 5, 6 and 0", b.Records, b.Line(4), len(b.Built))
	}
}
