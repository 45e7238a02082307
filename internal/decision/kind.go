package decision

import (
	"strings"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/normalize"
)

// A Kind names all the matches that have one reason. Decisions files hold these names.
type Kind string

// The kinds of conflict that similar texts can have.
const (
	Numbers   Kind = "numbers"
	Negations Kind = "negations"
	Order     Kind = "order"
)

// Variant is the kind of the matches that are variants, whether or not they conflict too.
const Variant Kind = "variant"

// conflictKinds has every kind of conflict between two texts.
var conflictKinds = []struct {
	kind   Kind
	aspect verdict.Aspects
	mark   normalize.Meaning
}{
	{kind: Numbers, aspect: verdict.Numbers},
	{kind: Negations, aspect: verdict.Negations},
	{kind: Order, aspect: verdict.Order},
	{kind: "mark", mark: normalize.OfMark},
	{kind: "capital", mark: normalize.OfCapital},
	{kind: "comma", mark: normalize.OfComma},
	{kind: "quotes", mark: normalize.OfQuotes},
	{kind: "blank", mark: normalize.OfBlank},
	{kind: "address", mark: normalize.OfAddress},
	{kind: "question", mark: normalize.OfQuestion},
	{kind: "line-break", mark: normalize.OfLineBreak},
	{kind: "stress", mark: judge.OtherStress},
	{kind: "character", mark: judge.OtherCharacters},
	{kind: "reference", mark: judge.OptionsReferToAny},
}

const (
	columnPrefix = "column:"
	rulePrefix   = "rule:"
)

// OfColumn is the kind of the matches whose content differs in a column.
func OfColumn(name string) Kind { return Kind(columnPrefix + name) }

// OfRule is the kind of the matches that a wording rule explains.
func OfRule(name string) Kind { return Kind(rulePrefix + name) }

// Column undoes OfColumn.
func (k Kind) Column() (name string, isColumn bool) {
	return strings.CutPrefix(string(k), columnPrefix)
}

// Rule undoes OfRule.
func (k Kind) Rule() (name string, isRule bool) { return strings.CutPrefix(string(k), rulePrefix) }

// Reason is that of a variant or a kind of conflict, as a report gives it. It is "" for any other kind.
func (k Kind) Reason() string {
	if k == Variant {
		return verdict.Describe(verdict.Variant).Meaning
	}
	for _, c := range conflictKinds {
		if c.kind == k {
			return c.aspect.Reason() + string(c.mark)
		}
	}
	return ""
}

// Allows reports whether the kind is a known one that may get a judgement. A variant
// or a conflict is never the same, since it does not say what else differs.
func (k Kind) Allows(j Judgement) bool {
	_, isColumn := k.Column()
	_, isRule := k.Rule()
	return isColumn || isRule || j != Same && k.Reason() != ""
}

// AppendConflicts appends the kinds of two texts that conflict in some aspects, or else for a reason.
func AppendConflicts(kinds []Kind, aspects verdict.Aspects, reason string) []Kind {
	for _, c := range conflictKinds {
		if c.aspect&aspects != 0 || aspects == 0 && c.mark != "" && string(c.mark) == reason {
			kinds = append(kinds, c.kind)
		}
	}
	return kinds
}
