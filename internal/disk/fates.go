package disk

import (
	"cmp"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/walk"
)

// link is a walk.Link whose leader is a position.
type link struct {
	walk.Link
	leader int
}

// The flags of a position.
const (
	linked  uint8 = 1 << iota // so it is no leader
	dropped                   // by its link
	keeper                    // another is dropped for it
)

// fates is the state of the walk, by position, on disk as far as need be.
type fates struct {
	flags   *spill.Array[uint8]
	place   *spill.Array[int] // of the link
	links   *spill.Array[link]
	count   int
	leaders *leaders
}

func newFates(room spill.Room) *fates {
	return &fates{
		flags: spill.NewArray[uint8](room.Share(linkFlags)), place: spill.NewArray[int](room.Share(linkPlaces)),
		links: spill.NewArray[link](room.Share(linkValues)), leaders: newLeaders(room.Share(linkLeaderLists)),
	}
}

func (f *fates) clear() {
	f.flags.Clear()
	f.place.Clear()
	f.links.Clear()
	f.leaders.clear()
	f.count = 0
}

func (f *fates) err() error {
	return cmp.Or(f.flags.Err(), f.place.Err(), f.links.Err(), f.leaders.err())
}

func (f *fates) is(position int, flag uint8) bool { return f.flags.Get(position)&flag != 0 }

func (f *fates) leads(position int) bool { return !f.is(position, linked) }

// linkOf is for a position that is linked.
func (f *fates) linkOf(position int) link { return f.links.Get(f.place.Get(position)) }

func (f *fates) set(position int, l link) {
	flags := f.flags.Get(position) | linked
	if l.Drops {
		flags |= dropped
		f.flags.Set(l.leader, f.flags.Get(l.leader)|keeper)
	}
	f.flags.Set(position, flags)
	f.place.Set(position, f.count)
	f.links.Set(f.count, l)
	f.count++
}
