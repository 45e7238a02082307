package xlsx

import (
	"fmt"
	"strings"
	"testing"
)

const refused = "xlsx.Refusal"

func TestFormulasOfRecords(t *testing.T) {
	const becomesValue = ""
	for formula, want := range map[string]string{
		`B5&"B5"&LOG10($B$5)`:       `B3&"B5"&LOG10($B$3)`,
		`S!A5&'s'!A5&Other!A5`:      `S!A3&'s'!A3&Other!A5`,
		`[1]S!A5&'It''s A5'!A5`:     `[1]S!A5&'It''s A5'!A5`,
		`SUM(S!B5:S!B6,5:5)+1E+5`:   `SUM(S!B3:B4,3:3)+1E+5`,
		`VLOOKUP(A5,Other!A:B,2)`:   `VLOOKUP(A3,Other!A:B,2)`,
		`B3+$B$1`:                   `B2+$B$1`,
		`HYPERLINK("#S!A6","next")`: `HYPERLINK("#S!A4","next")`,
		`HYPERLINK("#S!A4","gone")`: `HYPERLINK("#'S'!A1","gone")`,
		`B4+1`:                      becomesValue,
		`COUNTIF(A:A,A5)`:           becomesValue,
		`ROW()-1`:                   becomesValue,
		`OFFSET(B5,-1,0)`:           becomesValue,
		`SUM(B3:INDEX(B5:B6,1))`:    becomesValue,
		`INDIRECT("B3")`:            becomesValue,
		`Other!A1:A9`:               becomesValue,
		`SUM(S:Other!B5)`:           becomesValue,
	} {
		cell := `<c><f>` + want + `</f><v>77</v></c>`
		if want == becomesValue {
			cell = `<c><v>77</v></c>`
		}
		runTrials(t, Edit{}, try(formula, newSample().cell(5, calculated(formula)), cell))
	}
}

func TestFormulasOfOtherKinds(t *testing.T) {
	follower := `<c><f t="shared" si="0"/><v>1</v></c>`
	runTrials(t, Edit{},
		try("shared, with its master gone",
			newSample().cell(2, `<c><f t="shared" si="0" ref="C2:D5">B2*$B$6</f><v>1</v></c>`).
				cell(5, follower+follower),
			"<f>B3*$B$4</f>", "<f>C3*$B$4</f>", "-shared"),
		try("array that loses a row",
			newSample().cell(3, `<c cm="1"><f t="array" ref="C3:C5">Other!A1:A3</f><v>77</v></c>`), "<c><v>77</v>"),
		try("array that moves",
			newSample().cell(5, `<c><f t="array" ref="C5:C6">LEN(A5:A6)</f><v>77</v></c>`), `ref="C3:C4">LEN(A3:A4)`),
		try("without a result", newSample().cell(5, `<c><f>SUM(B2:B5)</f></c>`), "SUM(B2:B3)"),
		try("without a result or its cell", newSample().cell(5, `<c><f>B4</f></c>`), refused, "'S'!C5", "save it"),
		try("link that would change", newSample().cell(5, calculated(`HYPERLINK(ROW()&".png")`)), refused, "'S'!C5"),
		try("picture that is looked up",
			newSample().cell(5, `<c t="str"><f>INDEX(D:D,2)</f><v>=DISPIMG("ID_1",1)</v></c>`),
			`<f>_xlfn.DISPIMG("ID_1",1)</f>`),
		try("name whose cell is gone",
			newSample().name("Rate", "S!$B$4").cell(5, calculated("B5*rate")), "<c><v>77</v>", "-definedName"),
		try("print areas",
			newSample().name("_xlnm.Print_Area", "S!$A$4:$B$4,S!$A$5:$B$6"), ">S!$A$3:$B$4<"),
	)
	runTrials(t, Edit{FirstRow: 2}, try("title", newSample().cell(1, calculated("SUM(B2:B6)")), "SUM(B2:B4)</f></c>"))
}

