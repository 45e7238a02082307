package lookup

import (
	"context"
	"errors"
	"iter"
	"math"
	"math/bits"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/radix"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A Posting is a record under one of its tokens. It carries the record's sketch, so that a
// search reads a list from front to back, and looks nothing up for the many that cannot match.
type Posting struct {
	bits     bitmap
	record   uint32
	size     uint16 // of the set, or HugeSize
	position uint8  // of the token in the prefix, or less
	tag      uint8  // tells the token from most others in its bucket
}

// HugeSize stands for every size that a Posting has no room for.
const HugeSize = math.MaxUint16

// NewPosting returns the posting of a record for a list that is under no token.
func NewPosting(record uint32, sketch *shingle.Sketch) Posting {
	return Posting{bits: bitsOf(sketch), record: record, size: uint16(min(sketch.Size, HugeSize))}
}

// A bitmap is the bits of a sketch, in a form that stays in registers.
type bitmap struct{ low, high uint64 }

func bitsOf(s *shingle.Sketch) bitmap {
	return bitmap{uint64(s.Bits[0]) | uint64(s.Bits[1])<<32, uint64(s.Bits[2]) | uint64(s.Bits[3])<<32}
}

// A Batch holds some records on their way into Postings. The zero value is empty.
type Batch struct {
	records []Posting
	counts  []uint32 // of each record's keys
	keys    []uint32
}

// NewBatch returns one with room for so many records, and so many keys of theirs.
func NewBatch(records, keys int) Batch {
	return Batch{make([]Posting, 0, records), make([]uint32, 0, records), make([]uint32, 0, keys)}
}

// Keys returns how many the batch holds.
func (b *Batch) Keys() int { return len(b.keys) }

// Add files a record under the tokens of its prefix.
func (b *Batch) Add(record uint32, sketch *shingle.Sketch, tokens []prefix.Token) {
	b.records = append(b.records, NewPosting(record, sketch))
	b.counts = append(b.counts, uint32(len(tokens)))
	for _, token := range tokens {
		b.keys = append(b.keys, KeyOf(token))
	}
}

// KeyOf returns the key that a token is filed under.
func KeyOf(t prefix.Token) uint32 { return uint32(t >> 16) }

// Refile keeps only some of the records, each under one key, which must be a hash, in place of its tokens.
func (b *Batch) Refile(keeps func(record uint32) bool, keyOf func(record uint32) uint32) {
	all := b.records
	b.records, b.counts, b.keys = b.records[:0], b.counts[:0], b.keys[:0]
	for _, p := range all {
		if keeps(p.record) {
			b.records = append(b.records, p)
			b.counts = append(b.counts, 1)
			b.keys = append(b.keys, keyOf(p.record))
		}
	}
}

// Postings lists the records under each token.
type Postings struct {
	directory
	postings []Posting
}

// longestUnsorted is the longest bucket that is not ordered by size, and then by position.
const longestUnsorted = 48

// ErrTooMany is the error of NewPostings for more than a directory can number.
var ErrTooMany = errors.New("the texts are too much for one index; split the pool, or use dedup --against")

// NewPostings sorts the batches by key, by counting.
func NewPostings(ctx context.Context, threads int, kernel asm.Kernel, batches []Batch) (*Postings, error) {
	total := 0
	for i := range batches {
		total += batches[i].Keys()
	}
	if int64(total) > math.MaxUint32 {
		return nil, ErrTooMany
	}
	p := &Postings{newDirectory(total, 8), memory.Make[Posting](total)}

	// Each share of the batches has its own place in every bucket, which takes a counter for each.
	const mostShares = 8
	next := make([][]uint32, min(threads, len(batches), mostShares))
	share := func(k int) []Batch { return batches[k*len(batches)/len(next) : (k+1)*len(batches)/len(next)] }
	err := parallel.Each(ctx, threads, len(next), func(_, k int) error {
		next[k] = p.count(share(k))
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.place(next)
	err = parallel.Each(ctx, threads, len(next), func(_, k int) error {
		p.fill(kernel, share(k), next[k])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, p.sortLongBuckets(ctx, threads)
}

func (p *Postings) count(batches []Batch) []uint32 {
	counts := memory.Touched[uint32](p.buckets())
	for i := range batches {
		for _, key := range batches[i].keys {
			counts[p.bucketOf(key)]++
		}
	}
	return counts
}

// place turns the counts of each share into the places of its first postings.
func (p *Postings) place(counts [][]uint32) {
	var end uint32
	for bucket := range p.buckets() {
		for _, share := range counts {
			share[bucket], end = end, end+share[bucket]
		}
		p.starts[bucket+1] = end
	}
}

// fill finds the places of a batch's postings first, so that it can ask for their scattered memory ahead.
func (p *Postings) fill(kernel asm.Kernel, batches []Batch, next []uint32) {
	const ahead = 48
	var places []uint64
	for _, b := range batches {
		places = memory.Resize(places, len(b.keys))
		for at, key := range b.keys {
			place := &next[p.bucketOf(key)]
			places[at] = uint64(*place)
			*place++
		}
		at := 0
		for k, posting := range b.records {
			count := int(b.counts[k])
			asm.PrefetchAt(kernel, p.postings, places[min(at+ahead, len(places)):min(at+ahead+count, len(places))])
			for position := range count {
				filed := &p.postings[places[at]]
				*filed = posting
				filed.position = uint8(min(position, math.MaxUint8))
				filed.tag = uint8(b.keys[at])
				at++
			}
		}
	}
}

func (p *Postings) sortLongBuckets(ctx context.Context, threads int) error {
	sorters := make([]sorter, threads)
	return parallel.Ranges(ctx, threads, p.buckets(), 1<<12, func(worker, first, end int) error {
		for bucket := first; bucket < end; bucket++ {
			from, to := p.bounds(uint32(bucket))
			if to-from > longestUnsorted {
				sorters[worker].sortBySize(p.postings[from:to])
			}
		}
		return nil
	})
}

// sorter holds one goroutine's scratch memory.
type sorter struct {
	order, spare []uint64
	unsorted     []Posting
}

func (s *sorter) sortBySize(postings []Posting) {
	s.order = memory.Resize(s.order, len(postings))
	s.spare = memory.Resize(s.spare, len(postings))
	s.unsorted = memory.Resize(s.unsorted, len(postings))
	copy(s.unsorted, postings)
	var sizes uint16
	for k := range postings {
		s.order[k] = uint64(postings[k].size)<<40 | uint64(postings[k].position)<<32 | uint64(k)
		sizes |= postings[k].size
	}
	s.order, s.spare = radix.Sort(s.order, s.spare, 32, 40+bits.Len16(sizes))
	for k, entry := range s.order {
		postings[k] = s.unsorted[uint32(entry)]
	}
}

// List returns the postings under a key.
func (p *Postings) List(key uint32) List {
	from, to := p.bounds(p.bucketOf(key))
	return List{Postings: p.postings[from:to], tag: uint8(key), isSorted: to-from > longestUnsorted}
}

// InLongLists yields the records of the lists that are longer than a limit, once for each list.
func (p *Postings) InLongLists(limit uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for bucket := range uint32(p.buckets()) {
			from, to := p.bounds(bucket)
			for k := from; k < to && to-from > limit; k++ {
				if !yield(p.postings[k].record) {
					return
				}
			}
		}
	}
}
