// Package decision holds people's judgements, and finds the records that they
// are about.
package decision

// Decision is a person's judgement of two texts. It holds the texts themselves,
// so it applies wherever they, or any copies of them, turn up. Of several
// decisions on the same thing, the last one counts.
type Decision struct {
	A, B      string
	Judgement Judgement
	// Keep says which of two duplicates stays. By default the earlier one does.
	Keep Side
	// ByDifference widens the decision to every match that differs exactly as A
	// and B do. A decision on a pair outranks it, and Keep does not apply.
	ByDifference bool
}

// Judgement is what a person said of a pair.
type Judgement string

// The judgements.
const (
	Same      Judgement = "same"      // one of the two is dropped
	Different Judgement = "different" // neither is dropped or held because of the other
	Open      Judgement = "open"      // takes an earlier judgement back
)

// Side is one of a Decision's two texts, or neither if empty.
type Side string

// The sides.
const (
	KeepA Side = "a"
	KeepB Side = "b"
)

// Valid reports whether the judgement and the side are known ones.
func (d *Decision) Valid() bool {
	return (d.Judgement == Same || d.Judgement == Different || d.Judgement == Open) && (d.Keep == "" || d.Keep == KeepA || d.Keep == KeepB)
}