func TestFormulasOnOtherSheets(t *testing.T) {
	runTrials(t, Edit{},
		try("same result", newSample().below(calculated("S!B5")), "<f>S!B3</f><v>77</v>"),
		try("stale, and so are those that read it",
			newSample().below(calculated("A2")).below(calculated("SUM(S!B2:B6)")).cell(5, calculated("Other!A1")),
			"<f>A2</f></c>", "<f>SUM(S!B2:B4)</f></c>", "<c><v>77</v></c>"),
		try("through a name", newSample().name("All", "S!$B:$B").below(calculated("SUM(All)")), "-77"),
		try("spilled",
			newSample().below(`<c><f t="array" ref="A1:A2">S!A2:A3</f><v>77</v></c>`).below(`<c><v>77</v></c>`), "-77"),
		try("sum of nothing", newSample().below(calculated("SUM(S!B4)")), "SUM(S!B1048576)</f></c>"),
		try("cell that is gone", newSample().below(calculated("S!A4")), refused, "'Other'!A1"),
	)
	runTrials(t, Edit{Extract: true}, try("extract", newSample().below(calculated("S!A4")), "<row><c/></row>"))
}

func TestRules(t *testing.T) {
	format := func(cells, formula string) sample {
		return newSample().add(ownPart,
			`<conditionalFormatting sqref="`+cells+`">`+
				`<cfRule><formula>`+formula+`</formula></cfRule></conditionalFormatting>`)
	}
	runTrials(t, Edit{},
		try("own row", format("A2:B6", "$B2=$B$6"), `"A2:B4"`, ">$B2=$B$4<"),
		try("first area gone", format("A2 B5:B6", "LEN(A2)"), `"B3:B4"`, ">LEN(B3)<"),
		try("row above", format("A3:A6", "A3=A2"), `"A2:A4"`, ">A2=A1<"),
		try("rows so far", format("A2:A6", "COUNTIF(A$2:A2,A2)"), ">COUNTIF(A$2:A2,A2)<"),
		try("one row", format("A3", "B6"), ">B4<"),
		try("paired with another sheet", format("A2:A6", "Other!A2"),
			`"A2:A2"><cfRule><formula>Other!A3<`, `"A3:A4"><cfRule><formula>Other!A5<`),
		try("all cells gone", format("A4", "$B$4"), "-conditionalFormatting", "-"+refused),
		try("needs a cell that is gone", format("A2:A6", "$B$4"), refused, "conditional format"),
		try("list on another sheet",
			newSample().add(otherPart, `<x14:dataValidation><x14:formula1><xm:f>S!$A$2:$A$6</xm:f></x14:formula1>`+
				`<xm:sqref>A5</xm:sqref></x14:dataValidation>`), ">S!$A$2:$A$4<", ">A5<"),
	)
}

func anchored(top, bottom int, content string) string {
	return fmt.Sprintf(`<twoCellAnchor><from><col>3</col><row>%d</row></from><to><row>%d</row></to>%s</twoCellAnchor>`,
		top-1, bottom-1, content)
}

func (s sample) drawing(shapes string) sample {
	return s.link(ownPart, "d", "drawing", "xl/drawing.xml", "<wsDr>"+shapes+"</wsDr>")
}

