package xlsx

import "testing"

func TestEmphasis(t *testing.T) {
	plain := func(text string) string { return "<r><t>" + text + "</t></r>" }
	with := func(font, text string) string { return "<r><rPr>" + font + "</rPr><t>" + text + "</t></r>" }
	book := &Workbook{fontMarks: func() []marks { return []marks{0, 1 << 4} }}
	for _, test := range [][3]string{
		{"0", with("<u/>", "Mia") + plain(" is ") + with("<b/>", "not"), "underlined: Mia; bold: not"},
		{"0", plain("Mia likes ") + with("<u/>", "Mia"), "underlined: Mia (occurrence 2)"},
		{"0", plain("go ") + with("<u/>", "at") + plain(" ") + with(`<u/><sz val="9"/>`, "six"), "underlined: at six"},
		{"0", plain("H") + with(`<vertAlign val="subscript"/>`, "2") + plain("O"), "subscript: 2"},
		{"0", plain("I") + with("<u/><b/>", "   ") + plain("it"), "underlined: (blank)"},
		{"0", with("<b/>", "all") + plain(" ") + with("<b/>", "bold"), ""},
		{"0", plain("a") + with(`<b val="0"/><u val="none"/><color rgb="FF0000"/>`, "b"), ""},
		{"1", plain("Not") + with("", " so"), "bold: Not"},
		{"1", plain("all ") + with("<b/>", "bold"), ""},
	} {
		root, err := parse([]byte(`<c t="inlineStr" s="` + test[0] + `"><is>` + test[1] + "</is></c>"))
		if err != nil {
			t.Fatal(err)
		}
		cell, err := book.readCell(root.find("c"))
		if err != nil || cell.Emphasis != test[2] {
			t.Errorf("%s: got %q, %v; want %q", test[1], cell.Emphasis, err, test[2])
		}
	}
}
