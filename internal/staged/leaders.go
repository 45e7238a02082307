package staged

import (
	"cmp"
	"iter"
	"slices"

	"github.com/neardup/neardup/internal/spill"
)

// leaders lists the leaders so far by what they may be sought for, on disk as far as need be.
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

// list names one of the lists.
type list int

func ofWording(first int) list { return list(3 * first) }
func ofClass(class int) list   { return list(3*class + 1) }
func ofFamily(first int) list  { return list(3*first + 2) }

// fewInClass is how many leaders of a class are filed under it rather than their
// families. In a numbered family, every member leads a class of its own.
const fewInClass = 8

func (l *leaders) isFull(class int) bool {
	n := 0
	for range l.under(ofClass(class)) {
		n++
	}
	return n == fewInClass
}

// file lists a visit that has proved a leader.
func (l *leaders) file(v *visit) {
	if v.wording >= 0 {
		l.add(ofWording(v.wording), v.position)
	}
	if v.class >= 0 && !l.isFull(v.class) {
		l.add(ofClass(v.class), v.position)
		return
	}
	for _, family := range v.families {
		l.add(ofFamily(family), v.position)
	}
}

// inFamilies yields, each once, the leaders that the visits may match without an edge.
func (l *leaders) inFamilies(visits []visit) iter.Seq[int] {
	var lists []list
	for _, v := range visits {
		if v.class >= 0 {
			if lists = append(lists, ofClass(v.class)); !l.isFull(v.class) {
				continue
			}
		}
		for _, family := range v.families {
			lists = append(lists, ofFamily(family))
		}
	}
	slices.Sort(lists)
	return func(yield func(int) bool) {
		l.search++
		for _, list := range slices.Compact(lists) {
			for position := range l.under(list) {
				if l.isNew(position) && !yield(position) {
					return
				}
			}
		}
	}
}

func (l *leaders) add(to list, position int) {
	l.count++
	l.nodes.Set(l.count, leaderNode{position, l.latest.Get(int(to))})
	l.latest.Set(int(to), l.count)
}

func (l *leaders) under(name list) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := l.latest.Get(int(name)); at != 0 && l.err() == nil; {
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
