package sieve

import (
	"context"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/search/lookup"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A sifter holds one goroutine's scratch memory, and in it the keys of one stretch of records, by their place.
type sifter struct {
	sketches        []shingle.Sketch
	folds, variants []uint32 // the latter are empty for a search without variants

	builder  minhash.Builder
	steps    memory.Arena[minhash.Step]
	shard    minhash.Shard
	buffers  minhash.KeyBuffers
	suspects []uint32
	buckets  [][]lookup.Entry
	kernel   asm.Kernel
	passes   []bool
}

// read takes a bad text for an empty one.
func (f *sifter) read(ctx context.Context, search *Search, reader *record.Reader, from, to int) error {
	f.steps.Reuse()
	f.kernel = reader.Kernel
	f.builder.Hasher, f.builder.Arena = search.Hasher, &f.steps
	f.sketches, f.folds, f.variants = memory.Resize(f.sketches, to-from), f.folds[:0], f.variants[:0]
	for i := from; i < to; i++ {
		fold, set, _ := reader.Shingles(i)
		if len(fold) > record.LongText && ctx.Err() != nil {
			return ctx.Err()
		}
		f.sketches[i-from].Draw(reader.Kernel, set)
		f.folds = append(f.folds, collapse.Key(fold))
		if len(set) > 0 {
			f.builder.Add(uint32(i-from), set)
		}
		if search.WithVariants {
			f.variants = append(f.variants, collapse.KeyOf(reader.VariantKey(i, fold)))
		}
	}
	f.shard = f.builder.Finish()
	return nil
}

func (f *sifter) eachBand(do func(band int, keys, places []uint32)) {
	f.builder.EachBand(&f.shard, &f.buffers, do)
}
