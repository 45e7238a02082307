package pipeline

import (
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// Finding is a text that is dropped or held, and why.
type Finding struct {
	Record     int             // the index of the text
	Match      int             // the index of a text that stays
	Against    bool            // Match is an index into the pool
	Verdict    verdict.Verdict // of this very pair: nothing is dropped through a chain
	Dropped    bool            // or else held: kept, but in need of a person's look
	Decided    bool            // dropped by a decision, whatever the verdict
	Similarity float64
}

// NewFinding puts a link in the caller's numbers.
func NewFinding(own, leader record.Ref, l walk.Link) Finding {
	return Finding{
		Record:     own.Index(),
		Match:      leader.Index(),
		Against:    leader.InPool(),
		Verdict:    l.Verdict,
		Dropped:    l.Drops,
		Decided:    l.Decided,
		Similarity: l.Similarity,
	}
}

// Bystander is a text that no finding names, but that matches another.
type Bystander struct {
	Index    int
	Against  bool // Index is into the pool
	Position int
}

// NewBystander takes the record at a position.
func NewBystander(ref record.Ref, position int) Bystander {
	return Bystander{Index: ref.Index(), Against: ref.InPool(), Position: position}
}

// Pair is two texts that match, by index. A is the earlier.
type Pair struct {
	A, B       int
	Similarity float64
	Against    bool // A is an index into the pool
}

// NewPair takes the earlier record first.
func NewPair(a, b record.Ref, similarity float64) Pair {
	return Pair{A: a.Index(), B: b.Index(), Similarity: similarity, Against: a.InPool()}
}
