// Package decision holds people's judgements, and finds the records that they
// are about.
package decision

import (
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// Decision is a person's judgement of two records. It holds the texts themselves,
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
	// Anywhere widens a decision ByDifference to the same edit at any place in a text.
	Anywhere bool
	// Kind, unless empty, makes it a decision on every match of that kind. A and B are not needed.
	Kind Kind
	// OnRecord makes it a decision on A alone. Different then says that A is new: it is
	// neither dropped nor held. B may be the match that the person saw.
	OnRecord bool
	// Inferred says that nobody saw this very pair, so that no likelihood is learned from it.
	Inferred bool
	// Batch, unless zero, is shared by the decisions that one action has made. It changes no result.
	Batch int32

	// ContentA and ContentB tell the two records from others with their texts.
	ContentA, ContentB content.Cells
	// WithContent says that the person saw the content, even if both are empty.
	// A decision without any is about the texts alone.
	WithContent bool
}

// IsWide reports whether the decision is about a difference or a kind, and not about some records.
func (d *Decision) IsWide() bool { return d.ByDifference || d.Kind != "" }

// TakenBack returns the decision that takes this one back.
func (d *Decision) TakenBack() Decision {
	back := *d
	back.Judgement, back.Keep = Open, ""
	return back
}

// SawContent reports whether the decision is about just this content.
func (d *Decision) SawContent() bool { return d.WithContent || d.ContentA != "" || d.ContentB != "" }

// Record returns one side of the decision.
func (d *Decision) Record(side Side) record.Record {
	if side == KeepA {
		return record.Record{Text: d.A, Content: d.ContentA}
	}
	return record.Record{Text: d.B, Content: d.ContentB}
}

// Sides returns the match that the person saw or kept, and then the other record.
func (d *Decision) Sides() (keeper, own record.Record) {
	if d.OnRecord || d.Keep == KeepB {
		return d.Record(KeepB), d.Record(KeepA)
	}
	return d.Record(KeepA), d.Record(KeepB)
}

// Pair returns both sides, in an order that does not depend on which is which.
func (d *Decision) Pair() [2]record.Record {
	a, b := d.Record(KeepA), d.Record(KeepB)
	if a.Text > b.Text || a.Text == b.Text && a.Content > b.Content {
		a, b = b, a
	}
	return [2]record.Record{a, b}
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

// Valid reports whether the judgement and the side are known ones, and suit what the decision is about.
func (d *Decision) Valid() bool {
	isKnown := (d.Judgement == Same || d.Judgement == Different || d.Judgement == Open) &&
		(d.Keep == "" || d.Keep == KeepA || d.Keep == KeepB)
	switch {
	case d.Anywhere && !d.ByDifference:
		return false
	case d.OnRecord:
		return isKnown && !d.IsWide() && d.Judgement != Same
	case d.Kind != "":
		return isKnown && !d.ByDifference && d.Kind.Allows(d.Judgement)
	}
	return isKnown
}
