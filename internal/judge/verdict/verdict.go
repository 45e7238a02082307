// Package verdict names the kinds of match, and tells a conflict: a match whose
// texts, however alike, probably ask different things.
package verdict

import (
	"fmt"
	"slices"
)

// Verdict is the kind of a match. A greater one is a closer match.
type Verdict uint8

// The verdicts. Each has a row in the table below, and a rule in package judge.
const (
	None Verdict = iota
	Conflict
	Variant
	Similar
	Reworded
	Same
)

// Messages, help texts, summaries and stored files all go by this table.
var table = [...]Description{
	Same:     {Name: "same", Droppable: true, Meaning: "equal but for spelling"},
	Reworded: {Name: "reworded", Droppable: true, Meaning: "equal after the wording rules"},
	Similar:  {Name: "similar", Droppable: true, Meaning: "reaches the threshold"},
	Variant:  {Name: "variant", Meaning: "below the threshold, but equal in sound or in content words"},
	Conflict: {Name: "conflict", Meaning: "a number, negation, order, mark or answer differs"},
	None:     {Name: "none", Meaning: "no match"},
}

// Description is a row of the table.
type Description struct {
	Name      string
	Droppable bool // a run may be told to drop it without a decision
	Meaning   string
}

// Describe returns the verdict's row of the table.
func Describe(v Verdict) Description {
	if int(v) >= len(table) {
		return Description{Name: "invalid"}
	}
	return table[v]
}

// Matches lists the verdicts but None, the closest first.
func Matches() (verdicts []Verdict) {
	for v := Verdict(len(table) - 1); v > None; v-- {
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// Droppable lists the verdicts that a run may be told to drop, the closest first.
func Droppable() []Verdict {
	return slices.DeleteFunc(Matches(), func(v Verdict) bool { return !table[v].Droppable })
}

// Named returns the verdict of a name.
func Named(name string) (v Verdict, known bool) {
	for v := range table {
		if table[v].Name == name {
			return Verdict(v), true
		}
	}
	return None, false
}

func (v Verdict) String() string { return Describe(v).Name }

// MarshalText gives the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name.
func (v *Verdict) UnmarshalText(name []byte) error {
	named, known := Named(string(name))
	if !known {
		return fmt.Errorf("there is no verdict %q", name)
	}
	*v = named
	return nil
}
