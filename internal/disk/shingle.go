package disk

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/audit"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/record"
)

// segment is a stretch of records in a piece, column by column: their sketches,
// their wide sketches if they have any, and their keys in each band.
type segment struct {
	First, Count int
	Offset       int64
}

// A segment is made within a core's cache, and is worth a system call for each column.
const (
	mostSegmentRecords = 1 << 13
	mostSegmentText    = 384 << 10
	mostSegmentKeys    = 1 << 18
)

// groupHash makes a hash the key of a run.
func groupHash(hash uint64) uint64 { return hash >> 1 }

type shingler struct {
	*task
	hasher   *minhash.Hasher
	probe    *audit.Probe // nil unless audited
	hashes   *runWriter[uint64]
	partners *runWriter[int]
	workers  []segmentWorker
}

type segmentWorker struct {
	pipeline.Counts
	segments []segment
	keys     []uint32
	source   *record.Source // kept for its reader's scratch memory
}

// stretch is a range of texts.
type stretch struct {
	*fetched
	from, to int
}

func (s stretch) Len() int          { return s.to - s.from }
func (s stretch) Text(i int) string { return s.fetched.Text(s.from + i) }

func (t *task) shingle(ctx context.Context) (r pieceIndex, err error) {
	s := &shingler{task: t, hasher: t.NewHasher(), workers: make([]segmentWorker, t.Room.Threads)}
	if t.Spec.Audit {
		s.probe, err = t.drawProbe(ctx)
		if err != nil {
			return r, err
		}
	}
	s.hashes = newRunWriter[uint64](ctx, t.Room.Share(shingleHashes))
	s.partners = newRunWriter[int](ctx, t.Room.Share(shinglePartners))
	defer s.hashes.close()
	defer s.partners.close()
	window := t.orderedWindow(shingleTexts)
	if t.texts.order != nil { // the texts then lie all over the store, and it pays to fetch many at once
		window = t.bytes(shingleTexts)
	}
	from, to := t.share(t.texts.all)
	err = t.eachWindow(ctx, from, to, window, func(first int, window *fetched) error {
		stretches := s.cut(window)
		err := parallel.Each(ctx, len(s.workers), len(stretches), func(worker, k int) error {
			return s.writeSegment(ctx, worker, first+stretches[k].from, stretches[k])
		})
		return cmp.Or(err, s.hashes.drain())
	})
	if err != nil {
		return r, err
	}
	for _, w := range s.workers {
		r.Add(w.Counts)
		r.Segments = append(r.Segments, w.segments...)
	}
	slices.SortFunc(r.Segments, func(a, b segment) int { return cmp.Compare(a.First, b.First) })
	err = cmp.Or(s.hashes.save(t.out, &r.Hashes), s.partners.save(t.out, &r.Partners))
	return r, err
}

// orderedWindow is how many bytes of texts to fetch at a time, where they lie in a row.
func (t *task) orderedWindow(share memory.Share) int {
	return min(t.bytes(share), t.Room.Threads*32*mostSegmentText)
}

func (s *shingler) cut(window *fetched) (stretches []stretch) {
	most := min(mostSegmentRecords, mostSegmentKeys/max(s.Settings.Bands, 1))
	for from := 0; from < window.Len(); {
		to := from
		for bytes := 0; to < window.Len() && to-from < most && bytes < mostSegmentText; to++ {
			bytes += len(window.Text(to))
		}
		stretches, from = append(stretches, stretch{window, from, to}), to
	}
	return stretches
}

func (s *shingler) writeSegment(ctx context.Context, worker, first int, texts stretch) error {
	w, n := &s.workers[worker], texts.Len()
	if w.source == nil {
		w.source = s.reading.Of(nil, 0, 1)
	}
	w.source.Texts, w.source.Pool = texts, min(max(s.texts.pool-first, 0), n)
	defer func() { w.source.Texts = nil }()
	run := pipeline.New(s.Plan, w.source)
	run.IsPart, run.Hasher, run.Observe = true, s.hasher, func(_, i int, text pipeline.Shingled) {
		if text.Hash != 0 {
			s.hashes.add(worker, int(groupHash(text.Hash)), first+i, groupHash(text.VariantKey))
		}
		if s.probe != nil {
			for _, sample := range s.probe.Observe(worker, first+i, text.Key, text.Set, text.Sketch) {
				key, sub := s.pair(first+i, s.probe.Record(sample))
				s.partners.add(worker, key, sub, sample)
			}
		}
	}
	if err := run.Shingle(ctx); err != nil {
		return err
	}
	w.keys = memory.Resize(w.keys, n*s.Settings.Bands)
	if s.hasher != nil {
		run.BandKeys(slices.Collect(slices.Chunk(w.keys, n)))
	}
	offset, err := s.out.Append(spill.Bytes(run.Sets.Sketches), spill.Bytes(run.Sets.Wide), spill.Bytes(w.keys))
	w.segments = append(w.segments, segment{first, n, offset})
	w.Add(run.Counts)
	return err
}
