package ledger

import (
	"testing"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/normalize"
)

func TestADecisionCoversSpellingsUntilTheyAreParted(t *testing.T) {
	n, l := NewNormalizer(normalize.Options{}), New(0)
	expect := func(a, b string, want decision.Judgement) {
		t.Helper()
		if got := l.OnPair(Text{a, n.Form(a)}, Text{b, n.Form(b)}).Judgement; got != want {
			t.Errorf("%q and %q are judged %q, want %q", a, b, got, want)
		}
	}
	l.Enter(n.Rule(decision.Decision{A: "polish", B: "wax", Judgement: decision.Same}))
	l.Enter(n.Rule(decision.Decision{A: "wax", B: "Polish", Judgement: decision.Different}))
	l.Enter(n.Rule(decision.Decision{A: "polish", B: "wax", Judgement: decision.Same, ByDifference: true}))
	expect("polish", "WAX!", decision.Different)

	l.Enter(n.Rule(decision.Decision{A: "polish", B: "Polish", Judgement: decision.Different}))
	expect("polish", "wax", decision.Same)
	expect("Polish", "wax", decision.Different)
	expect("POLISH", "wax", "")
}
