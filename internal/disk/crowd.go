package disk

import (
	"cmp"
	"context"
	"math"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/prefix"
)

// crowdJoiner joins the buckets of the crowd's prefixes, as many at a time as fit.
type crowdJoiner struct {
	*task
	*partition
	rows int // of the partition that are filled
}

// joinCrowd searches the crowd exactly, for a range of the tokens. What is crowded
// even now is a family whose members match. Each is listed with the first of them.
func (t *task) joinCrowd(ctx context.Context) (r pieceIndex, err error) {
	var prefixes pieceIndex
	if _, err := t.Room.Folder.Open(work.Task{Stage: prefixStage}, &prefixes); err != nil {
		return r, err
	}
	if prefixes.IsTiled {
		return t.joinByTiles(ctx)
	}
	from, to := t.share(math.MaxInt32 + 1)
	tokens, err := streamOf[sketches](t.Worker, tokensIn, uint64(from*tokenKinds), uint64(to*tokenKinds), prefixStage)
	if err != nil || tokens.count() == 0 {
		return r, err
	}
	found := t.newJoinResults(ctx, crowdOutput)
	defer found.close()
	found.families = true
	c := &crowdJoiner{
		task:      t,
		partition: t.newPartition(min(t.partitionRows(true), tokens.count()+1), true, t.ExactLimits(), found),
	}
	cursor := tokens.cursor(t.Room)
	for cursor.More() && err == nil {
		err = c.addBucket(ctx, cursor)
	}
	err = cmp.Or(err, cursor.Err())
	if err == nil {
		err = c.joinRows(ctx, c.rows)
	}
	r.Compared = c.scan.Compared()
	if err == nil {
		err = found.save(t, &r)
	}
	return r, err
}

// addBucket takes the next bucket. If it does not fit, its active members stay
// while the passive ones come and go.
func (c *crowdJoiner) addBucket(ctx context.Context, cursor *spill.Cursor[sketches]) error {
	key, start := cursor.Peek().Key/uint64(tokenKinds), c.rows
	active, activated := 0, false
	inBucket := func() bool { return cursor.More() && cursor.Peek().Key/uint64(tokenKinds) == key }
	for inBucket() {
		e := cursor.Next()
		kind := int(e.Key) % tokenKinds
		if kind == activation {
			activated = true
			continue
		}
		passive := prefix.Role(kind - firstRole).IsPassive(activated)
		if passive && active == 0 {
			continue
		}
		if c.rows == len(c.keys) {
			if active > len(c.keys)/2 {
				family, err := c.startFamily(start)
				c.found.crowd.add(0, int(e.Sub), family, none{})
				for err == nil && inBucket() {
					c.found.crowd.add(0, int(cursor.Next().Sub), family, none{})
				}
				return err
			}
			if err := c.joinRows(ctx, c.rows); err != nil {
				return err
			}
			c.move(0, start, active)
			start, c.rows = 0, active
		}
		c.keys[c.rows], c.positions[c.rows] = uint32(key<<1), int(e.Sub)
		c.sets.Sketches[c.rows], c.sets.Wide[c.rows] = e.Value.narrow, e.Value.wide
		if passive {
			c.keys[c.rows] |= join.Passive
		} else {
			active++
		}
		c.rows++
	}
	if c.rows == start+1 {
		c.rows = start // it has nobody to meet
	}
	return nil
}

// startFamily leaves to the walk the bucket from a row on, whose active members
// are too many to join. It returns the first of them, which names the family.
func (c *crowdJoiner) startFamily(start int) (family int, err error) {
	if c.Pairs {
		return 0, c.shortage("listing the pairs of a family of look-alikes")
	}
	family = c.positions[start]
	for _, position := range c.positions[start:c.rows] {
		c.found.crowd.add(0, position, family, none{})
	}
	c.rows = start
	return family, nil
}
