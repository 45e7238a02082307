package staged

import (
	"context"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/spill"
)

// edge is a pair that matches, with its similarity.
type edge = spill.Entry[float64]

// verify measures the candidates of a range of the records.
func (t *task) verify(ctx context.Context) (r report, err error) {
	from, to := t.share(t.texts.all)
	candidates, err := streamOf[none](t.Worker, pairsIn, uint64(from), uint64(to), joinStage, crowdStage)
	if err != nil {
		return r, err
	}
	const pairBytes = 100
	p, most := price{record: 48, textByte: 1}, min(t.Room.Bytes/3/pairBytes, mostInPart)
	pace := t.paceFrom(min(t.fitting(t.Room.Bytes/2, p)*3/4+1, most))
	var edges []edge
	err = candidates.batches(t.Room, most, func(batch []spill.Bare) error {
		r.Candidates += int64(len(batch))
		return pace.each(len(batch), func(from, to int) error {
			pairs, uses := batch[from:to], make([]int, 2*(to-from))
			for k, e := range pairs {
				uses[2*k], uses[2*k+1] = int(e.Key), int(e.Sub)
			}
			positions, places := record.Renumber(uses)
			run, err := t.load(ctx, positions, 0, t.Room.Bytes/2, p)
			if err != nil {
				return err
			}
			edges = memory.Resize(edges, len(pairs))
			if err := measure(ctx, run.Sets.Source, places, edges); err != nil {
				return err
			}
			matching := edges[:0]
			for k, e := range pairs {
				if edges[k].Value >= t.Settings.Threshold {
					matching = append(matching, edge{Value: edges[k].Value, Key: e.Key, Sub: e.Sub})
				}
			}
			r.Pairs.Count += len(matching)
			_, err = t.out.Append(spill.Bytes(matching))
			return err
		})
	})
	r.Confirmed = int64(r.Pairs.Count)
	return r, err
}

// measure gives each edge the similarity of its two records. Few of them recur
// within a part, so their sets are not kept.
func measure(ctx context.Context, source *record.Source, records []uint32, edges []edge) error {
	return parallel.Ranges(ctx, source.Threads(), len(edges), record.TaskSize(len(edges)), func(worker, from, to int) (err error) {
		reader := source.Reader(worker)
		for k := from; k < to && err == nil; k++ {
			if k == from || records[2*k] != records[2*k-2] {
				_, err = reader.Hold(int(records[2*k]))
			}
			if err == nil {
				edges[k].Value, _, err = reader.SimilarityTo(int(records[2*k+1]))
			}
		}
		return err
	})
}
