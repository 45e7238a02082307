package staged

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/spill"
)

// joinCrowd searches a share of the crowd exactly, block by block: each within
// itself, and against the members before it, as many at a time as fit.
func (t *task) joinCrowd(ctx context.Context) (r report, err error) {
	crowd, err := streamOf[none](t.Worker, crowdIn, 0, noEnd, joinStage)
	if err != nil {
		return r, err
	}
	from, to, err := t.crowdShare(ctx, crowd)
	if err != nil || from == to {
		return r, err
	}
	own, err := streamOf[none](t.Worker, crowdIn, from, to, joinStage)
	if err != nil {
		return r, err
	}
	found := t.newFinds(ctx, t.Room.Bytes/8)
	defer found.close()

	// The sets, and for the share of them that is prefixes, tokens and their table.
	p := price{record: 160 + 2*scannerBytes, textByte: 1, shingle: 12 + int(40*(1-t.Settings.Threshold))}
	bytes := t.Room.Bytes*3/4 - min(t.Room.Bytes/4, 8<<20)
	pace := t.paceFrom(t.fitting(bytes/2, p))
	search := func(earlier, block []int) error {
		positions := slices.Concat(earlier, block)
		run, err := t.load(ctx, positions, len(earlier), bytes, p)
		if err != nil {
			return err
		}
		found.positions = positions
		run.Join, run.Crowd = join.New(run.Sets, t.Config.Threshold, t.Config.Kernel, found), record.AllMarks(len(positions))
		err = run.JoinCrowd(ctx)
		r.Compared += run.Join.Compared()
		return cmp.Or(err, found.endScan(run.Crowd))
	}
	err = own.batches(t.Room, t.Room.Bytes/16/24, func(batch []spill.Bare) error {
		members := make([]int, len(batch))
		for k, e := range batch {
			members[k] = int(e.Key)
		}
		return pace.each(len(members), func(from, to int) error {
			return t.eachBefore(crowd, members[from], max(pace.size, 2*pace.size-(to-from)), nil, func(earlier []int, _ bool) error {
				defer t.tidy()
				return search(earlier, members[from:to])
			})
		})
	})
	if err == nil {
		err = found.save(t, &r)
	}
	return r, err
}

// crowdShare returns the task's range of positions. A small crowd goes to one
// task, since every task reads all members before its own.
func (t *task) crowdShare(ctx context.Context, crowd stream[none]) (from, to uint64, err error) {
	const leastShare = 1 << 16
	var members int
	err = crowd.each(ctx, t.Room, func(e spill.Bare) {
		if int(e.Key) >= t.texts.pool {
			members++
		}
	})
	share := max(members/t.tasksOf(t.Stage)+1, leastShare)
	if err != nil || t.Index*share >= members {
		return 0, 0, err
	}
	seen := 0
	err = crowd.each(ctx, t.Room, func(e spill.Bare) {
		if int(e.Key) < t.texts.pool {
			return
		}
		if seen == t.Index*share {
			from = e.Key
		}
		if seen++; seen <= (t.Index+1)*share {
			to = e.Key + 1
		}
	})
	return from, to, err
}

// eachBefore calls do at least once, with the members of the crowd before a
// position, at most size at a time. wanted, unless nil, picks among them.
func (t *task) eachBefore(crowd stream[none], end, size int, wanted func(position int) bool, do func(members []int, last bool) error) error {
	c, members := crowd.cursor(t.Room), []int(nil)
	for c.More() && int(c.Peek().Key) < end {
		position := int(c.Next().Key)
		if wanted != nil && !wanted(position) {
			continue
		}
		if len(members) == size {
			if err := do(members, false); err != nil {
				return err
			}
			members = members[:0]
		}
		members = append(members, position)
	}
	if c.Err() != nil {
		return c.Err()
	}
	return do(members, true)
}
