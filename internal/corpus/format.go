package corpus

import "context"

// A format turns a file's bytes into batches of records, and writes the kept
// records of some such files back.
type format struct {
	kind        kind
	extensions  []string // with the dot; none for a format that has to be asked for
	hasSheets   bool     // it heeds --sheet
	joins       bool     // several inputs can go into one output
	isOneRecord bool     // a file is one record, so it has no room for columns and goes if that is dropped

	// read fills in the file's batches, and what the summary says beyond their counts.
	read  func(ctx context.Context, f *file, opts Options) error
	write func(ctx context.Context, out output) error

	// estimate tells from headers alone how large a file is when unpacked, and the
	// room that a task needs for it. nil means its own size, and the least room.
	estimate func(ctx context.Context, f *sourceFile) (unpacked, needs int64)
	// checkNames fails if a record has a column of one of the names. It is nil
	// unless each record names its own columns.
	checkNames func(ctx context.Context, f *file, names []string, threads int) error
}

// parse makes the batches of a file, and sums them up.
func (m *format) parse(ctx context.Context, f *file, opts Options) error {
	if err := m.read(ctx, f, opts); err != nil {
		return err
	}
	f.sumUp()
	return nil
}
