package serve

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/search/lookup"
)

// A pool is an index, whose records have numbers, with the ids that clients know them by.
// Only id is safe beside a change; for the other methods, the caller holds Server.changing.
type pool struct {
	index       *engine.Index
	hasIDColumn bool
	textColumns []string
	loads       int // this one included

	// The ids of the records that were loaded, one after another.
	idBytes  []byte
	idBounds []int
	byID     func() *lookup.Table // made when first needed

	mu        sync.RWMutex // for addedIDs
	addedIDs  []string     // of the records that follow
	addedByID map[string]int
	isRemoved map[int]bool // of the records that were loaded

	added, removed atomic.Int64
}

func newPool(loaded job.Pool) *pool {
	p := &pool{
		index:       loaded.Index,
		hasIDColumn: loaded.HasIDColumn,
		textColumns: loaded.TextColumns,
		loads:       1,
		idBounds:    make([]int, loaded.Index.Len()+1),
		addedByID:   map[string]int{},
		isRemoved:   map[int]bool{},
	}
	for i := range p.loadedRecords() {
		p.idBytes = loaded.AppendID(p.idBytes, i)
		p.idBounds[i+1] = len(p.idBytes)
	}
	p.byID = sync.OnceValue(p.fileByID)
	return p
}

func (p *pool) loadedRecords() int { return len(p.idBounds) - 1 }

func (p *pool) loadedID(i int) []byte { return p.idBytes[p.idBounds[i]:p.idBounds[i+1]] }

func (p *pool) fileByID() *lookup.Table {
	records, keys := make([]uint32, p.loadedRecords()), make([]uint32, p.loadedRecords())
	for i := range records {
		records[i], keys[i] = uint32(i), uint32(xxhash.Sum64(p.loadedID(i)))
	}
	return new(lookup.NewTable(records, keys))
}

// id returns that of the record with a number.
func (p *pool) id(i int) string {
	if i < p.loadedRecords() {
		return string(p.loadedID(i))
	}
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.addedIDs[i-p.loadedRecords()]
}

// numbers returns those of the records that have an id. The files may give one to several.
func (p *pool) numbers(id string) (numbers []int) {
	if i, found := p.addedByID[id]; found {
		return []int{i}
	}
	for _, entry := range p.byID().Bucket(uint32(xxhash.Sum64String(id))) {
		i := int(entry.Record)
		if string(p.loadedID(i)) == id && !p.isRemoved[i] {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

func (p *pool) has(id string) bool { return len(p.numbers(id)) > 0 }

// add takes a record that has an id.
func (p *pool) add(r record) error {
	p.nameNext(*r.ID)
	i, err := p.index.Add(r.forEngine())
	if err == nil {
		p.noteAdded(*r.ID, i)
	}
	return err
}

func (p *pool) checkAndAdd(ctx context.Context, r record, a engine.Admission) (engine.Checked, error) {
	p.nameNext(*r.ID)
	checked, err := p.index.CheckAndAdd(ctx, r.forEngine(), a)
	if checked.Added {
		p.noteAdded(*r.ID, checked.ID)
	}
	return checked, err
}

// nameNext sets the id of the next record that is added, ahead of any match that could find that.
func (p *pool) nameNext(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.addedIDs = append(p.addedIDs[:p.added.Load()], id)
}

func (p *pool) noteAdded(id string, i int) {
	p.addedByID[id] = i
	p.added.Add(1)
}

// remove returns how many records had the id.
func (p *pool) remove(id string) int {
	numbers := p.numbers(id)
	for _, i := range numbers {
		p.index.Remove(i)
		if i < p.loadedRecords() {
			p.isRemoved[i] = true
		}
	}
	delete(p.addedByID, id)
	p.removed.Add(int64(len(numbers)))
	return len(numbers)
}
