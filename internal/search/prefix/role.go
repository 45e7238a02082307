package prefix

import "github.com/neardup/neardup/internal/text/shingle"

// A Role says whether a token of a prefix seeks partners in its bucket, or is
// passive and only waits to be found.
//
// The first token that a matching pair shares comes so early in the smaller set
// that enough remains of it to match a set of its own size. Later tokens are
// passive, so a template that only just enters the prefixes costs nothing.
type Role uint8

// The roles, the active before the passive.
const (
	Early Role = iota
	Late
	InPool
)

// IsPassive takes whether some record's Roles activate the token.
func (r Role) IsPassive(activated bool) bool { return r == InPool || r == Late && !activated }

// Roles are those of the tokens of one record.
type Roles struct {
	early  int // how many tokens are
	inPool bool
}

// RolesOf takes the size of the record's set.
func RolesOf(size int, inPool bool, t shingle.Threshold) Roles {
	return Roles{CountEarly(size, t), inPool}
}

// CountEarly is how many tokens of a set leave enough of it to match one of its own size.
func CountEarly(size int, t shingle.Threshold) int { return size - t.LeastOverlap(size, size) + 1 }

// At returns the role of the token at a place in the prefix.
func (r Roles) At(place int) Role {
	switch {
	case r.inPool:
		return InPool
	case place < r.early:
		return Early
	}
	return Late
}

// Activates reports whether the token at a place is active in all records where it is late.
// The pool is passive throughout, so the others must be active wherever it would have been.
func (r Roles) Activates(place int) bool { return r.inPool && place < r.early }
