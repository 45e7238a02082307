package disk

import (
	"context"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// row is a record in one band. It carries its sketch, so that a partition can be
// joined without looking anything up.
type row struct {
	position int
	key      uint32
	sketch   shingle.Sketch
}

// scatterer joins bands whose records do not fit memory. It writes them to a file
// in runs, each sorted by partition, and reads one partition back at a time.
type scatterer struct {
	*joiner
	file     *work.Scratch
	runs     []segmentRun
	sizes    []atomic.Int64 // of the partitions
	capacity int            // rows that can be joined at once
	workers  []scatterWorker
	// wanted, unless nil, has a bit for the keys outside the pool. Few of a large pool's rows meet one.
	wanted record.Bitset
	loaded *partition
}

type scatterWorker struct {
	segmentReader
	keys, starts, begins []uint32
	rows                 []row
	wides                []shingle.WideSketch
}

func (j *joiner) joinScattered(ctx context.Context, bands []int) (err error) {
	j.freePart() // the sketches of an attempt in memory
	s := &scatterer{joiner: j, workers: make([]scatterWorker, j.Room.Threads)}
	s.file, err = j.Room.Folder.Scratch()
	if err != nil {
		return err
	}
	defer s.file.Close()
	const cachedRows = 1 << 18
	s.capacity = min(j.partitionRows(j.wide), j.texts.all)
	runRows := j.bytes(scatterRuns) / len(s.workers) / (j.sketchBytes + 16)
	// Partitions that fit the cache are quicker, so long as their share of a run is worth a read.
	partitions := max(j.texts.all*3/2/max(s.capacity, 1), min(j.texts.all/cachedRows, runRows>>11)) + 1
	s.sizes, s.runs = make([]atomic.Int64, partitions), j.runs(min(max(partitions<<11, 1<<15), runRows))
	s.reserve(s.capacity)
	if active := j.texts.all - j.texts.pool; 2*active < j.texts.pool && 4*active < j.bytes(scatterWanted) {
		s.wanted = record.NewBitset(min(1<<bits.Len(uint(16*active+64)), 1<<31))
	}

	for _, band := range bands {
		clear(s.sizes)
		err := s.markWanted(ctx, band)
		if err == nil {
			err = parallel.Each(ctx, len(s.workers), len(s.runs), func(worker, run int) error {
				return s.scatter(&s.workers[worker], run, band)
			})
		}
		for p := 0; p < partitions && err == nil; p++ {
			if int(s.sizes[p].Load()) <= s.capacity {
				err = s.joinKeys(ctx, p, allKeys, int(s.sizes[p].Load()))
			} else {
				err = s.split(ctx, p, allKeys)
			}
		}
		if err != nil {
			return err
		}
	}
	s.compared += s.loaded.scan.Compared()
	return nil
}

func (s *scatterer) reserve(rows int) {
	if s.loaded != nil {
		s.compared += s.loaded.scan.Compared()
	}
	s.loaded = s.newPartition(rows, s.wide, s.Limits(), s.found)
}

func (s *scatterer) wantedBit(key uint32) uint32 { return key >> 1 & uint32(64*len(s.wanted)-1) }

func (s *scatterer) markWanted(ctx context.Context, band int) error {
	clear(s.wanted)
	return parallel.Each(ctx, len(s.workers), len(s.segments), func(worker, k int) error {
		w, segment := &s.workers[worker], s.segments[k]
		if s.wanted == nil || segment.First+segment.Count <= s.texts.pool {
			return nil
		}
		w.keys = memory.Resize(w.keys, segment.Count)
		err := s.readKeys(w.keys, segment, band)
		for _, key := range w.keys[max(s.texts.pool-segment.First, 0):] {
			s.wanted.Add(s.wantedBit(key))
		}
		return err
	})
}

// key marks the keys of the pool as passive.
func (s *scatterer) key(key uint32, position int) uint32 {
	if position < s.texts.pool {
		return key | join.Passive
	}
	return key
}

// partitionOf does not go by the key's top bits, since a table does.
func partitionOf(key uint32, partitions int) uint64 {
	return uint64(key>>1*0x9E3779B1) * uint64(partitions) >> 32
}

// layout returns where a run has the starts of its partitions, its rows and their wide sketches.
func (s *scatterer) layout(run int) (starts, rows, wides int64) {
	header, rowSize := (len(s.sizes)+1)*spill.SizeOf[uint32](), spill.SizeOf[row]()
	starts = int64(run*header + s.runs[run].first()*(rowSize+s.sketchBytes-spill.SizeOf[shingle.Sketch]()))
	return starts, starts + int64(header), starts + int64(header+s.runs[run].count()*rowSize)
}

func (s *scatterer) scatter(w *scatterWorker, run, band int) error {
	segments, partitions := s.runs[run], len(s.sizes)
	first, n := segments.first(), segments.count()
	w.keys, w.rows, w.starts = memory.Resize(w.keys, n), memory.Resize(w.rows, n), memory.Resize(w.starts, partitions+2)
	clear(w.starts)
	if s.wide {
		w.wides = memory.Resize(w.wides, n)
	}
	for _, segment := range segments {
		if err := s.readKeys(w.keys[segment.First-first:], segment, band); err != nil {
			return err
		}
	}
	// The places are dealt out before it is known which records are live.
	for _, key := range w.keys {
		w.starts[partitionOf(key, partitions)+2]++
	}
	for p := range partitions {
		w.starts[p+2] += w.starts[p+1]
	}
	next := w.starts[1:]
	w.begins = append(w.begins[:0], next...)
	for _, segment := range segments {
		if err := w.read(s.columns, segment); err != nil {
			return err
		}
		keys := w.keys[segment.First-first:]
		for _, i := range w.live {
			if s.wanted != nil && !s.wanted.Has(s.wantedBit(keys[i])) {
				continue
			}
			at, position := &next[partitionOf(keys[i], partitions)], segment.First+int(i)
			w.rows[*at] = row{position, s.key(keys[i], position), w.sketches[i]}
			if s.wide {
				w.wides[*at] = w.wide[i]
			}
			*at++
		}
	}
	end := 0
	for p := range partitions { // closes the gaps
		from, to := int(w.begins[p]), int(next[p])
		if from != end {
			copy(w.rows[end:], w.rows[from:to])
			if s.wide {
				copy(w.wides[end:], w.wides[from:to])
			}
		}
		s.sizes[p].Add(int64(to - from))
		end += to - from
		next[p] = uint32(end)
	}

	startsAt, rowsAt, widesAt := s.layout(run)
	_, err := s.file.WriteAt(spill.Bytes(w.starts[:partitions+1]), startsAt)
	if err == nil {
		_, err = s.file.WriteAt(spill.Bytes(w.rows[:end]), rowsAt)
	}
	if err == nil && s.wide {
		_, err = s.file.WriteAt(spill.Bytes(w.wides[:end]), widesAt)
	}
	return err
}

// keyRange is the keys from one to another, inclusive, without their passive bit.
type keyRange struct{ from, to uint32 }

var allKeys = keyRange{0, math.MaxInt32}

// gather reads a run's rows of a partition and a range of keys.
func (s *scatterer) gather(w *scatterWorker, run, partition int, keys keyRange) error {
	var bounds [2]uint32
	startsAt, rowsAt, widesAt := s.layout(run)
	if err := spill.Read(bounds[:], s.file, startsAt+int64(partition*spill.SizeOf[uint32]())); err != nil {
		return err
	}
	from, n := int(bounds[0]), int(bounds[1]-bounds[0])
	w.rows = memory.Resize(w.rows, n)
	err := spill.Read(w.rows, s.file, rowsAt+int64(from*spill.SizeOf[row]()))
	if err == nil && s.wide {
		w.wides = memory.Resize(w.wides, n)
		err = spill.Read(w.wides, s.file, widesAt+int64(from*spill.SizeOf[shingle.WideSketch]()))
	}
	if keys == allKeys {
		return err
	}
	kept := w.rows[:0]
	for i, r := range w.rows {
		if keys.from <= r.key>>1 && r.key>>1 <= keys.to {
			if s.wide {
				w.wides[len(kept)] = w.wides[i]
			}
			kept = append(kept, r)
		}
	}
	w.rows = kept
	return err
}

// joinKeys joins the n rows of a partition that are in a range of keys.
func (s *scatterer) joinKeys(ctx context.Context, partition int, keys keyRange, n int) error {
	if n > len(s.loaded.keys) { // one bucket, which is never so large that this matters
		s.reserve(n)
	}
	var filled atomic.Int64
	p := s.loaded
	err := parallel.Each(ctx, len(s.workers), len(s.runs), func(worker, run int) error {
		w := &s.workers[worker]
		if err := s.gather(w, run, partition, keys); err != nil {
			return err
		}
		at := int(filled.Add(int64(len(w.rows)))) - len(w.rows)
		keys := p.keys[at:][:len(w.rows)]
		positions := p.positions[at:][:len(w.rows)]
		sketches := p.sets.Sketches[at:][:len(w.rows)]
		for i := range w.rows {
			r := &w.rows[i]
			keys[i], positions[i], sketches[i] = r.key, r.position, r.sketch
		}
		if s.wide {
			copy(p.sets.Wide[at:], w.wides[:len(w.rows)])
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.joinRows(ctx, n)
}

// split joins a range of keys in which a family may have more rows than fit. It
// cuts the range around the commonest key, if one has most of the rows.
func (s *scatterer) split(ctx context.Context, partition int, keys keyRange) error {
	var n, lead int
	var pivot uint32
	active := false
	err := s.eachRow(ctx, partition, keys, func(r *row) {
		n++
		if lead == 0 {
			pivot = r.key >> 1
		}
		lead--
		if r.key>>1 == pivot {
			lead += 2
		}
		active = active || r.key&join.Passive == 0
	})
	switch bucket := keys.from == keys.to; {
	case err != nil || !active:
		return err
	case n <= s.capacity || bucket && n <= s.Limits().Largest():
		return s.joinKeys(ctx, partition, keys, n)
	case bucket:
		return s.eachRow(ctx, partition, keys, func(r *row) { s.found.crowd.add(0, r.position, 0, none{}) })
	}
	err = s.split(ctx, partition, keyRange{pivot, pivot})
	if err == nil && pivot > keys.from {
		err = s.split(ctx, partition, keyRange{keys.from, pivot - 1})
	}
	if err == nil && pivot < keys.to {
		err = s.split(ctx, partition, keyRange{pivot + 1, keys.to})
	}
	return err
}

func (s *scatterer) eachRow(ctx context.Context, partition int, keys keyRange, do func(*row)) error {
	w := &s.workers[0]
	return parallel.Each(ctx, 1, len(s.runs), func(_, run int) error {
		if err := s.gather(w, run, partition, keys); err != nil {
			return err
		}
		for i := range w.rows {
			do(&w.rows[i])
		}
		return nil
	})
}
