package engine

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/neardup/neardup/internal/collapse"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/prefix"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/verify"
)

func (r *run) plan(ctx context.Context) error {
	r.begin("plan", 0)
	s := &r.Settings
	if s.Method != Reference {
		planner, err := minhash.NewPlanner(ctx, r.sets.Source, r.threshold, s.Kernel)
		if err != nil {
			return err
		}
		if r.wide = planner.Wide; s.Method == MinHash && s.Bands == 0 {
			plan, err := planner.Cheapest(ctx, s.Recall)
			if err != nil {
				return err
			}
			s.Bands, s.Rows = plan.Bands, plan.Rows
			r.ofFamilies = plan.Crowd > 0.25
			r.wide = r.wide || r.ofFamilies // families abound in near misses
		}
	}
	s.assumeBanding()
	if s.Method == MinHash {
		r.hasher = minhash.NewHasher(s.banding(), s.Seed, s.Kernel)
	}
	return nil
}

// shardSize is how many records are shingled together. It depends on their
// number alone, since it decides the order within a bucket.
func shardSize(records int) int { return min(max(records/256, 32), 2048) }

func (r *run) shingle(ctx context.Context) error {
	r.begin("shingle", 0.02)
	size := shardSize(r.sets.Len())
	r.sets.Sketches, r.textKeys = memory.Make[shingle.Sketch](r.sets.Len()), memory.Make[uint32](r.sets.Len())
	if r.wide {
		r.sets.Wide = memory.Make[shingle.WideSketch](r.sets.Len())
	}
	if r.sets.Rewriter != nil || len(r.decisions) > 0 {
		r.wordingKeys = memory.Make[uint32](r.sets.Len())
	}
	r.shards = make([]minhash.Shard, (r.sets.Len()+size-1)/size)
	builders := slices.Repeat([]minhash.Builder{{Hasher: r.hasher, Arena: &r.batches}}, r.Settings.Threads)
	var empty, emptyInPool, tooLong atomic.Int64

	err := parallel.Ranges(ctx, r.Settings.Threads, r.sets.Len(), size, func(worker, from, to int) error {
		reader, builder := r.sets.Reader(worker), builders[worker]
		for i := from; i < to; i++ {
			text, set, err := reader.Shingles(i)
			switch {
			case err != nil:
				return err
			case len(text) > 1<<12 && ctx.Err() != nil:
				return ctx.Err()
			case len(text) == 0 && i < r.sets.Pool:
				emptyInPool.Add(1)
			case len(text) == 0:
				empty.Add(1)
			case r.sets.TooLong(text):
				tooLong.Add(1)
			}
			r.textKeys[i], r.sets.Sketches[i] = collapse.Key(text), shingle.SketchOf(set)
			if r.wide {
				r.sets.Wide[i] = shingle.WideSketchOf(set)
			}
			if r.wordingKeys != nil {
				r.wordingKeys[i] = r.textKeys[i]
				if wording, changed := reader.Reword(text); changed {
					r.wordingKeys[i] = collapse.Key(wording)
				}
			}
			if len(set) > 0 && r.hasher != nil {
				builder.Add(uint32(i), set)
			}
			if len(set) > 0 && r.probe != nil {
				r.probe.Observe(worker, uint32(i), r.textKeys[i], &reader.Set, &r.sets.Sketches[i])
			}
		}
		r.shards[from/size], builders[worker] = builder.Finish(), builder
		r.advance(0.02 + 0.3*float64(to)/float64(r.sets.Len()))
		return nil
	})
	r.Empty, r.TooLong = int(empty.Load()), int(tooLong.Load())
	r.distinctInPool = r.sets.Pool - int(emptyInPool.Load())
	return err
}

