package pipeline

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/search/verify"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/text/wording"
)

// shardSize is how many records are shingled together. It does not go by the threads,
// since it decides the order within a bucket, and so the counts of the funnel.
func (r *Run) shardSize() int {
	const most = 2048
	switch {
	case r.IsPart:
		return most
	case r.Long:
		return min(r.Sets.Len()/256+1, most)
	}
	return min(max(r.Sets.Len()/256, asm.Lanes), most)
}

// Shingle folds, cuts and sketches each text.
func (r *Run) Shingle(ctx context.Context) error {
	r.Begin("shingle", 0.02)
	size := r.shardSize()
	r.Sets.Sketches, r.textKeys = memory.Make[shingle.Sketch](r.Sets.Len()), memory.Make[uint32](r.Sets.Len())
	if r.Wide {
		r.Sets.Wide = memory.Make[shingle.WideSketch](r.Sets.Len())
	}
	if !r.ListAll {
		r.variantKeys = memory.Make[uint32](r.Sets.Len())
	}
	r.shards = make([]minhash.Shard, (r.Sets.Len()+size-1)/size)
	builders := slices.Repeat([]minhash.Builder{{Hasher: r.Hasher, Arena: &r.batches}}, r.Sets.Threads())
	var empty, emptyInPool, tooLong atomic.Int64

	err := parallel.Ranges(ctx, r.Sets.Threads(), r.Sets.Len(), size, func(worker, from, to int) error {
		reader, builder := r.Sets.Reader(worker), builders[worker]
		for i := from; i < to; i++ {
			text, set, err := reader.Shingles(i)
			switch {
			case err != nil:
				return err
			case len(text) > record.LongText && ctx.Err() != nil:
				return ctx.Err()
			case len(text) == 0 && i < r.Sets.Pool:
				emptyInPool.Add(1)
			case len(text) == 0:
				empty.Add(1)
			case r.Sets.TooLong(text):
				tooLong.Add(1)
			}
			hash := collapse.Hash(text)
			r.textKeys[i] = collapse.KeyOf(hash)
			r.Sets.Sketches[i].Draw(r.Settings.Kernel, set)
			if r.Wide {
				r.Sets.Wide[i] = shingle.WideSketchOf(set)
			}
			var variantKey uint64
			if r.variantKeys != nil {
				variantKey = reader.VariantKey(i, text)
				r.variantKeys[i] = collapse.KeyOf(variantKey)
			}
			if len(set) > 0 && r.Hasher != nil {
				builder.Add(uint32(i), set)
			}
			if r.Observe != nil {
				r.Observe(worker, i, Shingled{r.textKeys[i], hash, variantKey, &reader.Set, &r.Sets.Sketches[i]})
			}
		}
		r.shards[from/size], builders[worker] = builder.Finish(), builder
		r.Advance(0.02 + 0.3*float64(to)/float64(r.Sets.Len()))
		return nil
	})
	r.Empty, r.TooLong = int(empty.Load()), int(tooLong.Load())
	r.DistinctInPool = r.Sets.Pool - int(emptyInPool.Load())
	return err
}

// BandKeys writes the key of each shingled record in each band, one band after
// another, for a join elsewhere. It takes the place of JoinBands.
func (r *Run) BandKeys(keys [][]uint32) { r.Hasher.Keys(r.shards, keys) }

// Collapse sets the copies aside, and finds the records that decisions name.
func (r *Run) Collapse(ctx context.Context) error {
	r.Begin("collapse", 0.32)
	copies, err := r.findCopies(ctx)
	if err != nil {
		return err
	}
	memory.Release(r.textKeys)
	r.textKeys, r.Repeats = nil, record.NewBitset(r.Sets.Len())
	err = r.Sets.InRanges(ctx, len(copies), func(_, from, to int) error {
		for _, pair := range copies[from:to] {
			_, repeat := pair.Records()
			r.Repeats.Add(repeat)
			if r.variantKeys != nil {
				r.variantKeys[repeat] = 0
			}
		}
		return nil
	})
	all := len(copies)
	if r.Sets.Pool > 0 {
		copies = slices.DeleteFunc(copies, func(pair join.Pair) bool {
			_, repeat := pair.Records()
			if int(repeat) < r.Sets.Pool {
				r.Matches.PoolCopies = append(r.Matches.PoolCopies, pair)
			}
			return int(repeat) < r.Sets.Pool
		})
	}
	r.Matches.Copies, r.Copies = copies, len(copies)
	r.DistinctInPool -= all - r.Copies
	return err
}

