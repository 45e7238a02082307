package corpus

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
)

// load reads all of an input into memory, and unpacks and decodes it. The budget
// must have been charged with its size.
func load(ctx context.Context, in sourceInput, opts Options, budget *allowance) (*sourceFile, error) {
	f := &sourceFile{sourceInput: in, budget: budget}
	if err := f.readAll(ctx, opts); err != nil {
		return nil, unreadable(f.path, err)
	}
	return f, f.convert(ctx, opts)
}

// unlimited returns the same contents, to be read again in memory and without a limit.
func (f *sourceFile) unlimited() *sourceFile {
	return &sourceFile{sourceInput: f.sourceInput, readerAt: f.readerAt, length: f.length, budget: new(allowance)}
}

func (f *sourceFile) readAll(ctx context.Context, opts Options) error {
	if f.pipe != nil {
		data, err := f.pipe.readAll(ctx, f.sourceInput, opts.Stdin, f.budget)
		f.setData(data)
		return err
	}
	src, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer src.Close()
	// One huge page a task keeps the threads from waiting on each other's faults.
	const hugePage = 2 << 20
	f.setData(memory.Make[byte](int(f.size())))
	err = parallel.Ranges(ctx, opts.Threads, f.length, hugePage, func(_, from, to int) error {
		_, err := src.ReadAt(f.data[from:to], int64(from))
		return err
	})
	if errors.Is(err, io.EOF) {
		err = changedError(f.path)
	}
	return err
}

// convert unpacks and decodes the contents.
func (f *sourceFile) convert(ctx context.Context, opts Options) error {
	start, err := f.start()
	if err != nil {
		return err
	}
	if c := compressionFor(f.path, start); c != nil {
		if err := f.unpack(ctx, c); err != nil {
			return f.damagedAs(c.name, err)
		}
	}
	if !f.kind.isText {
		return nil
	}
	return f.decode(ctx, opts)
}

func (f *sourceFile) unpack(ctx context.Context, c *compression) error {
	if f.length == 0 {
		return io.ErrUnexpectedEOF
	}
	err := f.checkRoom(c.unpackBytes(f))
	if err != nil {
		return asAccessError(err)
	}
	r, err := c.unpack(f)
	if err != nil {
		return err
	}
	defer r.Close()
	unpacked := &stream{ctx: ctx, r: r, limit: unpackedLimit(f.length), input: f.sourceInput}
	return f.replace(unpacked)
}

// replace makes what r gives the contents.
func (f *sourceFile) replace(r io.Reader) error {
	if f.budget == nil {
		f.converted = true
		return f.copyToScratch(r)
	}
	var all chunks
	if err := all.read(r, f.budget); err != nil {
		return err
	}
	if f.pipe == nil || f.converted { // a pipe's own bytes stay with the inputs
		f.budget.give(f.length)
	}
	f.setData(all.join(f.budget))
	f.converted = true
	return nil
}

// estimatePacked guesses the unpacked size of a compressed file in a task, and
// tells from its header the room that unpacking needs.
func (f *sourceFile) estimatePacked() (unpacked, needs int64, isPacked bool) {
	const usualRatio = 4
	var start []byte
	if f.length > smallFile || compressionOf(f.path) != nil || f.pinned.Spooled != nil {
		start, _ = f.start() // what is wrong is left for reading to report
	}
	c := compressionFor(f.path, start)
	if c == nil {
		return 0, 0, false
	}
	return int64(f.length) * usualRatio, c.unpackBytes(f), true
}
