package engine

import (
	"github.com/neardup/neardup/internal/radix"
)

// arrangement numbers the texts as the stages want them, the ones that win
// first: the pool, and then the others by priority.
type arrangement struct {
	texts, against Texts
	pool           int
	order          []uint64 // indexes in the low half; nil for the order as given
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
	return a
}

// view returns the texts in this arrangement.
func (a *arrangement) view() Texts {
	if a.pool == 0 && a.order == nil {
		return a.texts
	}
	return a
}

func (a *arrangement) Len() int { return a.pool + a.texts.Len() }

func (a *arrangement) Text(record int) string {
	i, inPool := a.index(uint32(record))
	if inPool {
		return a.against.Text(i)
	}
	return a.texts.Text(i)
}

func (a *arrangement) Content(record int) Content {
	i, inPool := a.index(uint32(record))
	if inPool {
		return contentOf(a.against, i)
	}
	return contentOf(a.texts, i)
}

// index returns the caller's index for a record.
func (a *arrangement) index(record uint32) (i int, inPool bool) {
	switch i = int(record); {
	case i < a.pool:
		return i, true
	case a.order != nil:
		return int(uint32(a.order[i-a.pool])), false
	}
	return i - a.pool, false
}
