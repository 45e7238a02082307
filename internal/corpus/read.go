package corpus

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
)

// Read loads and parses all inputs. It fails with ErrTooLarge as soon as they take
// more than mostBytes, unless that is 0, and Spool can then go on.
func (in *Inputs) Read(ctx context.Context, mostBytes int64) (*Corpus, error) {
	// Neither a read from a pipe nor a long library call can be interrupted.
	return abandonable(ctx, func() (*Corpus, error) { return in.read(ctx, &allowance{most: mostBytes}) })
}

func (in *Inputs) read(ctx context.Context, a *allowance) (*Corpus, error) {
	c := &Corpus{
		files: make([]*file, len(in.list)), threads: in.opts.Threads,
		nameFiles: in.opts.NameFiles || len(in.list) > 1, folderNotes: in.folderNotes(),
	}
	var total int64
	for _, input := range in.list {
		total += input.size() + 1
	}
	if err := a.take(int(total) + len(in.list)*fileBytes); err != nil {
		return nil, err
	}
	err := parallel.Each(ctx, c.threads, len(c.files), func(_, i int) error {
		f := &file{input: in.list[i], keeper: a}
		c.files[i] = f
		opts := in.opts
		opts.Threads = shareOf(c.threads, f.size()+1, total)
		if err := f.load(ctx, opts, a); err != nil {
			return unreadable(f.path, err)
		}
		if err := f.convert(ctx, opts); err != nil {
			return err
		}
		if err := f.parse(ctx, opts); err != nil || f.sheet == nil {
			return err
		}
		return a.take(f.sheet.footprint)
	})
	if err != nil {
		return nil, err
	}
	c.number()
	c.held = a.held.Load() + int64(len(c.index))*numberBytes
	if in.opts.ID != "" {
		if c.idNotes, err = c.checkIDs(ctx, a); err != nil {
			return nil, err
		}
	}
	return c, c.Unchanged()
}

// number gives every record its place in the corpus.
func (c *Corpus) number() {
	for _, f := range c.files {
		f.first = c.total.Records
		c.total.add(f.tally)
		for _, b := range f.batches {
			if b.first += f.first; b.Records == 0 {
				continue
			}
			for len(c.index)*indexStep < b.first+b.Records {
				c.index = append(c.index, uint32(len(c.batches)))
			}
			c.batches = append(c.batches, b)
		}
	}
}

// shareOf returns the threads for one of several files that are read side by side.
func shareOf(threads int, size, total int64) int {
	return int((int64(threads)*size + total - 1) / total)
}

// abandonable returns as soon as ctx ends, leaving work to finish unheard.
func abandonable[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var (
		result, none T
		done         = make(chan error, 1)
	)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// load reads all of the input into memory.
func (f *file) load(ctx context.Context, opts Options, a *allowance) error {
	if f.pipe != nil {
		data, err := f.pipe.readAll(ctx, f.input, opts.Stdin, a)
		f.hold(data)
		return err
	}
	src, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer src.Close()
	// One huge page a task keeps the threads from waiting on each other's faults.
	f.hold(memory.Make[byte](int(f.size())))
	err = parallel.Ranges(ctx, opts.Threads, f.length, 2<<20, func(_, from, to int) error {
		_, err := src.ReadAt(f.data[from:to], int64(from))
		return err
	})
	if errors.Is(err, io.EOF) {
		err = f.changed()
	}
	return err
}
