package content

import (
	"iter"
)

// A CellHash is a hash of one cell: of its column, and of its value's normal form.
// A record can be dropped only for one that has all of its hashes.
type CellHash uint64

// NewCellHash takes the hash of a value.
func NewCellHash(column Column, value uint64) CellHash {
	hash := CellHash(column.Key*0x9E3779B97F4A7C15+value) &^ 1
	if column.InPool {
		hash |= 1
	}
	return hash
}

// Counts reports whether the hash's cell must agree with a keeper that is in the pool, or not.
func (t CellHash) Counts(keeperInPool bool) bool { return !keeperInPool || t&1 != 0 }

// MayCover reports whether a keeper with these hashes may have all of a record's
// content. Both lists are in ascending order.
func MayCover(keeper []CellHash, keeperInPool bool, record []CellHash) bool {
	for _, hash := range record {
		for len(keeper) > 0 && keeper[0] < hash {
			keeper = keeper[1:]
		}
		if hash.Counts(keeperInPool) && (len(keeper) == 0 || keeper[0] != hash) {
			return false
		}
	}
	return true
}

// An Index finds, among records with one text, those that may have all of another's
// content. It keeps the work linear where thousands of questions share a stem and
// differ in their pictures. The zero value is empty.
type Index struct{ pool, others list }

type list struct {
	entries []entry
	byHash  map[CellHash][]int32 // indexes into entries; nil while they are few
}

type entry struct {
	record     uint32
	cellHashes []CellHash
}

const fewEntries = 8

// Add lists a record after all earlier ones. The index keeps the hashes.
func (x *Index) Add(record uint32, inPool bool, cellHashes []CellHash) {
	l := &x.others
	if inPool {
		l = &x.pool
	}
	l.entries = append(l.entries, entry{record, cellHashes})
	first := len(l.entries) - 1
	switch {
	case len(l.entries) <= fewEntries:
		return
	case l.byHash == nil:
		l.byHash, first = map[CellHash][]int32{}, 0
	}
	for k := first; k < len(l.entries); k++ {
		for _, hash := range l.entries[k].cellHashes {
			l.byHash[hash] = append(l.byHash[hash], int32(k))
		}
	}
}

// Covering yields, in order, the records that have all of the hashes that count. x may be nil.
func (x *Index) Covering(cellHashes []CellHash) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if x != nil && x.pool.each(true, cellHashes, yield) {
			x.others.each(false, cellHashes, yield)
		}
	}
}

func (l *list) each(inPool bool, cellHashes []CellHash, yield func(uint32) bool) (finished bool) {
	// Only the entries under the rarest hash need a look.
	var rarest []int32
	count, narrowed := len(l.entries), false
	for _, hash := range cellHashes {
		if l.byHash != nil && hash.Counts(inPool) && len(l.byHash[hash]) < count {
			rarest = l.byHash[hash]
			count, narrowed = len(rarest), true
		}
	}
	for k := range count {
		if narrowed {
			k = int(rarest[k])
		}
		if MayCover(l.entries[k].cellHashes, inPool, cellHashes) && !yield(l.entries[k].record) {
			return false
		}
	}
	return true
}
