package disk

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/verify"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// edge is a pair that matches, with its similarity.
type edge = spill.Entry[float64]

type candidate struct{ later, earlier int }

const labelBits = 40

// gather files the candidates of a range of the records under a label: a hash of
// the record's first candidate. Texts that are alike mostly share it, so they are
// verified together, and each is read and cut once for many pairs.
func (t *task) gather(ctx context.Context) (r pieceIndex, err error) {
	from, to := t.share(t.texts.all)
	candidates, err := streamOf[none](t.Worker, pairsIn, uint64(from), uint64(to), joinStage, crowdStage)
	sifted, siftedErr := streamOf[none](t.Worker, siftedIn, uint64(from), uint64(to), joinStage)
	if err = cmp.Or(err, siftedErr); err != nil {
		return r, err
	}
	candidates = append(candidates, sifted...)
	labelled, later, label := newRunWriter[candidate](ctx, t.Room.Share(gatherSorter)), uint64(noEnd), 0
	defer labelled.close()
	err = candidates.each(ctx, t.Room, func(e spill.Bare) {
		if e.Key != later {
			later, label = e.Key, int(shingle.Mix(e.Sub)>>(64-labelBits))
		}
		labelled.add(0, label, t.Index<<labelBits+int(r.Candidates), candidate{int(e.Key), int(e.Sub)})
		r.Candidates++
	})
	if err == nil {
		err = labelled.save(t.out, &r.Pairs)
	}
	return r, err
}

// verify measures the candidates of a range of the labels.
func (t *task) verify(ctx context.Context) (r pieceIndex, err error) {
	from, to := t.share(1 << labelBits)
	candidates, err := streamOf[candidate](t.Worker, pairsIn, uint64(from), uint64(to), gatherStage)
	if err != nil || candidates.count() == 0 {
		return r, err
	}
	t.takeNoMoreThan(192 << 20) // larger parts would only miss the cache
	const pairBytes = 112
	edges := newRunWriter[float64](ctx, t.Room.Share(verifySorter))
	most := min(t.bytes(verifyPairs)/pairBytes+1, mostInPart)
	defer edges.close()
	p, bytes := partCost{record: 72, textByte: 1}, t.bytes(verifyTexts)
	parts := t.sizeParts(min(t.recordsFitting(bytes, p)*5/4, most))
	// A byte makes at most one shingle, so a few pairs need little.
	hashes := memory.Make[uint64](min(t.bytes(verifyShingles)/spill.SizeOf[uint64](),
		4*min(candidates.count(), most)*t.texts.longest))
	err = candidates.batches(t.Room, most, func(batch []spill.Entry[candidate]) error {
		return parts.each(len(batch), func(from, to int) error {
			uses := memory.Make[int](2 * (to - from))
			for k, e := range batch[from:to] {
				uses[2*k], uses[2*k+1] = e.Value.later, e.Value.earlier
			}
			positions, places := record.Renumber(uses)
			run, err := t.load(ctx, positions, 0, bytes, p)
			if err != nil {
				return err
			}
			if err := run.Sets.LoadInto(ctx, hashes, record.FullBitset(len(positions))); err != nil {
				return err
			}
			pairs := make([]join.Pair, to-from)
			for k := range pairs {
				// The later first, since its pairs are in a row.
				pairs[k] = join.Pair(places[2*k])<<32 | join.Pair(places[2*k+1])
			}
			found, err := verify.Edges(ctx, run.Sets, slices.Collect(slices.Chunk(pairs, record.TaskSize(len(pairs)))),
				t.Threshold())
			for _, piece := range found {
				for _, e := range piece {
					key, sub := t.pair(positions[e.A], positions[e.B])
					edges.add(0, key, sub, e.Similarity)
				}
			}
			return cmp.Or(err, edges.drain())
		})
	})
	if err == nil {
		err = edges.save(t.out, &r.Pairs)
	}
	r.Confirmed = int64(r.Pairs.Count)
	return r, err
}
