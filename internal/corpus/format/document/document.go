// Package document is the format in which a whole file is one record.
package document

import (
	"context"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Format makes a whole file one record.
var Format = &format.Format{
	Kind:        source.Kind{Name: "document", IsText: true, HasLines: true},
	IsOneRecord: true,
	Read:        read,
	Write:       write,
	Estimate:    estimate,
}

func read(ctx context.Context, f *batch.File, opts reading.Options) error {
	if err := f.CheckRecord(0, f.Length); err != nil {
		return err
	}
	return batch.Read(ctx, f, opts, []int{0, len(f.Data)}, pick.Plain(opts), func(w *batch.Worker) error {
		return w.Record(0, len(w.Raw))
	})
}

func write(_ context.Context, out format.Output) error {
	f := out.Model
	selected, err := out.Selection(f.First, f.First+1)
	if err != nil || !selected.Keep(f.First) {
		return err
	}
	data, err := f.BytesAt(0, f.Length, new([]byte))
	if err != nil {
		return err
	}
	return out.WriteHead(data)
}

func estimate(_ context.Context, f *source.File) (unpacked, needs int64) {
	unpacked = int64(f.Length)
	if unpacked <= source.MaxRecordBytes { // no room would help a longer one
		needs = source.RecordCopies * unpacked
	}
	return unpacked, needs
}
