// Package sieve finds the records of a large pool that have anything to do with a few
// others. The rest of the pool can be left out of the search, and takes no memory there.
//
// A record of the pool passes if it has the fold or the variant key of another record, or the
// fold of a text that a decision names. It also passes if it shares a band with another record
// that their sketches allow it to match. So every pair that the bands would find is kept.
package sieve

import (
	"context"
	"slices"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/search/lookup"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A sieve holds at most mostKeys keys, in MostBytes. That must fit the least
// room, since what is sifted must not depend on the memory.
const (
	mostKeys  = 1 << 20
	MostBytes = 13 * mostKeys
)

// Suits reports whether a pool is worth sifting for so many other records, under so many bands.
func Suits(pool, others, bands int) bool {
	const leastRatio, otherKeys = 8, 4 // a fold's, a variant's, and two for the room of a sketch
	return others > 0 && pool >= leastRatio*others && others*(bands+otherKeys) <= mostKeys
}

// Search is how the records will be searched.
type Search struct {
	Hasher       *minhash.Hasher
	Threshold    shingle.Threshold
	WithVariants bool
}

// Sieve holds the keys of the records that are not in the pool.
type Sieve struct {
	Search
	sketches                 []shingle.Sketch
	bands                    []keySet
	folds, variants, decided keySet
	sifters                  []sifter // by worker
}

// New takes those records, and the texts that decisions name.
func New(ctx context.Context, search Search, others *record.Source, decided record.Texts) (*Sieve, error) {
	s := &Sieve{Search: search, sifters: make([]sifter, others.Threads())}
	n := others.Len()
	s.sketches = make([]shingle.Sketch, n)
	folds, variants, bands := make([]uint32, n), make([]uint32, n), make([][]uint32, search.Hasher.Bands)
	for band := range bands {
		bands[band] = make([]uint32, n)
	}
	err := s.eachStretch(ctx, others, func(f *sifter, from int) {
		copy(s.sketches[from:], f.sketches)
		copy(folds[from:], f.folds)
		copy(variants[from:], f.variants)
		f.eachBand(func(band int, keys, places []uint32) {
			for k, place := range places {
				bands[band][from+int(place)] = keys[k]
			}
		})
	})
	if err != nil {
		return nil, err
	}
	var all, shingled []uint32
	for i := range uint32(n) {
		all = append(all, i)
		if s.sketches[i].Size > 0 {
			shingled = append(shingled, i)
		}
	}
	for band, keys := range bands {
		s.bands = append(s.bands, newKeySet(shingled, keys))
		bands[band] = nil
	}
	s.folds, s.variants = newKeySet(all, folds), newKeySet(all, variants)
	s.decided, err = foldsOf(ctx, others.Of(decided, 0, others.Threads()))
	return s, err
}

func foldsOf(ctx context.Context, texts *record.Source) (keySet, error) {
	records, keys := make([]uint32, texts.Len()), make([]uint32, texts.Len())
	err := texts.InRanges(ctx, texts.Len(), func(worker, from, to int) error {
		for i := from; i < to; i++ {
			fold, _ := texts.Reader(worker).Fold(i) // the search names a bad text
			records[i], keys[i] = uint32(i), collapse.Key(fold)
		}
		return nil
	})
	return newKeySet(records, keys), err
}

// Sift returns the records of a pool that pass, in order. The pool has no more threads than the others had.
func (s *Sieve) Sift(ctx context.Context, pool *record.Source) ([]int, error) {
	size := stretchSize(pool)
	passed := make([][]int, (pool.Len()+size-1)/size)
	err := s.eachStretch(ctx, pool, func(f *sifter, from int) {
		for place, passes := range s.sift(f) {
			if passes {
				passed[from/size] = append(passed[from/size], from+place)
			}
		}
	})
	return slices.Concat(passed...), err
}

// stretchSize is how many records are shingled together. Their keys stay in the cache.
func stretchSize(source *record.Source) int {
	const most = 2048
	return min(source.Len()/(8*source.Threads())+1, most)
}

func (s *Sieve) eachStretch(ctx context.Context, source *record.Source, do func(f *sifter, from int)) error {
	return parallel.Ranges(ctx, source.Threads(), source.Len(), stretchSize(source), func(worker, from, to int) error {
		f := &s.sifters[worker]
		if err := f.read(ctx, &s.Search, source.Reader(worker), from, to); err != nil {
			return err
		}
		do(f, from)
		return nil
	})
}

// sift tells which records of the stretch at hand pass.
func (s *Sieve) sift(f *sifter) []bool {
	passes := f.passes[:0]
	for _, sketch := range f.sketches {
		passes = append(passes, sketch.Size == 0) // the search counts or refuses those that are empty, long or bad
	}
	passHaving := func(set *keySet, keys []uint32) {
		for _, place := range set.suspects(&f.suspects, keys) {
			passes[place] = passes[place] || set.has(keys[place])
		}
	}
	passHaving(&s.folds, f.folds)
	passHaving(&s.decided, f.folds)
	passHaving(&s.variants, f.variants)
	f.eachBand(func(band int, keys, places []uint32) {
		set := &s.bands[band]
		suspects := set.suspects(&f.suspects, keys)
		// In a loop of their own, the waits for the buckets overlap.
		f.buckets = f.buckets[:0]
		for _, k := range suspects {
			f.buckets = append(f.buckets, set.table.Bucket(keys[k]))
		}
		for _, bucket := range f.buckets {
			asm.Prefetch(f.kernel, bucket)
		}
		for n, k := range suspects {
			place := places[k]
			passes[place] = passes[place] || s.mayMatch(f.buckets[n], keys[k], &f.sketches[place])
		}
	})
	f.passes = passes
	return passes
}

// mayMatch reports whether a sketch allows a match with any record under a band's key.
func (s *Sieve) mayMatch(bucket []lookup.Entry, key uint32, sketch *shingle.Sketch) bool {
	const mostCompared = 256 // a larger bucket is a family, which the search has better ways for
	for _, e := range bucket {
		if e.Key != key {
			continue
		}
		other := &s.sketches[e.Record]
		least := s.Threshold.LeastOverlap(int(sketch.Size), int(other.Size))
		if sketch.MostShared(other) >= least || len(bucket) > mostCompared {
			return true
		}
	}
	return false
}