func (r *Run) findCopies(ctx context.Context) (copies []join.Pair, err error) {
	if len(r.Decisions) > 0 {
		copies, r.Matches.Rulings, err = decision.Resolve(ctx, r.Sets.Source, r.textKeys, r.Decisions)
		return copies, err
	}
	equal, err := collapse.Equal(ctx, r.Sets.Source, r.textKeys, (*record.Reader).NormalForm)
	if err != nil || r.ListAll { // a list of pairs drops nothing, so it needs no closer look
		return equal, err
	}
	sorted, err := collapse.Sort(ctx, r.Sets.Source, equal, nil)
	return sorted.Copies, err
}

// Reword groups the originals that are variants of each other, and among those, the ones with one wording.
func (r *Run) Reword(ctx context.Context) (err error) {
	keys, source := r.variantKeys, r.Sets.Source
	if keys == nil {
		return nil
	}
	r.variantKeys = nil
	r.Matches.SameVariant, err = collapse.Equal(ctx, source, keys, (*record.Reader).Variant)
	r.Matches.SameWording = r.Matches.SameVariant
	if err != nil || source.Wording.Steps&wording.Variants == 0 {
		return err
	}
	grouped := record.NewBitset(len(keys))
	for _, pair := range r.Matches.SameVariant {
		first, other := pair.Records()
		grouped.Add(first)
		grouped.Add(other)
	}
	members := grouped.Subset().Records
	clear(keys)
	err = source.InRanges(ctx, len(members), func(worker, from, to int) error {
		for _, i := range members[from:to] {
			text, _ := source.Reader(worker).Wording(int(i)) // it has been read before
			keys[i] = collapse.Key(text)
		}
		return nil
	})
	if err == nil {
		r.Matches.SameWording, err = collapse.Equal(ctx, source, keys, (*record.Reader).Wording)
	}
	return err
}

// JoinBands pairs the texts that share a MinHash band.
func (r *Run) JoinBands(ctx context.Context) error {
	r.candidates, r.Crowd = join.NewPairSet(r.Sets.Len(), r.Sets.Threads()), record.NewBitset(r.Sets.Len())
	r.Join = join.New(r.Sets, r.Threshold(), r.Settings.Kernel, r.candidates)
	if r.Hasher == nil {
		for i := range uint32(r.Sets.Len()) {
			if r.Sets.Sketches[i].Size > 0 && !r.Repeats.Has(i) {
				r.Crowd.Add(i)
			}
		}
		return nil
	}

	r.Begin("keys", 0.35)
	bands, err := minhash.NewBands(ctx, r.Sets.Threads(), r.Hasher, r.shards, r.Repeats, r.Sets.Pool)
	if err != nil {
		return err
	}
	r.shards = nil
	defer r.batches.Release()
	defer bands.Release()
	limits := r.Limits()
	for round := range bands.Rounds() {
		done := 0.35 + 0.45*float64(round)/float64(bands.Rounds())
		r.Begin("keys", done)
		tables, err := bands.Round(ctx, round)
		if err != nil {
			return err
		}
		r.Begin("join", done)
		if err := r.Join.Scan(ctx, tables, limits, r.Crowd); err != nil {
			return err
		}
		if err := r.candidates.CompactIfLarge(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Verify keeps the pairs whose exact similarity reaches the threshold.
func (r *Run) Verify(ctx context.Context) error {
	r.Begin("verify", 0.85)
	candidates, err := r.candidates.Pairs(ctx)
	if err != nil {
		return err
	}
	r.Matches.Edges, err = verify.Edges(ctx, r.Sets, candidates, r.Threshold())
	if err != nil {
		return err
	}
	r.Compared += r.Join.Compared()
	for piece := range candidates {
		r.Candidates += int64(len(candidates[piece]))
		r.Confirmed += int64(len(r.Matches.Edges[piece]))
	}
	r.Join, r.candidates = nil, nil
	return nil
}
