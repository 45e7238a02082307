package source

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/corpus/reading"
)

// Load reads all of an input into memory, and unpacks and decodes it. The budget
// must have been charged with its size.
func Load(ctx context.Context, in Input, opts reading.Options, budget *Budget) (*File, error) {
	f := &File{Input: in, Budget: budget}
	if err := f.readAll(ctx, opts); err != nil {
		return nil, Unreadable(f.Path, err)
	}
	return f, f.convert(ctx, opts)
}

// Unlimited returns the same contents, to be read again in memory and without a limit.
func (f *File) Unlimited() *File {
	return &File{Input: f.Input, readerAt: f.readerAt, Length: f.Length, Budget: new(Budget)}
}

func (f *File) readAll(ctx context.Context, opts reading.Options) error {
	if f.pipe != nil {
		data, err := f.pipe.readAll(ctx, f.Input, opts.Stdin, f.Budget)
		f.setData(data)
		return err
	}
	src, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer src.Close()
	// One huge page a task keeps the threads from waiting on each other's faults.
	const hugePage = 2 << 20
	f.setData(memory.Make[byte](int(f.Size())))
	err = parallel.Ranges(ctx, opts.Threads, f.Length, hugePage, func(_, from, to int) error {
		_, err := src.ReadAt(f.Data[from:to], int64(from))
		return err
	})
	if errors.Is(err, io.EOF) {
		err = changedError(f.Path)
	}
	return err
}

// convert unpacks and decodes the contents.
func (f *File) convert(ctx context.Context, opts reading.Options) error {
	start, err := f.start()
	if err != nil {
		return err
	}
	if c := f.compression(start); c != nil {
		if err := f.unpack(ctx, c); err != nil {
			return f.Misread(f.damagedAs(c.name, err))
		}
	}
	if !f.Kind.IsText {
		return nil
	}
	if f.holdsWord() {
		return f.extractWord(ctx)
	}
	return f.Misread(f.decode(ctx, opts))
}

func (f *File) unpack(ctx context.Context, c *Compression) error {
	if f.Length == 0 {
		return io.ErrUnexpectedEOF
	}
	err := f.CheckRoom(c.unpackBytes(f))
	if err != nil {
		return AsAccessError(err)
	}
	r, err := c.unpack(f)
	if err != nil {
		return err
	}
	defer r.Close()
	unpacked := &stream{ctx: ctx, r: r, limit: UnpackedLimit(f.Length), input: f.Input}
	return f.replace(unpacked)
}

// replace makes what r gives the contents.
func (f *File) replace(r io.Reader) error {
	if f.Budget == nil {
		f.Converted = true
		return f.copyToScratch(r)
	}
	var all chunks
	if err := all.read(r, f.Budget); err != nil {
		return err
	}
	if f.pipe == nil || f.Converted { // a pipe's own bytes stay with the inputs
		f.Budget.Give(f.Length)
	}
	f.setData(all.join(f.Budget))
	f.Converted = true
	return nil
}

// EstimatePacked guesses the unpacked size of a compressed file in a task, and
// tells from its header the room that unpacking needs.
func (f *File) EstimatePacked() (unpacked, needs int64, isPacked bool) {
	const usualRatio = 4
	var start []byte
	if f.Length > smallFile || CompressionOf(f.Path) != nil || f.pinned.Spooled != nil {
		start, _ = f.start() // what is wrong is left for reading to report
	}
	c := f.compression(start)
	if c == nil {
		return 0, 0, false
	}
	return int64(f.Length) * usualRatio, c.unpackBytes(f), true
}
