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

// Values for Limits. Past the first two a bucket is a family of look-alikes, and
// one exact search is cheaper than meeting its pairs again in band after band.
const (
	MostMembers  = 4096
	MostPartners = 64
	Unlimited    = 1 << 30
)

// Limits say when listing a bucket's pairs would take quadratic time. Its
// members then become the crowd, which the caller must search some other way:
// no pair is given up.
type Limits struct {
	Members  int // of a bucket
	Partners int // of one member, within a bucket
	Family   int // as Partners, for a member that matches most of its bucket
	// Loaded says that the sets of all records in the tables are loaded. Then
	// only exact matches count as partners, and near misses crowd no bucket.
	Loaded bool
}

// Join collects the pairs that share a bucket and that their sketches cannot
// rule out.
type Join struct {
	sets       *record.Sets
	threshold  shingle.Threshold
	kernel     asm.Kernel
	scanners   []scanner
	candidates *pairSet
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
}

// New returns a Join that has found nothing yet.
func New(sets *record.Sets, t shingle.Threshold, kernel asm.Kernel) *Join {
	j := &Join{sets: sets, threshold: t, kernel: kernel, candidates: newPairSet(sets.Len(), sets.Threads())}
	j.scanners = make([]scanner, sets.Threads())
	for worker := range j.scanners {
		j.scanners[worker] = scanner{Join: j, worker: worker}
	}
	return j
}

// Scan joins each of the tables, which have equally many partitions, and adds
// to crowd the members of buckets past the limits.
func (j *Join) Scan(ctx context.Context, tables []*Table, limits Limits, crowd record.Marks) error {
	partitions := tables[0].Partitions()
	err := parallel.Each(ctx, len(j.scanners), len(tables)*partitions, func(worker, task int) error {
		s := &j.scanners[worker]
		return s.scan(ctx, s.Buckets(tables[task/partitions], task%partitions), limits, crowd)
	})
	if err != nil {
		return err
	}
	return j.candidates.compactIfLarge(ctx)
}

// Candidates returns every pair found, once, in order, in pieces.
func (j *Join) Candidates(ctx context.Context) ([][]Pair, error) {
	return j.candidates.ranges, j.candidates.compact(ctx)
}

// Compared returns how many pairs of sketches were compared.
func (j *Join) Compared() (n int64) {
	for i := range j.scanners {
		n += j.scanners[i].compared
	}
	return n
}

func (s *scanner) scan(ctx context.Context, entries []Entry, limits Limits, crowd record.Marks) error {
	entries = withoutOversized(entries, limits.Members, crowd)
	s.load(entries)
	const batch = 256 // hits taken at a time: so few are wasted on a bucket that turns out crowded
	s.hits = memory.Resize(s.hits, len(entries)+batch)
	var bucketEnd uint32
	var allowance int // partners beyond the limit that the bucket may still have
	for row := 0; row < len(entries); {
		if err := ctx.Err(); err != nil {
			return err
		}
		var found int
		found, row = s.kernel.Scan(s.hits, &s.block, row)
		for hits := s.hits[:found]; len(hits) > 0; {
			first, n := hits[0].Row, 1
			for n < len(hits) && hits[n].Row == first {
				n++
			}
			if end := s.block.End[first]; end != bucketEnd {
				// A large, mixed bucket is not given up for the sake of a small family in it.
				bucketEnd, allowance = end, int(end-first)/4
			}
			limit := min(limits.Partners+allowance, limits.Family+int(bucketEnd-first)/2)
			partners := s.propose(entries, hits[:n], limits.Loaded, limit)
			if allowance -= max(partners-limits.Partners, 0); partners > limit {
				for i := first; i < bucketEnd; i++ {
					crowd.Add(entries[i].Record())
					s.compared -= int64(s.block.End[i] - i - 1)
				}
				for n < len(hits) && hits[n].Row < bucketEnd {
					n++
				}
				row = max(row, int(bucketEnd))
			}
			hits = hits[n:]
		}
	}
	return nil
}

// propose counts the partners among one row's hits, and makes them candidates
// unless there are more than limit.
func (s *scanner) propose(entries []Entry, hits []asm.Hit, loaded bool, limit int) int {
	const worthChecking = 16 // fewer near misses are left for the verification, which sees each once
	a, size := entries[hits[0].Row].Record(), int(s.sizes[hits[0].Row])
	exact := loaded && len(hits) > worthChecking
	if exact {
		s.set.Load(s.sets.Set(a))
	}
	partners, share := hits[:0], s.threshold.DifferingShare()
	for _, hit := range hits {
		b, other := entries[hit.Other].Record(), int(s.sizes[hit.Other])
		if allowed := int(share * float64(size+other)); b == a || max(size-other, other-size) > allowed || s.sets.RulesOut(a, b, allowed) {
			continue
		}
		if exact {
			if _, ok := s.set.Match(s.sets.Set(b), s.threshold); !ok {
				continue
			}
		}
		if partners = append(partners, hit); len(partners) > limit {
			return len(partners)
		}
	}
	for _, hit := range partners {
		s.candidates.add(s.worker, a, entries[hit.Other].Record())
	}
	return len(partners)
}

// load lays out the sketches of the entries for the kernel.
func (s *scanner) load(entries []Entry) {
	n, b := len(entries), &s.block
	for i := range b.Bits {
		b.Bits[i] = memory.Resize(b.Bits[i], n+asm.ScanWidth)
	}
	b.Slack, b.End, s.sizes = memory.Resize(b.Slack, n+asm.ScanWidth), memory.Resize(b.End, n), memory.Resize(s.sizes, n)

	// This loop does nothing else, so that many cache misses overlap.
	sketches, w0, w1, w2, w3, sizes := s.sets.Sketches, b.Bits[0][:n], b.Bits[1][:n], b.Bits[2][:n], b.Bits[3][:n], s.sizes[:n]
	for i, e := range entries {
		sketch := &sketches[e.Record()]
		w0[i], w1[i], w2[i], w3[i], sizes[i] = sketch.Bits[0], sketch.Bits[1], sketch.Bits[2], sketch.Bits[3], sketch.Size
	}

	const fractionBits, allBits = 16, 128 * asm.SlackUnit
	slackPerShingle := uint64(math.Ceil(s.threshold.DifferingShare() * asm.SlackUnit * (1 << fractionBits)))
	slack, ends := b.Slack[:n], b.End[:n]
	end, key, compared := 0, uint32(math.MaxUint32), 0
	for i := n - 1; i >= 0; i-- {
		slack[i] = int32(min(uint64(sizes[i])*slackPerShingle>>fractionBits+1, allBits))
		e := entries[i]
		end += (i + 1 - end) & (equal(e.Key(), key) - 1)
		key = e.Key()
		partners := (end - i - 1) & (int(e>>32&Passive) - 1)
		ends[i] = uint32(i + 1 + partners)
		compared += partners
	}
	s.compared += int64(compared)
}

// withoutOversized moves to the crowd the buckets that take more comparisons
// than one of limit active members.
func withoutOversized(entries []Entry, limit int, crowd record.Marks) []Entry {
	if len(entries) <= limit {
		return entries
	}
	kept := entries[:0]
	for len(entries) > limit {
		n, active := 0, 0
		for ; n < len(entries) && entries[n].Key() == entries[0].Key(); n++ {
			if entries[n].Active() {
				active++
			}
		}
		if active*n <= limit*limit {
			kept = append(kept, entries[:n]...)
		} else {
			for _, e := range entries[:n] {
				crowd.Add(e.Record())
			}
		}
		entries = entries[n:]
	}
	return append(kept, entries...)
}
