package xlsx

import "testing"

func withRanges() sample {
	s := newSample().link(otherPart, "t", "table", "xl/table.xml", `<table displayName="P" ref="A1:A6"/>`)
	return s.add(mainPart, `<definedNames><definedName name="Price">Other!$A$1:$A$6</definedName>`+
		`<definedName name="Alias">Price</definedName><definedName name="Total">SUM(Price)</definedName>`+
		`<definedName name="Grown">OFFSET(Other!$A$1,0,0,COUNTA(Other!$A:$A))</definedName>`+
		`<definedName name="Mine">P[[#This Row],[p]]</definedName></definedNames>`)
}

func TestThisRowOfAnotherSheetBecomesAValue(t *testing.T) {
	for _, formula := range []string{
		`Price*2`, `Alias`, `Grown`, `Mine`, `P[p]`, `P[[#This Row],[p]]`, `SUM(P[@p])`, `[1]!Far`,
		`UPPER(Other!A:A)`, `(Other!$A$2:$A$6+1)`, `SUM(Other!A:A*2)`, `SUM(LEN(Price))`, `SUM((Price+1))`,
		`VLOOKUP(Price,Other!A:B,2)`, `COUNTIFS(Price,1,Price,Price)`, `SUMIFS(Price,Price,1,Price,Price)`,
		`INDEX(Other!A:B,0,2)`, `INDEX(Other!A:B,,2)`, `Other!A1:INDEX(Price,6)`,
	} {
		s := withRanges().cell(5, calculated(formula))
		runTrials(t, Edit{}, try(formula, s, "<c><v>77</v></c>"))
		if got := s.read(t).FormulaAcrossRows(1); got != "C5" {
			t.Errorf("%s: the note names %q", formula, got)
		}
	}
}

func TestRangesThatAreTakenWholeStay(t *testing.T) {
	for _, formula := range []string{
		`Total*2`, `SUM( Price, Alias )`, `SUM(Grown)`, `MAX(P[p])`, `UPPER(INDEX(Price,MATCH(1,Other!B:B,0)))`,
		`COUNTIFS(Price,1,Price,2)`, `SUMIFS(Price,Price,1,Price,2)`, `SUMPRODUCT((Price=1)*Price)`,
		`LOOKUP(1,0/(Price=2),Price)`, `SUMIF(Price,{1,2},Price)`, `SUM(Other!A1:INDEX(Price,6))`, `Other!A1:C1`,
	} {
		runTrials(t, Edit{}, try(formula, withRanges().cell(5, calculated(formula)), calculated(formula)))
	}
	runTrials(t, Edit{},
		try("array", withRanges().cell(5, `<c><f t="array" ref="C5">SUM(LEN(Price))</f><v>77</v></c>`), "LEN(Price)"),
		try("row that does not move", withRanges().cell(1, calculated("Price*2")), calculated("Price*2")),
	)
}

func TestThisRowWithoutAResult(t *testing.T) {
	runTrials(t, Edit{},
		try("of another sheet", withRanges().cell(5, `<c><f>Price*2</f></c>`), refused, "'S'!C5", "save it"),
		try("of another table", withRanges().cell(5, `<c><f>SUM(P[@p])</f></c>`), refused),
		try("of its own sheet", withRanges().cell(5, `<c><f>B:B*2</f></c>`), "<f>B:B*2</f>"),
	)
}
