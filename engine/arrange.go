package engine

import (
	"sync"

	"github.com/neardup/neardup/internal/base/radix"
	"github.com/neardup/neardup/internal/text/record"
)

// arrangement numbers the texts as the stages want them, the ones that win
// first: the pool, and then the others by priority.
type arrangement struct {
	texts, against Texts
	pool           int
	sifted         []int           // the indexes of the pool's texts; nil if all are there
	leftOut        int             // of the pool, by the sieve
	order          []uint64        // indexes in the low half; nil for the order as given
	places         func() []uint32 // in order, by index
}

func arrange(texts, against Texts, priority func(int) float64) *arrangement {
	a := &arrangement{texts: texts, against: against}
	if against != nil {
		a.pool = against.Len()
	}
	if priority == nil {
		return a
	}
	keys, spare := make([]uint64, texts.Len()), make([]uint64, texts.Len())
	a.order = make([]uint64, len(keys))
	for i := range keys {
		keys[i] = radix.Descending(priority(i))
		a.order[i] = keys[i]<<32 | uint64(i)
	}
	a.order, spare = radix.Sort(a.order, spare, 32, 64)
	for at, entry := range a.order {
		a.order[at] = keys[uint32(entry)]>>32<<32 | uint64(uint32(entry))
	}
	a.order, _ = radix.Sort(a.order, spare, 32, 64)
	a.places = sync.OnceValue(a.findPlaces)
	return a
}

func (a *arrangement) findPlaces() []uint32 {
	places := make([]uint32, len(a.order))
	for at, entry := range a.order {
		places[uint32(entry)] = uint32(at)
	}
	return places
}

// keepOfPool leaves out all of the pool but these.
func (a *arrangement) keepOfPool(indexes []int) {
	a.sifted, a.pool, a.leftOut = indexes, len(indexes), a.pool-len(indexes)
}

// position is where a record would stand with the whole pool ahead of it.
func (a *arrangement) position(ref record.Ref) int {
	if a.order != nil && !ref.InPool() {
		return a.pool + a.leftOut + int(a.places()[ref])
	}
	return ref.Position(a.pool + a.leftOut)
}

// view returns the texts in this arrangement.
func (a *arrangement) view() Texts {
	if a.pool == 0 && a.order == nil {
		return a.texts
	}
	return a
}

func (a *arrangement) Len() int { return a.pool + a.texts.Len() }

func (a *arrangement) Text(position int) string {
	ref := a.ref(uint32(position))
	return a.side(ref).Text(ref.Index())
}

func (a *arrangement) Content(position int) Content {
	ref := a.ref(uint32(position))
	return contentOf(a.side(ref), ref.Index())
}

// ref returns the caller's name for the record at a position.
func (a *arrangement) ref(position uint32) record.Ref {
	ref := record.RefAt(int(position), a.pool)
	switch {
	case a.order != nil && !ref.InPool():
		return record.Ref(uint32(a.order[ref]))
	case a.sifted != nil && ref.InPool():
		return record.RefTo(a.sifted[position], true)
	}
	return ref
}

func (a *arrangement) side(ref record.Ref) Texts {
	if ref.InPool() {
		return a.against
	}
	return a.texts
}

func (a *arrangement) record(ref record.Ref) record.Record {
	texts := a.side(ref)
	return record.Record{Text: texts.Text(ref.Index()), Content: contentOf(texts, ref.Index()), InPool: ref.InPool()}
}
