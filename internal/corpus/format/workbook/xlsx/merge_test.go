package xlsx

import (
	"strings"
	"testing"
)

func merged(cells string) sample {
	return newSample().cell(4, `<c><v>44</v></c>`).add(ownPart, `<mergeCell ref="`+cells+`"/>`)
}

func (s sample) notes(comments string) sample {
	return s.link(ownPart, "n", "comments", "xl/notes.xml",
		"<comments><commentList>"+comments+"</commentList></comments>")
}

func note(cell, text string) string {
	return `<comment ref="` + cell + `"><text>` + text + `</text></comment>`
}

func validation(cells, formula string) string {
	return `<dataValidation sqref="` + cells + `"><formula1>` + formula + `</formula1></dataValidation>`
}

func (s sample) validations(rules string) sample {
	return s.add(ownPart, `<dataValidations count="1">`+rules+`</dataValidations>`)
}

func TestHeirsOfMergedRanges(t *testing.T) {
	const own, box = `<c><v>55</v></c>`, `<shape><ClientData ObjectType="Note"><Row>3</Row><Column>2</Column>`
	runTrials(t, Edit{},
		try("hidden value", merged("C4:C5").cell(5, own), own, "-44", "-mergeCell"),
		try("hidden value above the heir", merged("C4:C7").cell(5, own), own, `"C4"><v>44<`, `"C4:C5"`),
		try("hidden copy", merged("C4:C6").cell(5, `<c><f>B5*8+4</f><v>44</v></c>`), "B3*8+4", `"C3:C4"`),
		try("readers of the heir",
			merged("C4:C5").cell(6, calculated("C5+1")+calculated("C6+1")).below(calculated("S!C5")),
			"-C3+1", "<f>C4+1</f>", "<f>S!C3</f></c>"),
		try("note",
			merged("C4:C6").notes(note("C4", "all")).
				link(ownPart, "v", "vmlDrawing", "xl/v.vml", "<xml>"+box+"</ClientData></shape></xml>"),
			note("C3", "all"), "<Row>2</Row>"),
		try("hidden note", merged("C4:C6").notes(note("C4", "all")+note("C5", "own")), note("C3", "own"), "-all<"),
		try("validation", merged("C4:C6").validations(validation("C4", "COUNTIF(Other!A1:A3,C4)")),
			`count="1">`+validation("C3", "COUNTIF(Other!A1:A3,C3)")+"</"),
		try("hidden validation", merged("C4:C6").validations(validation("C4", "111")+validation("C5", "222")),
			validation("C3", "222"), "-111"),
		try("conditional format",
			merged("C4:C6").add(ownPart,
				`<conditionalFormatting sqref="C4"><formula>C4</formula></conditionalFormatting>`),
			`sqref="C3"><formula>C3<`),
	)
}

func TestBlankRowsOfARecordGoWithIt(t *testing.T) {
	s := newSample().notes(note("B7", "secret")).validations(validation("A6:A7", "secret")).
		add(ownPart, `<mergeCell ref="A6:A7"/><hyperlink ref="A6:A7" tooltip="secret"/>`)
	if rows := s.read(t).TakeValues(); rows[5].Comments != "secret" {
		t.Errorf("row 6 has the comments %q", rows[5].Comments)
	}
	if got := s.edited(t, Edit{Removed: []int{6}}); strings.Contains(got, "secret") {
		t.Errorf("something stays without its record:\n%s", got)
	}
	if got := s.edited(t, Edit{Removed: []int{5, 7}}); !strings.Contains(got, note("B6", "secret")) {
		t.Errorf("the note has lost its blank row:\n%s", got)
	}
}