func (r *run) collapse(ctx context.Context) (err error) {
	r.begin("collapse", 0.32)
	var copies []join.Pair
	if len(r.decisions) == 0 {
		copies, err = collapse.Copies(ctx, r.sets.Source, r.textKeys, (*record.Reader).Text)
	} else {
		copies, r.matches.Rulings, err = decision.Resolve(ctx, r.sets.Source, r.textKeys, r.decisions)
	}
	memory.Release(r.textKeys)
	r.textKeys, r.copies = nil, record.NewMarks(r.sets.Len())
	for _, pair := range copies {
		_, repeat := pair.Records()
		if r.copies.Add(repeat); r.wordingKeys != nil {
			r.wordingKeys[repeat] = 0
		}
	}
	all := len(copies)
	r.matches.Copies = slices.DeleteFunc(copies, func(pair join.Pair) bool {
		_, repeat := pair.Records()
		return int(repeat) < r.sets.Pool
	})
	r.Copies = len(r.matches.Copies)
	r.distinctInPool -= all - r.Copies
	return err
}

func (r *run) reword(ctx context.Context) (err error) {
	if r.wordingKeys != nil {
		r.matches.Reworded, err = collapse.Copies(ctx, r.sets.Source, r.wordingKeys, (*record.Reader).Wording)
		r.wordingKeys = nil
	}
	return err
}

func (r *run) joinBands(ctx context.Context) error {
	r.join, r.crowd = join.New(r.sets, r.threshold, r.Settings.Kernel), record.NewMarks(r.sets.Len())
	if r.hasher == nil {
		for i := range uint32(r.sets.Len()) {
			if r.sets.Sketches[i].Size > 0 && !r.copies.Has(i) {
				r.crowd.Add(i)
			}
		}
		return nil
	}

	r.begin("keys", 0.35)
	bands, err := minhash.NewBands(ctx, r.Settings.Threads, r.hasher, r.shards, r.copies, r.sets.Pool)
	if err != nil {
		return err
	}
	r.shards = nil
	defer r.batches.Release()
	defer bands.Release()
	limits := r.limits()
	for round := range bands.Rounds() {
		done := 0.35 + 0.45*float64(round)/float64(bands.Rounds())
		r.begin("keys", done)
		tables, err := bands.Round(ctx, round)
		if err != nil {
			return err
		}
		r.begin("join", done)
		if err := r.join.Scan(ctx, tables, limits, r.crowd); err != nil {
			return err
		}
	}
	return nil
}

// limits says when a bucket is given up for the crowd. Real texts often have
// hundreds of partners without being a family, and are quicker to list.
func (r *run) limits() join.Limits {
	const many = 16 * join.MostPartners
	switch {
	case r.listAll:
		return join.Limits{Members: join.MostMembers, Partners: many, Family: many}
	case r.ofFamilies:
		return join.Limits{Members: join.MostMembers, Partners: join.MostPartners, Family: join.MostPartners}
	}
	return join.Limits{Members: join.MostMembers, Partners: many, Family: join.MostPartners}
}

func (r *run) joinPrefixes(ctx context.Context) error {
	if r.crowd.Count() == 0 {
		return nil
	}
	r.begin("exact join", 0.8)
	prefixes, err := prefix.Of(ctx, r.sets, r.crowd, r.threshold)
	if err != nil {
		return err
	}
	table, err := prefixes.Table(ctx)
	if err != nil {
		return err
	}
	defer table.Release()
	limits := r.limits()
	if limits.Members, limits.Loaded = join.Unlimited, true; r.listAll {
		limits.Partners, limits.Family = join.Unlimited, join.Unlimited
	}
	// What is crowded even now is a family whose members match. Dedup needs none of its pairs.
	r.crowd = record.NewMarks(r.sets.Len())
	r.matches.Crowd, r.matches.Prefixes = r.crowd, prefixes
	return r.join.Scan(ctx, []*join.Table{table}, limits, r.crowd)
}

func (r *run) verify(ctx context.Context) error {
	r.begin("verify", 0.85)
	candidates, err := r.join.Candidates(ctx)
	if err != nil {
		return err
	}
	if r.matches.Edges, err = verify.Edges(ctx, r.sets, candidates, r.threshold); err != nil {
		return err
	}
	r.Funnel.Compared = r.join.Compared()
	for piece := range candidates {
		r.Funnel.Candidates += int64(len(candidates[piece]))
		r.Funnel.Confirmed += int64(len(r.matches.Edges[piece]))
	}
	r.join = nil
	return nil
}