func TestThingsTiedToCells(t *testing.T) {
	table := func(cells string) sample {
		return newSample().add(ownPart, `<tableParts count="1"><tablePart r:id="t"/></tableParts>`).
			link(ownPart, "t", "table", "xl/table.xml", `<table displayName="T" ref="`+cells+`"/>`)
	}
	runTrials(t, Edit{},
		try("merged value", newSample().cell(4, `<c><v>77</v></c>`).add(ownPart, `<mergeCell ref="C4:C6"/>`),
			`<c r="C3"><v>77</v>`, `"C3:C4"`),
		try("page breaks",
			newSample().add(ownPart, `<rowBreaks count="2" manualBreakCount="2">`+
				`<brk id="3" man="1"/><brk id="4" man="1"/>`+
				`</rowBreaks>`), `count="1" manualBreakCount="1"><brk id="2" man="1"/></`),
		try("link", newSample().add(otherPart, `<hyperlink ref="A5" location="S!A5"/>`), `ref="A5" location="S!A3"`),
		try("table", table("A1:B6").cell(5, calculated("T[[#This Row],[n]]")+calculated("SUM(T[n])")),
			`ref="A1:B4"`, "T[[#This Row],[n]]", "-SUM"),
		try("table without its header", table("A4:B6"), "-<table", "-table.xml"),
		try("chart", newSample().drawing(anchored(4, 9, `<graphicData uri="chart"><chart r:id="c"/></graphicData>`)).
			link("xl/drawing.xml", "c", "chart", "xl/chart.xml",
				`<chart><ser><dLbl><idx val="2"/>gone</dLbl><dLbl><idx val="3"/>stays</dLbl>`+
					`<val><numRef><f>S!$B$2:$B$6</f><numCache/></numRef></val></ser>`+
					`<ser><val><numRef><f>S!$A$4:$B$4</f></numRef></val></ser></chart>`),
			"<row>2</row></from><to><row>7<", `<idx val="1"/>stays`,
			"<f>S!$B$2:$B$4</f></numRef></val></ser></chart>", "-gone"),
		try("text box that shows a cell",
			newSample().drawing(anchored(1, 1, `<sp textlink="$A$4"><t>text 4</t></sp>`)), "<sp>", "-text 4"),
		try("picture of cells",
			newSample().drawing(anchored(1, 1, `<cameraTool cellRange="$A$1:$B$6"/>`)), refused, "linked picture"),
	)
}

func TestPivotTables(t *testing.T) {
	pivot := func(source, item string) sample {
		return newSample().below(`<c t="str"><v>text 4</v></c>`).
			link(otherPart, "p", "pivotTable", "xl/pivot.xml", `<pivotTableDefinition><location ref="A1:B3"/>`+
				`<items count="2">`+item+`<item t="default"/></items><rowItems/></pivotTableDefinition>`).
			link("xl/pivot.xml", "c", "pivotCacheDefinition", "xl/cache.xml", `<pivotCacheDefinition r:id="r">`+
				`<worksheetSource sheet="S" ref="`+source+`"/>`+
				`<sharedItems><s v="text 4"/></sharedItems></pivotCacheDefinition>`).
			link("xl/cache.xml", "r", "pivotCacheRecords", "xl/records.xml", `<r><s v="text 4"/></r>`)
	}
	runTrials(t, Edit{},
		try("emptied", pivot("A1:B6", `<item x="0"/>`),
			`refreshOnLoad="1"`, `ref="A1:B4"`, "-text 4", "-records", `-x="0"`),
		try("only moved", pivot("A5:B6", `<item x="0"/>`), `ref="A3:B4"`, "records.xml", "-refreshOnLoad"),
		try("filtered", pivot("A1:B6", `<item h="1" x="0"/>`), refused, "is filtered"),
	)
	filtered := pivot("A1:B6", `<item h="1" x="0"/>`).
		add(mainPart, `<pivotCaches><pivotCache r:id="c"/></pivotCaches>`).
		link(mainPart, "c", "pivotCacheDefinition", "xl/cache.xml", "")
	paged := pivot("A1:B6", "").add("xl/pivot.xml", `<pageFields><pageField item="0"/></pageFields>`)
	paged["xl/pivot.xml"] = strings.Replace(paged["xl/pivot.xml"], `"A1:B3"`, `"A3:B5" rowPageCount="1"`, 1)
	runTrials(t, Edit{Extract: true},
		try("extract", filtered, "-pivot", "-text 4"),
		try("extract, with the chosen item above the table", paged, "-pivot", "-text 4"),
	)
}

func TestPictureInABlankRowGoesWithTheRecordAbove(t *testing.T) {
	s := newSample().drawing(anchored(8, 8, "<p><t>figure</t></p>"))
	if rows := s.read(t).TakeValues(); rows[5].Pictures != "figure" {
		t.Errorf("row 6 has the pictures %q", rows[5].Pictures)
	}
	if got := s.edited(t, Edit{Removed: []int{6}}); strings.Contains(got, "figure") {
		t.Errorf("it stays without its record:\n%s", got)
	}
	if got := s.edited(t, Edit{Removed: []int{7, 8}}); !strings.Contains(got, anchored(7, 7, "<p><t>figure</t></p>")) {
		t.Errorf("it has lost its blank row:\n%s", got)
	}
}
