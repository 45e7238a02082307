package ledger

import (
	"testing"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/record"
)

func TestADecisionCoversSpellingsUntilTheyAreParted(t *testing.T) {
	reading := new(record.Source)
	n, l := NewNormalizer(reading), New(reading, 0)
	expect := func(a, b string, want decision.Judgement) {
		t.Helper()
		if got := l.OnPair(n.Text(record.Record{Text: a}), n.Text(record.Record{Text: b})).Judgement; got != want {
			t.Errorf("%q and %q are judged %q, want %q", a, b, got, want)
		}
	}
	l.Enter(n.Rule(decision.Decision{A: "polish", B: "wax", Judgement: decision.Same}))
	l.Enter(n.Rule(decision.Decision{A: "wax", B: "polish?", Judgement: decision.Different}))
	l.Enter(n.Rule(decision.Decision{A: "polish", B: "wax", Judgement: decision.Same, ByDifference: true}))
	expect("polish", "wax!", decision.Different)

	l.Enter(n.Rule(decision.Decision{A: "polish", B: "polish?", Judgement: decision.Different}))
	expect("polish", "wax", decision.Same)
	expect("polish?", "wax", decision.Different)
	expect("polish!", "wax", "")
}
