package wording

// Steps is a set of the differences that are evened out besides the phrases of the rules.
type Steps uint8

// The steps.
const (
	Script Steps = 1 << iota
	Markup
	Numbering
	Options
	Variants
	LaTeX // goes with Variants
)

var steps = []struct {
	step         Steps
	name, reason string
}{
	{Script, "script", "traditional against simplified script"},
	{Markup, "markup", "HTML tags or entities differ"},
	{Numbering, "numbering", "the question number or marks differ"},
	{Options, "options", "the options stand in another order"},
	{Variants, "variants", ""},
}

func stepNamed(name string) Steps {
	for _, s := range steps {
		if s.name == name {
			return s.step
		}
	}
	return 0
}

// Reasons says in plain English what the steps have evened out.
func (s Steps) Reasons() (reasons []string) {
	for _, known := range steps {
		if s&known.step != 0 {
			reasons = append(reasons, known.reason)
		}
	}
	return reasons
}
