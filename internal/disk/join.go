package disk

import (
	"cmp"
	"context"
	"math"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
)

// joiner joins the bands of one task.
type joiner struct {
	*task
	*columns
	found    *joinResults
	compared int64
}

// join takes every nth band. A task streams all records, so no band needs
// another task's help, and no file is written for each pair of tasks.
func (t *task) join(ctx context.Context) (r pieceIndex, err error) {
	var bands []int
	for band := t.Index; band < t.Settings.Bands; band += t.tasksOf(t.Stage) {
		bands = append(bands, band)
	}
	if bands == nil && t.Settings.Bands > 0 {
		return r, nil
	}
	j := &joiner{task: t, found: t.newJoinResults(ctx, joinOutput)}
	defer j.found.close()
	j.columns, err = t.openColumns(ctx)
	if err != nil {
		return r, err
	}
	defer j.close()

	if t.Settings.Bands == 0 {
		err = j.crowdAll(ctx)
	} else {
		bands, err = j.joinWhole(ctx, bands, &r.Sifted)
	}
	if err == nil && len(bands) > 0 {
		err = j.joinScattered(ctx, bands)
	}
	r.Compared = j.compared
	if err == nil {
		err = j.found.save(t, &r)
	}
	return r, err
}

// crowdAll leaves all records to the exact search.
func (j *joiner) crowdAll(ctx context.Context) error {
	from, to := j.share(len(j.segments))
	readers := make([]segmentReader, j.Room.Threads)
	return parallel.Each(ctx, len(readers), to-from, func(worker, k int) error {
		reader, s := &readers[worker], j.segments[from+k]
		err := reader.read(j.columns, s)
		for _, i := range reader.live {
			j.found.crowd.add(worker, s.First+int(i), 0, none{})
		}
		return err
	})
}

// joinWhole keeps all sketches in memory, if they fit, and streams only the keys.
// It returns the bands that remain.
func (j *joiner) joinWhole(ctx context.Context, bands []int, sifted *spill.Extent) (left []int, err error) {
	n := j.texts.all
	spare := j.bytes(joinWholeSketches) - n*(j.sketchBytes+spill.SizeOf[join.Entry]()) - n/2
	if spare < 0 || n > record.MaxRecords {
		return bands, nil
	}
	sets, live := j.newSets(n, j.wide), record.NewBitset(n)
	workers := make([]struct {
		segmentReader
		keys, records []uint32
	}, j.Room.Threads)
	err = parallel.Each(ctx, len(workers), len(j.segments), func(worker, k int) error {
		reader, s := &workers[worker].segmentReader, j.segments[k]
		reader.sketches = sets.Sketches[s.First:]
		if j.wide {
			reader.wide = sets.Wide[s.First:]
		}
		err := reader.read(j.columns, s)
		live.AddAll(uint32(s.First), reader.live)
		return err
	})
	if err != nil {
		return nil, err
	}

	runs := j.runs(join.RunEntries(n, len(workers)))
	table, crowd := join.NewTable(n, len(runs)), record.NewBitset(n)
	filter := newRepeatFilter(j.found, n, len(workers), spare/2+j.bytes(joinWholeFilter))
	scan := join.New(sets, j.Threshold(), j.Settings.Kernel, filter)
	for _, band := range bands {
		err := parallel.Each(ctx, len(workers), len(runs), func(worker, k int) error {
			w, first := &workers[worker], runs[k].first()
			keys, records, kept := memory.Resize(w.keys, runs[k].count()), memory.Resize(w.records, runs[k].count()), 0
			for _, s := range runs[k] {
				if err := j.readKeys(keys[s.First-first:], s, band); err != nil {
					return err
				}
			}
			for i := range keys[:min(max(j.texts.pool-first, 0), len(keys))] {
				keys[i] |= join.Passive
			}
			for i := 0; i < len(keys); {
				word, rest := live[(first+i)/64]>>((first+i)%64), keys[i:min(i+64-(first+i)%64, len(keys))]
				kept, i = kept+pick(keys[kept:], records[kept:], rest, uint32(first+i), word), i+len(rest)
			}
			table.Fill(k, keys[:kept], records[:kept])
			w.keys, w.records = keys, records
			return nil
		})
		if err != nil {
			return nil, err
		}
		if table.Largest()*scannerBytes*len(workers) > spare/2+j.bytes(joinWholeScan) {
			left = append(left, band)
			continue
		}
		err = scan.Scan(ctx, []*join.Table{table}, j.Limits(), crowd)
		if err := cmp.Or(err, filter.endBand(ctx)); err != nil {
			return nil, err
		}
	}
	j.compared += scan.Compared()
	return left, cmp.Or(filter.save(ctx, j.out, sifted), j.found.endScan(crowd))
}

// pick copies the keys whose bit is set, numbers their records, and returns how many they are.
func pick(keys, records, from []uint32, first uint32, wanted uint64) (n int) {
	if wanted == math.MaxUint64 {
		for i := range records[:len(from)] {
			records[i] = first + uint32(i)
		}
		return copy(keys, from)
	}
	for i, key := range from {
		keys[n], records[n] = key, first+uint32(i)
		n, wanted = n+int(wanted&1), wanted>>1
	}
	return n
}
