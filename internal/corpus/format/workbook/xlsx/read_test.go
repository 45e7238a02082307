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

func TestAddressesOfFormulas(t *testing.T) {
	image := calculated(`_xlfn.IMAGE("https://example.com/a.png")`)
	rows := newSample().
		cell(2, `<c><f t="shared" si="0">HYPERLINK("q/"&amp;B2,"see")</f><v>1</v></c>`+image).
		cell(3, `<c><f t="shared" si="0"/><v>1</v></c>`+image).read(t).TakeValues()
	if first, second := rows[1].Cell(2).Link, rows[2].Cell(2).Link; first != "q/2" || second != "q/3" {
		t.Errorf("the links are %q and %q", first, second)
	}
	if got := rows[2].Cell(3).Value; got != pictureValue(digest([]byte("https://example.com/a.png"))) {
		t.Errorf("the picture is %q", got)
	}
}

func FuzzTokens(f *testing.F) {
	f.Add(`SUM('a''b':c!$A$1:B2,T[['#x]],"a""",#REF!,[1]S!1:2)&HYPERLINK(`)
	f.Fuzz(func(t *testing.T, text string) {
		tokens := tokenize(text)
		spellOut(firstArgument(tokens, "HYPERLINK"), Row{})
		if join(tokens) != text {
			t.Fatalf("%q became %q", text, join(tokens))
		}
	})
}
