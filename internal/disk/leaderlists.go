package disk

import (
	"cmp"
	"iter"
	"slices"

	"github.com/neardup/neardup/internal/base/spill"
)

// leaderLists lists the leaders so far by what they may be sought for, on disk as far as need be.
type leaderLists struct {
	latest *spill.Array[int] // the node at the head of each list; 0 for none
	nodes  *spill.Array[leaderNode]
	count  int
	metIn  *spill.Array[int] // by position, the latest search that met it
	search int
}

type leaderNode struct{ position, next int }

func newLeaderLists(room spill.Room) *leaderLists {
	room = room.Share(1.0 / 3) // for each array
	return &leaderLists{
		latest: spill.NewArray[int](room),
		nodes:  spill.NewArray[leaderNode](room),
		metIn:  spill.NewArray[int](room),
	}
}

// list names one of the lists.
type list int

func ofWording(first int) list { return list(4 * first) }
func ofClass(class int) list   { return list(4*class + 1) }
func ofFamily(first int) list  { return list(4*first + 2) }
func ofVariant(first int) list { return list(4*first + 3) }

// fewInClass is how many leaders of a class are filed under it rather than their
// families. In a numbered family, every member leads a class of its own.
const fewInClass = 8

func (l *leaderLists) isFull(class int) bool {
	n := 0
	for range l.under(ofClass(class)) {
		n++
	}
	return n == fewInClass
}

// file lists a visit that has proved a leader.
func (l *leaderLists) file(v *visit) {
	if v.wording >= 0 {
		l.add(ofWording(v.wording), v.position)
	}
	if v.variant >= 0 {
		l.add(ofVariant(v.variant), v.position)
	}
	if v.class >= 0 && !l.isFull(v.class) {
		l.add(ofClass(v.class), v.position)
		return
	}
	for _, family := range v.families {
		l.add(ofFamily(family), v.position)
	}
}

// A leader is one that some visits may match without an edge.
type leader struct {
	position int
	inFamily bool // or else it only has the wording of one of them, or is its variant
}

// unlisted yields, each once, the leaders that the visits may match without an
// edge. The first record of a group is filed under none, and so is left out.
func (l *leaderLists) unlisted(visits []visit) iter.Seq[leader] {
	var families, wordings []list
	for _, v := range visits {
		if v.wording >= 0 {
			wordings = append(wordings, ofWording(v.wording))
		}
		if v.variant >= 0 {
			wordings = append(wordings, ofVariant(v.variant))
		}
		if v.class >= 0 {
			families = append(families, ofClass(v.class))
		}
		if v.class < 0 || l.isFull(v.class) {
			for _, family := range v.families {
				families = append(families, ofFamily(family))
			}
		}
	}
	slices.Sort(families)
	slices.Sort(wordings)
	families, wordings = slices.Compact(families), slices.Compact(wordings)
	return func(yield func(leader) bool) {
		l.search++
		for k, list := range slices.Concat(families, wordings) {
			for position := range l.under(list) {
				if l.isNew(position) && !yield(leader{position, k < len(families)}) {
					return
				}
			}
		}
	}
}

func (l *leaderLists) add(to list, position int) {
	l.count++
	l.nodes.Set(l.count, leaderNode{position, l.latest.Get(int(to))})
	l.latest.Set(int(to), l.count)
}

func (l *leaderLists) under(name list) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := l.latest.Get(int(name)); at != 0 && l.err() == nil; {
			node := l.nodes.Get(at)
			at = node.next
			if !yield(node.position) {
				return
			}
		}
	}
}

// isNew reports whether the current search meets a position for the first time.
func (l *leaderLists) isNew(position int) bool {
	if l.metIn.Get(position) == l.search {
		return false
	}
	l.metIn.Set(position, l.search)
	return true
}

func (l *leaderLists) clear() {
	l.latest.Clear()
	l.nodes.Clear()
	l.metIn.Clear()
	l.count = 0
}

func (l *leaderLists) err() error { return cmp.Or(l.latest.Err(), l.nodes.Err(), l.metIn.Err()) }
