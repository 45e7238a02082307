package record

// Ref names a record as the caller knows it: by its index among the inputs, or
// with all bits flipped, in the pool.
type Ref int

// RefTo returns the Ref of the record at an index.
func RefTo(i int, inPool bool) Ref {
	if inPool {
		return ^Ref(i)
	}
	return Ref(i)
}

// RefAt returns the Ref of a position, where the inputs follow a pool of this size.
func RefAt(position, pool int) Ref {
	if position < pool {
		return RefTo(position, true)
	}
	return Ref(position - pool)
}

// InPool tells which of the two the Index is into.
func (r Ref) InPool() bool { return r < 0 }

// Index is the record's index among the inputs, or in the pool.
func (r Ref) Index() int { return int(max(r, ^r)) }

// Position undoes RefAt.
func (r Ref) Position(pool int) int {
	if r.InPool() {
		return r.Index()
	}
	return pool + r.Index()
}
