package corpus

import (
	"bytes"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
)

// checkIDs returns notes on the records whose id is missing or repeated.
func (c *Corpus) checkIDs(ctx context.Context) ([]string, error) {
	var (
		table   = idTable{c, memory.Make[atomic.Uint64](1 << bits.Len(uint(c.records*3/2)))}
		repeats = make([][]int, len(c.batches))
		missing = make([][]int, len(c.batches))
	)
	err := parallel.Each(ctx, c.threads, len(c.batches), func(_, k int) error {
		b := c.batches[k]
		for i := range b.texts {
			if id := b.id(i); len(id) == 0 {
				missing[k] = append(missing[k], b.first+i)
			} else if earlier, later := table.insert(id, b.first+i); earlier != later {
				repeats[k] = append(repeats[k], later)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	var notes []string
	if all := slices.Concat(missing...); len(all) > 0 {
		notes = append(notes, fmt.Sprintf("records without an id go by file and number: %d, the first at %s", len(all), c.Place(all[0])))
	}
	const shown = 3
	all := slices.Concat(repeats...)
	slices.Sort(all)
	for _, later := range all[:min(len(all), shown)] {
		id := c.AppendID(nil, later)
		first, _ := table.insert(id, later)
		notes = append(notes, fmt.Sprintf("the id %s is repeated: %s and %s", quote(string(id)), c.Place(first), c.Place(later)))
	}
	if len(all) > shown {
		notes = append(notes, fmt.Sprintf("%d records in all repeat an earlier id", len(all)))
	}
	return notes, nil
}

// An idTable is a concurrent hash set that holds the earliest record of each
// id. A slot has the top of the id's hash above the record's number plus one.
type idTable struct {
	corpus *Corpus
	slots  []atomic.Uint64
}

// insert returns the record and the one held for its id, in order. Both are
// the record itself if the id is new.
func (t idTable) insert(id []byte, record int) (earlier, later int) {
	const recordMask = 1<<40 - 1
	hash := xxhash.Sum64(id)
	entry := hash&^recordMask | uint64(record+1)
	for at := hash; ; {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		held, other := slot.Load(), record
		if held != 0 {
			other = int(held&recordMask) - 1
			if held^entry > recordMask || !t.hasID(other, id) {
				at++
				continue
			}
		}
		if other < record || slot.CompareAndSwap(held, entry) {
			return min(other, record), max(other, record)
		}
	}
}

func (t idTable) hasID(record int, id []byte) bool {
	b, i := t.corpus.locate(record)
	return bytes.Equal(b.id(i), id)
}
