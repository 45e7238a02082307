package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/search/sieve"
)

// sift writes the indexes of the records in its share of the pool that pass the sieve, if the plan has one.
func (t *task) sift(ctx context.Context) (r pieceIndex, err error) {
	inputs := t.texts.only(t.texts.inputs)
	r.IsSifted = t.SiftsPool(t.texts.pool, inputs.all, t.Spec.Audit)
	if !r.IsSifted {
		return r, nil
	}
	decisions, err := t.loadDecisions()
	if err != nil {
		return r, err
	}
	others := &sampler{ctx: ctx, texts: inputs} // they are few, but may be too long to hold at once
	s, err := t.NewSieve(ctx, t.reading.Of(others, 0, t.Room.Threads), decisions)
	if err = cmp.Or(others.err, err); err != nil {
		return r, err
	}
	t.Room.Bytes = max(t.Room.Bytes-sieve.MostBytes, t.bytes(leftBySieve))

	from, to := t.share(t.texts.pool)
	pool := t.reading.Of(nil, 0, t.Room.Threads) // kept for its readers' scratch memory
	err = t.eachWindow(ctx, from, to, t.orderedWindow(siftTexts), func(first int, window *fetched) error {
		pool.Texts = window
		defer func() { pool.Texts = nil }()
		passed, err := s.Sift(ctx, pool)
		for k := range passed {
			passed[k] += first
		}
		r.Passed += len(passed)
		_, writeErr := t.out.Append(spill.Bytes(passed))
		return cmp.Or(err, writeErr)
	})
	r.DistinctInPool = to - from - r.Passed // the later stages count the others
	return r, err
}

// leaveOutSifted has the pool consist of the records that have passed the sieve.
func (w Worker) leaveOutSifted(t *texts) error {
	var passed indexList
	err := w.eachPiece(siftStage, func(piece *work.Piece, index *pieceIndex) error {
		if index.IsSifted {
			passed.add(piece, index.Passed)
		}
		return nil
	})
	if passed != nil {
		t.sifted, t.leftOut = passed, t.pool-passed.len()
		t.pool, t.all = t.pool-t.leftOut, t.all-t.leftOut
	}
	return err
}
