package xlsx

import (
	"strings"
	"testing"
)

func (s sample) without(part string) sample {
	delete(s, part)
	return s
}

func TestDamageStopsEveryEdit(t *testing.T) {
	drawn := func() sample { return newSample().drawing("").add(ownPart, `<drawing r:id="d"/>`) }
	cutSheet := newSample()
	cutSheet[otherPart] = "<worksheet><sheetData><row>"
	for part, s := range map[string]sample{
		"[Content_Types].xml": newSample().without(contentTypesPart),
		"xl/theme.xml":        newSample().link(mainPart, "t", "theme", "xl/theme.xml", "<theme><half"),
		"xl/styles.xml":       newSample().link(mainPart, "s", "styles", "xl/styles.xml", " "),
		"xl/values.xml":       newSample().link(mainPart, "v", "rdRichValue", "xl/values.xml", ""),
		"xl/drawing.xml":      drawn().without("xl/drawing.xml"),
		linksPart(ownPart):    drawn().without(linksPart(ownPart)),
		otherPart:             cutSheet,
	} {
		for _, edit := range []Edit{{}, {Removed: []int{2}}, oneColumn} {
			if got := s.edited(t, edit); !strings.HasPrefix(got, "*") || !strings.Contains(got, part) {
				t.Errorf("want an error that names %s, got %s", part, got)
			}
		}
	}
}

func TestHarmlessFlawsPass(t *testing.T) {
	const written = "text 5"
	properties := func(xml string) sample { return newSample().link("", "p", "core-properties", "core.xml", xml) }
	runTrials(t, Edit{},
		try("printer settings", newSample().link(ownPart, "p", "printerSettings", "xl/printer.bin", ""), written),
		try("drawing that is not used", newSample().link(ownPart, "d", "drawing", "xl/drawing.xml", ""), written),
		try("no properties", properties(""), written),
		try("UTF-16", properties("\xff\xfe<\x00a\x00/\x00>\x00"), written),
		try("Latin-1", properties(`<?xml version="1.0" encoding="ISO-8859-1"?><a>`+"\xe9</a>"), written),
	)
}

func TestTooManyValidations(t *testing.T) {
	var removed []int
	for i := range mostValidations {
		removed = append(removed, 3+2*i)
	}
	s := newSample().validations(validation("B2:B1048576", "Other!A1:A3"))
	if got := s.edited(t, Edit{Removed: removed}); !strings.Contains(got, "65535 validations") {
		t.Errorf("got %.200s", got)
	}
}

var oneColumn = Edit{Columns: 1, Values: func(_ int, dst []string) []string { return append(dst, "new") }}

func TestAddedColumnsAreVisible(t *testing.T) {
	const shown, narrow = `<col min="3" max="3" width="12" customWidth="1"/>`, `<sheetFormatPr defaultColWidth="0"/>`
	for before, want := range map[string]string{
		`<cols><col min="2" max="9" hidden="1"/></cols>`: `<col min="2" max="2" hidden="1"/>` + shown +
			`<col min="4" max="9" hidden="1"/>`,
		`<cols><col min="3" max="3" width="0"/></cols>`: "<cols>" + shown + "</cols>",
		`<cols><col min="3" max="9" width="5"/></cols>`: `<cols><col min="3" max="9" width="5"/></cols>`,

		narrow: narrow + "<cols>" + shown + "</cols><sheetData>",
	} {
		s := newSample()
		s[ownPart] = strings.Replace(s[ownPart], "<sheetData>", before+"<sheetData>", 1)
		if got := s.edited(t, oneColumn); !strings.Contains(got, want) {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}
