package staged

import (
	"cmp"
	"iter"

	"github.com/neardup/neardup/internal/spill"
)

// leaders is lists of positions under numbers, on disk as far as need be.
type leaders struct {
	latest *spill.Array[int] // the node at the head of each list; 0 for none
	nodes  *spill.Array[leaderNode]
	count  int
	metIn  *spill.Array[int] // by position, the latest search that met it
	search int
}

type leaderNode struct{ position, next int }

func newLeaders(room spill.Room) *leaders {
	room = room.Share(3)
	return &leaders{latest: spill.NewArray[int](room), nodes: spill.NewArray[leaderNode](room), metIn: spill.NewArray[int](room)}
}

func (l *leaders) add(list, position int) {
	l.count++
	l.nodes.Set(l.count, leaderNode{position, l.latest.Get(list)})
	l.latest.Set(list, l.count)
}

func (l *leaders) under(list int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := l.latest.Get(list); at != 0 && l.err() == nil; {
			node := l.nodes.Get(at)
			if at = node.next; !yield(node.position) {
				return
			}
		}
	}
}

// isNew reports whether the current search meets a position for the first time.
func (l *leaders) isNew(position int) bool {
	if l.metIn.Get(position) == l.search {
		return false
	}
	l.metIn.Set(position, l.search)
	return true
}

func (l *leaders) clear() {
	l.latest.Clear()
	l.nodes.Clear()
	l.metIn.Clear()
	l.count = 0
}

func (l *leaders) err() error { return cmp.Or(l.latest.Err(), l.nodes.Err(), l.metIn.Err()) }
