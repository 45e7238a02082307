package join

import (
	"context"
	"math"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
)

// Collector takes the pairs that a Join finds, each as often as it shares a bucket.
type Collector interface {
	Add(worker int, a, b uint32)
}

// Join finds the pairs that share a bucket and that their sketches cannot
// rule out.
type Join struct {
	sets            *record.Sets
	threshold       shingle.Threshold
	share           float64 // its DifferingShare
	slackPerShingle uint64
	kernel          asm.Kernel
	scanners        []scanner
	candidates      Collector
	// Crowded, if set, is shown each bucket that has too many partners.
	Crowded func(worker int, bucket []Entry)
}

type scanner struct {
	*Join
	Sorter
	worker   int
	block    asm.Block
	sizes    []uint32
	hits     []asm.Hit
	set      shingle.Set
	compared int64
	bucket   bucket
	limit    int
	key      uint32
}

const slackFractionBits = 16

// New returns a Join that has found nothing yet.
func New(sets *record.Sets, t shingle.Threshold, kernel asm.Kernel, candidates Collector) *Join {
	j := &Join{sets: sets, threshold: t, share: t.DifferingShare(), kernel: kernel, candidates: candidates}
	j.slackPerShingle = uint64(math.Ceil(j.share * asm.SlackUnit * (1 << slackFractionBits)))
	j.scanners = make([]scanner, sets.Threads())
	for worker := range j.scanners {
		j.scanners[worker] = scanner{Join: j, worker: worker, Sorter: Sorter{Kernel: kernel}, set: shingle.Set{Kernel: kernel}}
	}
	return j
}

// Scan joins each of the tables, which have equally many partitions, and adds
// to crowd the members of buckets past the limits.
func (j *Join) Scan(ctx context.Context, tables []*Table, limits Limits, crowd record.Marks) error {
	partitions := tables[0].Partitions()
	return parallel.Each(ctx, len(j.scanners), len(tables)*partitions, func(worker, task int) error {
		s := &j.scanners[worker]
		return s.scan(ctx, s.Buckets(tables[task/partitions], task%partitions), limits, crowd)
	})
}

// Compared returns how many pairs of sketches were compared.
func (j *Join) Compared() (n int64) {
	for i := range j.scanners {
		n += j.scanners[i].compared
	}
	return n
}

func (s *scanner) scan(ctx context.Context, entries []Entry, limits Limits, crowd record.Marks) error {
	entries = withoutOversized(entries, limits, crowd)
	s.load(entries)
	const batch = 2048 // hits taken at a time: so few are wasted on a bucket that turns out crowded
	s.hits = memory.Resize(s.hits, len(s.block.Slack)+batch)
	s.bucket.end = 0
	for row := 0; row < len(entries); {
		if err := ctx.Err(); err != nil {
			return err
		}
		var found int
		found, row = s.kernel.Scan(s.hits, &s.block, row)
		for hits := s.hits[:found]; len(hits) > 0; {
			first, n := hits[0].Row, 1
			if end := int(s.block.End[first]); !limits.Loaded && !limits.mayCrowd(entries, end) {
				if a, b := entries[first].Record(), entries[hits[0].Other].Record(); s.mayMatch(a, b, hits[0]) {
					s.candidates.Add(s.worker, a, b)
				}
				hits = hits[1:]
				continue
			}
			for n < len(hits) && hits[n].Row == first {
				n++
			}
			if end := int(s.block.End[first]); end != s.bucket.end {
				s.bucket.start(entries, end, limits)
			}
			if !s.propose(entries, hits[:n], limits) {
				for i := s.bucket.from; i < s.bucket.end; i++ {
					if crowd.Add(entries[i].Record()); i >= int(first) {
						s.compared -= int64(int(s.block.End[i]) - i - 1)
					}
				}
				if s.Crowded != nil {
					s.Crowded(s.worker, entries[s.bucket.from:s.bucket.end])
				}
				for n < len(hits) && int(hits[n].Row) < s.bucket.end {
					n++
				}
				row = max(row, s.bucket.end)
			}
			hits = hits[n:]
		}
	}
	return nil
}

