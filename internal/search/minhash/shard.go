package minhash

import (
	"slices"
	"unsafe"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/text/record"
)

// LongestBatched is the largest set that goes into a batch. Longer ones vary
// too much in size to share one, and their keys take less room than they do.
const LongestBatched = 160

// Step holds one shingle of every record of a batch.
type Step = [asm.Lanes]uint32

// Shard holds what is needed to compute the band keys of a stretch of records.
//
// Short sets are ordered by size and laid out column-major, a record to a lane,
// so the batches need almost no padding. Where the keys of all bands take
// hardly more room than the batches, only they are kept. So it is for long sets.
type Shard struct {
	records  []uint32 // of each lane, then of each long set
	steps    []Step   // batch by batch; if keyed, the keys of the batches, band by band
	keyed    bool
	depths   []uint8 // steps in each batch
	batched  int
	longKeys []uint32 // record by record
	long     int
	moves    []move
}

// move fills the place of a record that was taken out.
type move struct{ from, to uint32 }

// Builder holds one goroutine's scratch memory for building shards.
type Builder struct {
	*Hasher
	Arena *memory.Arena[Step]

	hashes      []uint32
	short       []shortSet
	sorted      []shortSet
	batch       []Step
	minima      []uint32
	longRecords []uint32
	longKeys    []uint32
}

type shortSet struct{ record, start, size uint32 }

// Add puts a set that is not empty into the shard being built.
func (b *Builder) Add(record uint32, set []uint64) {
	start := len(b.hashes)
	b.hashes = narrow(b.hashes, set)
	if len(set) <= LongestBatched {
		b.short = append(b.short, shortSet{record, uint32(start), uint32(len(set))})
		return
	}
	b.minima = memory.Resize(b.minima, len(b.multipliers))
	b.sign(b.minima, b.hashes[start:])
	b.hashes = b.hashes[:start]
	b.longRecords = append(b.longRecords, record)
	for band := range b.Bands {
		b.longKeys = append(b.longKeys, bandKey(b.minima[band*b.perBand:][:b.perBand]))
	}
}

// Finish returns the shard, and starts a new one.
func (b *Builder) Finish() Shard {
	sets := b.sortBySize()
	s := Shard{
		records: make([]uint32, 0, len(sets)+len(b.longRecords)), batched: len(sets),
		longKeys: slices.Clone(b.longKeys), long: len(b.longRecords),
	}
	total := 0
	for batch := range slices.Chunk(sets, asm.Lanes) {
		depth := batch[len(batch)-1].size
		s.depths = append(s.depths, uint8(depth))
		total += int(depth)
	}
	s.keyed = total > 0 && b.Bands*len(s.depths) <= total+total/4
	if s.keyed {
		total = b.Bands * len(s.depths)
	}
	s.steps = b.Arena.Make(total)

	steps := s.steps
	for i, depth := range s.depths {
		batch := sets[i*asm.Lanes : min((i+1)*asm.Lanes, len(sets))]
		if !s.keyed {
			b.layOut(steps[:depth], batch)
			steps = steps[depth:]
			continue
		}
		b.batch = memory.Resize(b.batch, int(depth))
		b.layOut(b.batch, batch)
		for band := range b.Bands {
			b.batchKeys(&steps[band*len(s.depths)+i], b.batch, band)
		}
	}
	for _, set := range sets {
		s.records = append(s.records, set.record)
	}
	s.records = append(s.records, b.longRecords...)
	b.hashes, b.short, b.longRecords, b.longKeys = b.hashes[:0], b.short[:0], b.longRecords[:0], b.longKeys[:0]
	return s
}

// layOut writes the sets, which are ordered by size, one to a lane.
func (b *Builder) layOut(steps []Step, sets []shortSet) {
	common, fours := int(sets[0].size), len(sets)&^3
	for lane := 0; lane < fours; lane += 4 {
		of := func(k int) []uint32 { return b.hashes[sets[lane+k].start:] }
		interleave(steps[:common], lane, of(0), of(1), of(2), of(3))
	}
	if fours < len(sets) {
		common = 0
	}
	for step := common; step < len(steps); step++ {
		for lane, set := range sets {
			steps[step][lane] = b.hashes[set.start+min(uint32(step), set.size-1)] // a repeat changes no minimum
		}
	}
}

//go:noinline
func interleave(steps []Step, lane int, a, b, c, d []uint32) {
	a, b, c, d, lane = a[:len(steps)], b[:len(steps)], c[:len(steps)], d[:len(steps)], lane&(asm.Lanes-4)
	for i := range steps {
		four := (*[4]uint32)(steps[i][lane:])
		four[0], four[1], four[2], four[3] = a[i], b[i], c[i], d[i]
	}
}

func (b *Builder) sortBySize() []shortSet {
	var next [LongestBatched + 2]uint32
	for _, set := range b.short {
		next[set.size+1]++
	}
	for size := 1; size < len(next); size++ {
		next[size] += next[size-1]
	}
	b.sorted = memory.Resize(b.sorted, len(b.short))
	for _, set := range b.short {
		b.sorted[next[set.size]] = set
		next[set.size]++
	}
	return b.sorted
}

// remove takes records out. Their lanes are still computed, which is cheaper
// than laying out the batches again, and then overwritten.
func (s *Shard) remove(unwanted record.Bitset) {
	for i := len(s.records) - 1; i >= 0; i-- {
		if unwanted.Has(s.records[i]) {
			last := len(s.records) - 1
			s.moves = append(s.moves, move{uint32(last), uint32(i)})
			s.records[i] = s.records[last]
			s.records = s.records[:last]
		}
	}
}

// room is the length of buffer that keys needs.
func (s *Shard) room() int { return s.batched + s.long + asm.Lanes }

// keys writes the keys of s.records for the bands from firstBand on, one band to
// each buffer, starting at offset. A batch serves all bands while it is in cache.
func (s *Shard) keys(h *Hasher, firstBand int, buffers [][]uint32, offset int) {
	if s.keyed {
		for i, keys := range buffers {
			copy(keys[offset:], unsafe.Slice(&s.steps[(firstBand+i)*len(s.depths)][0], s.batched))
		}
	} else {
		steps := s.steps
		for batch, depth := range s.depths {
			for i, keys := range buffers {
				h.batchKeys((*Step)(keys[offset+batch*asm.Lanes:]), steps[:depth], firstBand+i)
			}
			steps = steps[depth:]
		}
	}
	for i, keys := range buffers {
		keys = keys[offset:]
		for long := range s.long {
			keys[s.batched+long] = s.longKeys[long*h.Bands+firstBand+i]
		}
		for _, m := range s.moves {
			keys[m.to] = keys[m.from]
		}
	}
}
