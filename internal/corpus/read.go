package corpus

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Read loads and parses all inputs. It fails with ErrTooLarge as soon as they take
// more than mostBytes, unless that is 0, and Spool can then go on.
func (in *Inputs) Read(ctx context.Context, mostBytes int64) (*Loaded, error) {
	// Neither a read from a pipe nor a long library call can be interrupted.
	return untilCanceled(ctx, func() (*Loaded, error) { return in.read(ctx, &source.Budget{Most: mostBytes}) })
}

func (in *Inputs) read(ctx context.Context, budget *source.Budget) (*Loaded, error) {
	var total int64
	for _, input := range in.list {
		total += input.Size() + 1
	}
	if err := budget.Take(int(total) + len(in.list)*fileBytes); err != nil {
		return nil, err
	}
	files := make([]*batch.File, len(in.list))
	err := parallel.Each(ctx, in.opts.Threads, len(files), func(_, i int) error {
		input, opts := in.list[i], in.opts
		opts.Threads = shareOf(opts.Threads, input.Size()+1, total)
		contents, err := source.Load(ctx, input.Input, opts, budget)
		if err != nil {
			return err
		}
		files[i], err = in.parse(ctx, i, batch.NewInMemory(contents), opts)
		if err != nil {
			return err
		}
		return budget.Take(files[i].ParsedBytes)
	})
	if err = cmp.Or(err, in.checkColumnsFound()); err != nil {
		return nil, err
	}
	c := new(Loaded)
	c.Corpus = newCorpus(c, files, in.opts, in.folderNotes())
	c.indexBatches()
	c.held = budget.Held() + int64(len(c.index))*indexEntryBytes
	if in.opts.ID != "" {
		c.flawedIDs, err = c.checkIDs(ctx, budget)
		if err != nil {
			return nil, err
		}
	}
	return c, c.Unchanged()
}

// indexBatches gives the batches the corpus's numbers, and lists them for locate.
func (c *Loaded) indexBatches() {
	for _, f := range c.files {
		for _, b := range f.Batches {
			b.First += f.First
			if b.Records == 0 {
				continue
			}
			for len(c.index)*indexStep < b.First+b.Records {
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

// untilCanceled returns as soon as ctx ends, and drops whatever work returns later.
func untilCanceled[T any](ctx context.Context, work func() (T, error)) (T, error) {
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
