package join

import (
	"context"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Collector takes the pairs that a Join finds, each as often as it shares a bucket.
type Collector interface {
	Add(worker int, a, b uint32)
}

// Join finds the pairs that share a bucket and that their sketches cannot
// rule out.
type Join struct {
	sets       *record.Sets
	threshold  shingle.Threshold
	scanners   []scanner
	candidates Collector
	// Crowded, if set, is shown each bucket that has too many partners.
	Crowded func(worker int, bucket []Entry)
}

type scanner struct {
	*Join
	Grouper
	rows
	worker int
	hits   []asm.Hit
	wanted []Entry // see askForWide
	set    shingle.Set
	bucket bucket
}

// New returns a Join that has found nothing yet.
func New(sets *record.Sets, t shingle.Threshold, kernel asm.Kernel, candidates Collector) *Join {
	j := &Join{sets: sets, threshold: t, scanners: make([]scanner, sets.Threads()), candidates: candidates}
	for worker := range j.scanners {
		j.scanners[worker] = scanner{
			Join: j, worker: worker,
			Grouper: Grouper{Kernel: kernel}, rows: rows{kernel: kernel, share: t.DifferingShare()},
			set: shingle.Set{Kernel: kernel},
		}
	}
	return j
}

// Scan joins each of the tables, which have equally many partitions, and adds
// to crowd the members of buckets past the limits.
func (j *Join) Scan(ctx context.Context, tables []*Table, limits Limits, crowd record.Bitset) error {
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

func (s *scanner) scan(ctx context.Context, entries []Entry, limits Limits, crowd record.Bitset) error {
	entries = withoutOversized(entries, limits, crowd)
	s.load(entries, s.sets.Sketches)
	const batch = 2048 // hits taken at a time: so few are wasted on a bucket that turns out crowded
	s.hits = memory.Resize(s.hits, len(s.block.Slack)+batch)
	s.bucket.end = 0
	for row := 0; row < len(entries); {
		if err := ctx.Err(); err != nil {
			return err
		}
		var found int
		found, row = s.kernel.Scan(s.hits, &s.block, row)
		for hits := s.confirm(entries, s.hits[:found]); len(hits) > 0; {
			// Nearly every bucket.
			if hit := hits[0]; !limits.Loaded && !limits.mayCrowd(entries, int(s.bucketEnds[hit.Row])) {
				s.candidates.Add(s.worker, entries[hit.Row].Record(), entries[hit.Other].Record())
				hits = hits[1:]
				continue
			}
			done := s.takeRow(entries, hits, limits, crowd)
			for len(hits) > 0 && int(hits[0].Row) < done {
				hits = hits[1:]
			}
			row = max(row, done)
		}
	}
	return nil
}

// takeRow deals with the hits of the first row among them, in a bucket that may be
// crowded. It returns the row before which all is done.
func (s *scanner) takeRow(entries []Entry, hits []asm.Hit, limits Limits, crowd record.Bitset) (done int) {
	row, n := int(hits[0].Row), 1
	for n < len(hits) && int(hits[n].Row) == row {
		n++
	}
	if end := int(s.bucketEnds[row]); end != s.bucket.end {
		s.bucket.start(entries, end, limits)
	}
	if s.propose(entries, hits[:n], limits) {
		return row + 1
	}
	members := entries[s.bucket.from:s.bucket.end]
	for _, e := range members {
		crowd.Add(e.Record())
	}
	if s.Crowded != nil {
		s.Crowded(s.worker, members)
	}
	for i := row; i < s.bucket.end; i++ {
		s.compared -= int64(int(s.block.End[i]) - i - 1)
	}
	return s.bucket.end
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
		if exact {
			if _, ok := s.set.Match(s.sets.Set(b), s.threshold); !ok {
				continue
			}
		}
		partners = append(partners, hit)
		if s.bucket.counted && s.bucket.crowdedBy(hit) {
			return false
		}
	}
	for _, hit := range partners {
		s.candidates.Add(s.worker, a, entries[hit.Other].Record())
	}
	return true
}

// confirm leaves the hits that the sizes and the wide sketches allow to be matches.
func (s *scanner) confirm(entries []Entry, hits []asm.Hit) []asm.Hit {
	kept := hits[:0]
	s.askForWide(entries, hits)
	for len(hits) > 0 {
		stretch := hits[:min(len(hits), record.Stretch)]
		hits = hits[len(stretch):]
		s.askForWide(entries, hits)
		for _, hit := range stretch {
			a, b := entries[hit.Row].Record(), entries[hit.Other].Record()
			size, other := s.sizes[hit.Row], s.sizes[hit.Other]
			allowed := s.allowed(size, other)
			if !s.sets.RulesOut(a, b, allowed) && a != b && int(max(size, other)-min(size, other)) <= allowed {
				kept = append(kept, hit)
			}
		}
	}
	return kept
}

// askForWide prefetches the wide sketches of the first hits, which lie all over memory.
func (s *scanner) askForWide(entries []Entry, hits []asm.Hit) {
	if s.sets.Wide == nil {
		return
	}
	s.wanted = s.wanted[:0]
	for _, hit := range hits[:min(len(hits), record.Stretch)] {
		s.wanted = append(s.wanted, entries[hit.Row], entries[hit.Other])
	}
	asm.PrefetchAt(s.kernel, s.sets.Wide, s.wanted)
}
