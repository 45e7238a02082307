// Package group counts what was asked how often: for each kept record, those that were
// dropped for it and held against it. It sorts, and so works within any room.
// Records go by their position, which has the pool's first.
package group

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/text/shingle"
)

// mostOthers is how many other wordings a group lists at most.
const mostOthers = 20

// Largest is how many groups a Counter has at least, if there are so many.
const Largest = 10

// BytesPerRecord is the most that a Counter which lists all takes in memory, with its sorters just grown.
const BytesPerRecord = 256

// A Group is a kept record, with all that were dropped for it.
type Group struct {
	Keeper   int
	Count    int64 // the weights of them all
	Held     int   // records that are held against it
	Wordings int   // different texts among them, as far as AddWording was told

	firstOther int // in Counter.others
}

// Others is how many other wordings it lists.
func (g Group) Others() int { return min(g.Wordings-1, mostOthers) }

// A member is a record, or all of one wording, under the position of its keeper.
type member struct {
	weight int64
	kind   kind
}

type kind int64

const (
	dropped      kind = iota
	droppedOther      // in another wording than the keeper's
	held
	isGone // the position is that of a dropped record
)

type wording struct {
	keeper int
	weight int64
}

// Counter is told of each dropped and held record, and then has the groups.
type Counter struct {
	wordings *spill.Feed[wording] // by keeper and text
	members  *spill.Feed[member]
	groups   *spill.Feed[Group]
	others   *spill.Array[int] // a record for each wording that is listed
	sorted   *spill.Cursor[Group]
	listsAll bool
}

// The shares of a Counter's room.
const (
	eachSorter  memory.Share = 3.0 / 10
	othersShare memory.Share = 1.0 / 10
)

// NewCounter returns one that the caller must Close. Unless it lists all, it has only
// the Largest groups for which a record was dropped, and some others, and counts no held record.
func NewCounter(ctx context.Context, room spill.Room, listsAll bool) *Counter {
	c := &Counter{
		wordings: spill.NewFeed[wording](ctx, room.Share(eachSorter)),
		members:  spill.NewFeed[member](ctx, room.Share(eachSorter)),
		groups:   spill.NewFeed[Group](ctx, room.Share(eachSorter)),
		listsAll: listsAll,
	}
	if listsAll {
		c.others = spill.NewArray[int](room.Share(othersShare))
	}
	return c
}

// Close frees the room.
func (c *Counter) Close() {
	c.wordings.Close()
	c.members.Close()
	c.groups.Close()
	if c.listsAll {
		c.others.Clear()
	}
}

// AddHeld notes a record that is held against another.
func (c *Counter) AddHeld(record, against int) {
	if c.listsAll {
		c.members.Add(uint64(against), uint64(record), member{kind: held})
	}
}

// AddDropped notes a record whose wording is its keeper's, or does not matter.
func (c *Counter) AddDropped(record, keeper int, weight int64) {
	c.members.Add(uint64(keeper), uint64(record), member{weight, dropped})
	c.addGone(record)
}

// AddWording is AddDropped for a record with another text than its keeper.
func (c *Counter) AddWording(record, keeper int, weight int64, text string) {
	c.wordings.Add(xxhash.Sum64String(text)+shingle.Mix(uint64(keeper)), uint64(record), wording{keeper, weight})
	c.addGone(record)
}

func (c *Counter) addGone(record int) {
	if c.listsAll {
		c.members.Add(uint64(record), uint64(record), member{kind: isGone})
	}
}

// joinWordings makes one member of the records that have the same keeper and text.
func (c *Counter) joinWordings() error {
	defer c.wordings.Close()
	records, err := c.wordings.Sorted()
	if err != nil {
		return err
	}
	for records.More() {
		first := records.Next()
		for records.At(first.Key) {
			first.Value.weight += records.Next().Value.weight
		}
		c.members.Add(uint64(first.Value.keeper), first.Sub, member{first.Value.weight, droppedOther})
	}
	return records.Err()
}

// Sum ends the adding, and returns how many groups there are. It asks for the weights
// of keepers in ascending order. A keeper for which isListed is false needs members.
func (c *Counter) Sum(positions int, own func(keeper int) (weight int64, isListed bool)) (groups int, _ error) {
	if err := c.joinWordings(); err != nil {
		return 0, err
	}
	defer c.members.Close()
	members, err := c.members.Sorted()
	if err != nil {
		return 0, err
	}
	var others []spill.Entry[member]
	var largest [Largest]int64 // the counts so far, the least first
	listed := 0
	for keeper := 0; keeper < positions && (c.listsAll || members.More()); keeper++ {
		if !c.listsAll {
			keeper = int(members.Peek().Key)
		}
		weight, isListed := own(keeper)
		g := Group{Keeper: keeper, Count: weight, Wordings: 1, firstOther: listed}
		others = others[:0]
		for members.At(uint64(keeper)) {
			m := members.Next()
			isListed = m.Value.kind != isGone
			g.Count += m.Value.weight
			switch m.Value.kind {
			case held:
				g.Held++
			case droppedOther:
				g.Wordings++
				others = addAmongCommonest(others, m)
			}
		}
		for _, other := range others {
			c.others.Set(listed, int(other.Sub))
			listed++
		}
		if !c.listsAll && g.Count <= largest[0] {
			continue
		}
		if !c.listsAll {
			largest[0] = g.Count
			slices.Sort(largest[:])
		}
		if isListed {
			c.groups.Add(uint64(math.MaxInt64-g.Count), uint64(keeper), g)
			groups++
		}
	}
	c.sorted, err = c.groups.Sorted()
	return groups, cmp.Or(members.Err(), err)
}

// addAmongCommonest keeps the mostOthers that weigh most. Of equal ones, the earlier comes first.
func addAmongCommonest(others []spill.Entry[member], m spill.Entry[member]) []spill.Entry[member] {
	at := len(others)
	for at > 0 && others[at-1].Value.weight < m.Value.weight {
		at--
	}
	others = slices.Insert(others, at, m)
	return others[:min(len(others), mostOthers)]
}

// Next returns the largest group that is left, and appends a record for each of its other wordings.
func (c *Counter) Next(others []int) (Group, []int, error) {
	if !c.sorted.More() {
		return Group{}, others, c.sorted.Err()
	}
	g := c.sorted.Next().Value
	if g.Wordings == 1 {
		return g, others, nil
	}
	for k := range g.Others() {
		others = append(others, c.others.Get(g.firstOther+k))
	}
	return g, others, c.others.Err()
}
