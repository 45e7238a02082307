package minhash

import (
	"context"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
)

// bandsPerRound trades the memory of the tables against reading the shards
// again for every round.
const bandsPerRound = 3

// Bands turns shards into join tables, one table for each band.
type Bands struct {
	hasher  *Hasher
	pool    uint32
	runs    []run
	tables  []*join.Table
	buffers [][][]uint32 // by worker and band
}

type run struct {
	shards  []Shard
	records []uint32
	room    int
}

// NewBands takes over the shards, and leaves out the records that are copies.
// The records below pool are passive.
func NewBands(
	ctx context.Context, threads int, h *Hasher, shards []Shard, copies record.Bitset, pool int,
) (*Bands, error) {
	b := &Bands{hasher: h, pool: uint32(pool), buffers: make([][][]uint32, threads)}
	entries := 0
	for i := range shards {
		entries += len(shards[i].records)
	}
	for from := 0; from < len(shards); {
		r, to := run{}, from
		for ; to < len(shards) && r.room < join.RunEntries(entries, threads); to++ {
			r.room += shards[to].room()
		}
		r.shards, from = shards[from:to], to
		b.runs = append(b.runs, r)
	}
	for range (h.Bands + b.Rounds() - 1) / b.Rounds() {
		b.tables = append(b.tables, join.NewTable(entries, len(b.runs)))
	}
	records := memory.NewArena[uint32](entries + len(shards)*asm.Lanes)
	return b, parallel.Each(ctx, threads, len(b.runs), func(_, i int) error {
		r := &b.runs[i]
		r.records = records.Make(r.room)[:0]
		for i := range r.shards {
			r.shards[i].remove(copies)
			r.records = append(r.records, r.shards[i].records...)
		}
		return nil
	})
}

// Release frees the tables' memory.
func (b *Bands) Release() {
	for _, table := range b.tables {
		table.Release()
	}
}

// Rounds is how many calls of Round cover all bands.
func (b *Bands) Rounds() int { return (b.hasher.Bands + bandsPerRound - 1) / bandsPerRound }

// Round returns the tables of some bands, valid until the next call.
func (b *Bands) Round(ctx context.Context, round int) ([]*join.Table, error) {
	firstBand := round * b.hasher.Bands / b.Rounds()
	tables := b.tables[:(round+1)*b.hasher.Bands/b.Rounds()-firstBand]
	return tables, parallel.Each(ctx, len(b.buffers), len(b.runs), func(worker, index int) error {
		r := &b.runs[index]
		if b.buffers[worker] == nil {
			b.buffers[worker] = make([][]uint32, len(b.tables))
		}
		buffers := b.buffers[worker][:len(tables)]
		for i := range buffers {
			buffers[i] = memory.Resize(buffers[i], r.room)
		}
		n := 0
		for i := range r.shards {
			r.shards[i].keys(b.hasher, firstBand, buffers, n)
			n += len(r.shards[i].records)
		}
		for i, table := range tables {
			keys := buffers[i][:n]
			if b.pool > 0 {
				for at, record := range r.records {
					keys[at] |= (record - b.pool) >> 31 * join.Passive
				}
			}
			table.Fill(index, keys, r.records)
		}
		return nil
	})
}

// KeyBuffers is scratch memory for EachBand.
type KeyBuffers [bandsPerRound][]uint32

// EachBand calls do with the keys that some records have in each band. Those are all of the shard's.
func (h *Hasher) EachBand(s *Shard, buffers *KeyBuffers, do func(band int, keys, records []uint32)) {
	for first := 0; first < h.Bands; first += bandsPerRound {
		round := buffers[:min(bandsPerRound, h.Bands-first)]
		for k := range round {
			round[k] = memory.Resize(round[k], s.room())
		}
		s.keys(h, first, round, 0)
		for k, keys := range round {
			do(first+k, keys[:len(s.records)], s.records)
		}
	}
}

// Keys sets keys[band][record] for all records of the shards.
func (h *Hasher) Keys(shards []Shard, keys [][]uint32) {
	var buffers KeyBuffers
	for i := range shards {
		h.EachBand(&shards[i], &buffers, func(band int, found, records []uint32) {
			ofBand := keys[band]
			for at, record := range records {
				ofBand[record] = found[at]
			}
		})
	}
}
