package disk

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/tile"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// mostTiled is the largest crowd that is searched by tiles. A task lists it in memory, and the time is quadratic.
const mostTiled = 1 << 21

// listCrowd returns the positions of the crowd's members, which are at most mostTiled.
func (t *task) listCrowd(ctx context.Context) (members []uint32, _ error) {
	crowd, err := streamOf[none](t.Worker, crowdIn, 0, noEnd, joinStage)
	if err != nil {
		return nil, err
	}
	err = crowd.each(ctx, t.Room, func(e spill.Bare) { members = append(members, uint32(e.Key)) })
	return members, err
}

// prefersTiles gives every task the same answer, whatever its room.
func (t *task) prefersTiles(ctx context.Context, count int) (bool, error) {
	if count > mostTiled || t.texts.all > record.MaxRecords {
		return false, nil
	}
	members, err := t.listCrowd(ctx)
	if err != nil {
		return false, err
	}
	all := &sampler{ctx: ctx, texts: t.texts}
	byTiles, err := t.PrefersTiles(ctx, t.reading.Of(all, t.texts.pool, 1), members)
	return byTiles, cmp.Or(all.err, err)
}

// tileCost is for a record in a tile, without its shingles.
var tileCost = partCost{record: 600, textByte: 1}

// joinByTiles compares a share of the crowd with itself and with all earlier members, two parts at a time.
// Those that have a match are one family.
func (t *task) joinByTiles(ctx context.Context) (r pieceIndex, err error) {
	members, err := t.listCrowd(ctx)
	if err != nil {
		return r, err
	}
	t.takeNoMoreThan(768 << 20) // in parts of that size, loading takes far less time than comparing
	found := t.newJoinResults(ctx, tileOutput)
	defer found.close()
	pool, _ := slices.BinarySearch(members, uint32(t.texts.pool))
	first, end := t.share(len(members) - pool)
	first, end = pool+first, pool+end
	hashes := make([]uint64, min(t.bytes(tileShingles)/bytesPerTiledShingle, 4*end*(t.texts.longest+256)))
	half := min(t.recordsFitting(t.bytes(tileRecords), tileCost), len(hashes)/(t.texts.meanLength(false)+1))/2 + 1
	join := func(earlier, own []uint32, shares int) error {
		bytes := t.bytes(tileRecords) / shares
		compared, err := t.joinTwoParts(ctx, earlier, own, bytes, hashes[:len(hashes)/shares], found)
		r.Compared += compared
		return err
	}
	err = t.sizeParts(half).each(end-first, func(from, to int) error {
		own, earlier := members[first+from:first+to], members[:first+from]
		// A part may take only half of the room, or there would be none for the earlier ones.
		if err := join(nil, own, 2); err != nil {
			return err
		}
		return t.sizeParts(half).each(len(earlier), func(from, to int) error { return join(earlier[from:to], own, 1) })
	})
	if err == nil {
		err = found.save(t, &r)
	}
	return r, err
}

// bytesPerTiledShingle is its hash and its row.
const bytesPerTiledShingle = 10

// joinTwoParts finds the matches between some members and earlier ones, or if there are none of those, within them.
func (t *task) joinTwoParts(
	ctx context.Context, earlier, own []uint32, bytes int, hashes []uint64, found *joinResults,
) (compared int64, _ error) {
	found.positions = found.positions[:0]
	for _, position := range slices.Concat(earlier, own) {
		found.positions = append(found.positions, int(position))
	}
	count := len(found.positions)
	run, err := t.load(ctx, found.positions, len(earlier), bytes, tileCost)
	if err != nil {
		return 0, err
	}
	if err := loadSets(ctx, run, hashes, record.FullBitset(count)); err != nil {
		return 0, err
	}
	j := tile.Join{Threshold: t.Threshold(), OnlyWithPool: len(earlier) > 0}
	j.Rows, err = tile.RowsOf(ctx, run.Sets, record.FullBitset(count))
	if err != nil {
		return 0, err
	}
	if t.Pairs {
		j.Found = found
	} else {
		j.Family = record.NewBitset(count)
	}
	err = j.Run(ctx)
	return j.Compared(), cmp.Or(err, found.endScan(j.Family))
}

// loadSets gives some records of a part their sets and their sketches.
func loadSets(ctx context.Context, run *pipeline.Run, hashes []uint64, wanted record.Bitset) error {
	run.Sets.Sketches = make([]shingle.Sketch, run.Sets.Len())
	run.Sets.Wide = make([]shingle.WideSketch, run.Sets.Len())
	return run.Sets.LoadInto(ctx, hashes, wanted)
}
