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
)

// linkStore is the state of the walk, by position, on disk as far as need be.
type linkStore struct {
	flags   *spill.Array[uint8]
	place   *spill.Array[int] // of the link
	links   *spill.Array[link]
	count   int
	leaders *leaderLists
}

func newLinkStore(room spill.Room) *linkStore {
	return &linkStore{
		flags: spill.NewArray[uint8](room.Share(linkFlags)), place: spill.NewArray[int](room.Share(linkPlaces)),
		links: spill.NewArray[link](room.Share(linkValues)), leaders: newLeaderLists(room.Share(linkLeaderLists)),
	}
}

func (s *linkStore) clear() {
	s.flags.Clear()
	s.place.Clear()
	s.links.Clear()
	s.leaders.clear()
	s.count = 0
}

func (s *linkStore) err() error {
	return cmp.Or(s.flags.Err(), s.place.Err(), s.links.Err(), s.leaders.err())
}

func (s *linkStore) is(position int, flag uint8) bool { return s.flags.Get(position)&flag != 0 }

func (s *linkStore) leads(position int) bool { return !s.is(position, linked) }

// linkOf is for a position that is linked.
func (s *linkStore) linkOf(position int) link { return s.links.Get(s.place.Get(position)) }

func (s *linkStore) set(position int, l link) {
	flags := s.flags.Get(position) | linked
	if l.Drops {
		flags |= dropped
	}
	s.flags.Set(position, flags)
	s.place.Set(position, s.count)
	s.links.Set(s.count, l)
	s.count++
}
