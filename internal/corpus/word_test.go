package corpus

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"
)

const wordNumbering = `<numbering><abstractNum abstractNumId="0">
<lvl ilvl="0"><start val="1"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
<lvl ilvl="1"><start val="1"/><numFmt val="upperLetter"/><lvlText val="%2."/></lvl></abstractNum>
<abstractNum abstractNumId="1">
<lvl ilvl="0"><start val="11"/><numFmt val="chineseCounting"/><lvlText val="%1、"/></lvl></abstractNum>
<num numId="1"><abstractNumId val="0"/></num><num numId="3"><abstractNumId val="1"/></num>
<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></numbering>`

// wordFile leaves out the prefixes of elements, which the reader does not look at.
func wordFile(t *testing.T, body string) string {
	t.Helper()
	var links string
	for _, name := range []string{"numbering", "styles", "footnotes", "one", "copy", "other"} {
		links += fmt.Sprintf(`<Relationship Id="%s" Type="x/%[1]s" Target="%[1]s.xml"/>`, name)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, data := range (files{
		"document.xml":            `<document xmlns:r="x/relationships"><body>` + body + `</body></document>`,
		"_rels/document.xml.rels": `<Relationships>` + links + `</Relationships>`,
		"numbering.xml":           wordNumbering,
		"footnotes.xml": `<footnotes><footnote id="2"><p>` + wordRun("", "注") + `</p></footnote>` +
			`<footnote id="3"><p><footnoteReference id="2"/></p></footnote></footnotes>`,
		"styles.xml": `<styles><style styleId="Stem"><pPr><numPr><numId val="1"/></numPr></pPr></style>` +
			`<style styleId="Dot"><rPr><em val="dot"/></rPr></style>` +
			`<style styleId="Mine"><basedOn val="Dot"/></style></styles>`,
		"one.xml": "a picture", "copy.xml": "a picture", "other.xml": "another",
	}) {
		w, err := archive.Create("word/" + name)
		check(t, err)
		_, err = w.Write([]byte(data))
		check(t, err)
	}
	check(t, archive.Close())
	return out.String()
}

func wordRun(settings, text string) string {
	return "<r><rPr>" + settings + "</rPr><t>" + text + "</t></r>"
}

func wordLine(text string) string { return "<p>" + wordRun("", text) + "</p>" }

func wordItem(list, level int, text string) string {
	const form = `<p><pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr>%s</p>`
	return fmt.Sprintf(form, level, list, wordRun("", text))
}

func wordField(code, result string) string {
	return `<r><fldChar fldCharType="begin"/><instrText>` + code + `</instrText><fldChar fldCharType="separate"/></r>` +
		wordRun("", result) + `<r><fldChar fldCharType="end"/></r>`
}

// wordText reads the body in memory and as tasks do, which must agree.
func wordText(t *testing.T, body string) string {
	t.Helper()
	c, err := readAs("text", wordFile(t, body), Options{})
	check(t, err)
	return strings.TrimSuffix(written(t, c, "out.txt", without()), "\n")
}

func TestWordParagraphs(t *testing.T) {
	a, b, under := wordRun("", "a"), wordRun("", "b"), `<u val="single"/>`
	for _, test := range [][2]string{
		{a + "<r><tab/><t>b</t><br/><t>c</t></r>", "a\tb\nc"},
		{`<pPr><tabs><tab/></tabs></pPr><del><r><delText>x</delText><br/></r></del><ins>` + a + `</ins>`, "a"},
		{wordField(" HYPERLINK x ", "a") + wordField(` eq \f(1,2) `, ""), `a{eq \f(1,2)}`},
		{a + wordRun(`<vertAlign val="superscript"/>`, "2") + wordRun(`<vertAlign val="subscript"/>`, "n"),
			"a^{2}_{n}"},
		{wordRun(under, "A. x") + wordRun(under, "y") + a + wordRun(under, "  "), "A. <line>xy</line>a____"},
		{wordRun(`<rStyle val="Mine"/>`, "字") + wordRun(`<rStyle val="Mine"/><em val="none"/>`, "词"), "<dot>字</dot>词"},
		{`<r><sym font="Wingdings" char="F0FC"/></r>` + wordRun(`<rFonts ascii="Symbol"/>`, "aW"),
			"[symbol Wingdings FC]αΩ"},
		{"<oMath><f><num>" + a + "</num><den><sSup><e>" + b + "</e><sup>" + a + "</sup></sSup></den></f></oMath>",
			`$\frac{a}{b^{a}}$`},
		{`<oMath><nary><naryPr><chr val="∑"/></naryPr><sub>` + a + "</sub><sup/><e>" + b + "</e></nary></oMath>",
			`$\nary[chr=∑]{a}{}{b}$`},
		{a + `<r><footnoteReference id="2"/></r>`, "a[note 注]"},
		{"<AlternateContent><Choice>" + a + "</Choice><Fallback>" + a + "</Fallback></AlternateContent>", "a"},
		{`<pPr><pStyle val="Stem"/></pPr>` + a, "1. a"},
	} {
		equal(t, test[0], []string{wordText(t, "<p>"+test[0]+"</p>")}, test[1:])
	}
}

func TestWordListsAndTables(t *testing.T) {
	gone := `<p><pPr><pStyle val="Stem"/><rPr><del/></rPr></pPr></p>`
	body := wordItem(3, 0, "h") + wordItem(1, 0, "q") + wordItem(1, 1, "x") + wordItem(1, 1, "y") + gone +
		wordItem(1, 0, "r") + wordItem(1, 1, "x") + wordItem(2, 0, "s") + wordItem(0, 0, "t") +
		"<tbl><tr><tc>" + wordLine("a") + "</tc><tc><p/></tc><tc>" + wordLine("b") + "</tc></tr>" +
		"<tr><trPr><del/></trPr><tc>" + wordLine("gone") + "</tc></tr>" +
		"<tr><tc>" + wordLine("c") + "</tc><tc>" + wordLine("d") + wordLine("e") + "</tc></tr></tbl>"
	equal(t, "lines", strings.Split(wordText(t, body), "\n"),
		[]string{"十一、 h", "1. q", "A. x", "B. y", "2. r", "A. x", "1. s", "t", "a\t\tb", "c", "d", "e"})
}

func TestWordPictures(t *testing.T) {
	image := func(id, crop string) string {
		return `<p><r><drawing><docPr name="` + id + `"/><graphicData><pic><blip r:embed="` + id + `"/>` + crop +
			`</pic></graphicData></drawing></r></p>`
	}
	lines := strings.Split(wordText(t, image("copy", "")+image("one", "")+image("other", "")+
		image("one", `<srcRect l="50"/>`)+image("lost", "")+image("lost", "")+
		`<p><r><pict><oval/></pict></r></p><p><r><pict><rect/></pict></r></p>`+
		`<p><r><pict><rect><txbxContent>`+wordLine("box")+`</txbxContent></rect></pict></r></p>`), "\n")
	equal(t, "the same bytes", lines[:1], lines[1:2])
	seen := map[string]bool{}
	for _, line := range lines[1:] {
		if seen[line] || !strings.HasPrefix(line, "[picture ") {
			t.Fatalf("the pictures are not told apart: %q", lines)
		}
		seen[line] = true
	}
}

func TestWordBank(t *testing.T) {
	const questions = 4000 // enough for a task to put the text into a scratch file
	var body strings.Builder
	for i := range questions {
		body.WriteString(wordItem(1, 0, fmt.Sprint(strings.Repeat("题", 50), i)) +
			wordItem(1, 1, "对") + wordItem(1, 1, "错"))
	}
	create(t, files{"in/Bank.DOCX": wordFile(t, body.String()), "in/~$Bank.docx": "a lock"})
	c, err := readPaths(Options{Encoding: "gb18030"}, "in")
	check(t, err)
	equal(t, "records", []int{c.Len()}, []int{questions})
	hasNote(t, c, "reading a Word document as plain text")
	equal(t, "copy", []string{written(t, c, "out.txt", func(i int) bool { return i == 1 })},
		[]string{"2. " + strings.Repeat("题", 50) + "1\nA. 对\nB. 错\n"})

	in, err := Find([]string{"in"}, Options{})
	check(t, err)
	targets, err := in.Targets("out/")
	check(t, err)
	equal(t, "names", []string{targets[0].Path, textName("a.docx.gz")},
		[]string{filepath.Join("out", "Bank.txt"), "a.txt.gz"})
	check(t, in.checkCopy("clean.txt"))
	failsWith(t, in.checkCopy("clean.docx"), "end its name in .txt")
}

func TestWordRefusals(t *testing.T) {
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 30})
	check(t, err)
	check(t, archive.Close())
	whole := wordFile(t, wordLine("a"))
	for _, test := range []struct{ name, data, want string }{
		{"cut.docx", whole[:len(whole)/2], "copy or save it again"},
		{"empty.docx", "", "copy or save it again"},
		{"open.docx", wordFile(t, "<p>"), "copy or save it again"},
		{"deep.docx", wordFile(t, strings.Repeat("<sdt>", 2000)), "nested too deeply"},
		{"field.docx", wordFile(t, `<p><r><fldChar fldCharType="begin"/></r></p>`+wordLine("a")), "a field has no end"},
		{"note.docx", wordFile(t, `<p><footnoteReference id="3"/></p>`), "nested too deeply"},
		{"locked.docx", "\xd0\xcf\x11\xe0\xa1\xb1", "has a password"},
		{"html.docx", wordFile(t, "<altChunk/>"), "open it in Word"},
		{"huge.docx", huge.String(), "more than the limit"},
		{"old.doc", "x", "save it as .docx or plain text"},
		{"old.xls", "x", "save it as .xlsx or .csv"},
	} {
		create(t, files{test.name: test.data})
		_, err := readPaths(Options{}, test.name)
		failsWith(t, err, test.name, test.want)
	}
}