// propose makes candidates of the partners among one row's hits, unless they crowd the bucket.
func (s *scanner) propose(entries []Entry, hits []asm.Hit, limits Limits) (ok bool) {
	const worthChecking = 16 // fewer near misses are left for the verification, which sees each once
	a := entries[hits[0].Row].Record()
	exact := limits.Loaded && len(hits) > worthChecking
	if exact {
		s.set.Load(s.sets.Set(a))
	}
	partners := hits[:0]
	for _, hit := range hits {
		b := entries[hit.Other].Record()
		if !s.mayMatch(a, b, hit) {
			continue
		}
		if exact {
			if _, ok := s.set.Match(s.sets.Set(b), s.threshold); !ok {
				continue
			}
		}
		if partners = append(partners, hit); s.bucket.counted && s.bucket.crowdedBy(hit) {
			return false
		}
	}
	for _, hit := range partners {
		s.candidates.Add(s.worker, a, entries[hit.Other].Record())
	}
	return true
}

// mayMatch reports whether the sizes and the wide sketches allow a hit to be a match.
func (s *scanner) mayMatch(a, b uint32, hit asm.Hit) bool {
	size, other := int(s.sizes[hit.Row]), int(s.sizes[hit.Other])
	allowed := int(s.share * float64(size+other))
	return a != b && max(size-other, other-size) <= allowed && !s.sets.RulesOut(a, b, allowed)
}

// load lays out the sketches of the entries for the kernel.
func (s *scanner) load(entries []Entry) {
	n, b := len(entries), &s.block
	for i := range b.Bits {
		b.Bits[i] = memory.Resize(b.Bits[i], n+asm.ScanWidth)
	}
	b.Slack, b.End, s.sizes = memory.Resize(b.Slack, n+asm.ScanWidth), memory.Resize(b.End, n), memory.Resize(s.sizes, n)

	// The sketches lie all over memory, so each stretch is asked for ahead of its turn.
	s.limit, s.key = 0, math.MaxUint32
	for to := n; to > 0; to -= record.Stretch {
		from := max(to-record.Stretch, 0)
		asm.PrefetchAt(s.kernel, s.sets.Sketches, entries[max(from-record.Stretch, 0):from])
		s.loadEnds(entries[from:to], from)
		s.loadSketches(entries[from:to], from)
	}
}

// loadEnds goes on backwards from where it last stopped.
func (s *scanner) loadEnds(entries []Entry, from int) {
	ends, end, key, compared := s.block.End[from:][:len(entries)], s.limit, s.key, 0
	for i := len(entries) - 1; i >= 0; i-- {
		e, next := entries[i], from+i+1
		if e.Key() != key {
			end = next
		}
		own := end
		if key = e.Key(); !e.Active() {
			own = next
		}
		ends[i], compared = uint32(own), compared+own-next
	}
	s.limit, s.key, s.compared = end, key, s.compared+int64(compared)
}

func (s *scanner) loadSketches(entries []Entry, from int) {
	const allBits = 128 * asm.SlackUnit
	n, b := len(entries), &s.block
	sketches, w0, w1, w2, w3, sizes := s.sets.Sketches, b.Bits[0][from:][:n], b.Bits[1][from:][:n], b.Bits[2][from:][:n], b.Bits[3][from:][:n], s.sizes[from:][:n]
	for i, e := range entries {
		sketch := &sketches[e.Record()]
		w0[i], w1[i], w2[i], w3[i], sizes[i] = sketch.Bits[0], sketch.Bits[1], sketch.Bits[2], sketch.Bits[3], sketch.Size
	}
	slack, perShingle := b.Slack[from:][:n], s.slackPerShingle
	for i, size := range sizes {
		slack[i] = int32(min(uint64(size)*perShingle>>slackFractionBits+1, allBits))
	}
}
