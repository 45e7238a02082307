package corpus

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/source"
)

func workbookOf(t *testing.T, sheets ...[][]any) string {
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, err := book.NewSheet(name)
		check(t, err)
		for r, row := range rows {
			check(t, book.SetSheetRow(name, fmt.Sprint("B", 2*r+1), &row))
		}
	}
	data, err := book.WriteToBuffer()
	check(t, err)
	return data.String()
}

func TestSheetChoiceAndValues(t *testing.T) {
	data := workbookOf(t, nil, [][]any{{"A cover"}}, [][]any{{"id", "text"}, {"007", "a\r\nb_x0041_"}, {int64(1234567890123456789), 1.5}})
	c, err := readAs("xlsx", data, Options{})
	check(t, err)
	hasNote(t, c, `the sheet "Sheet3"`)

	c, err = readAs("xlsx", data, Options{Sheet: "sheet3", ID: "id"})
	check(t, err)
	equal(t, "ids", ids(c), []string{"007", "1234567890123456789"})
	equal(t, "text and place", []string{c.Text(1), c.Place(1)}, []string{"1.5", "standard input, row 5"})

	c, err = readAs("xlsx", data, Options{Sheet: "2"})
	check(t, err)
	equal(t, "texts", texts(c), []string{"A cover"})
	_, err = readAs("xlsx", workbookOf(t, [][]any{{"题目"}, {"kind", "ask"}, {"single", "a"}}), Options{})
	failsWith(t, err, "--text", `"ask"`)
	_, err = readAs("xlsx", data, Options{Sheet: "nope"})
	failsWith(t, err, `"Sheet1", "Sheet2", "Sheet3"`)
}

func TestLongSheetRoundTrip(t *testing.T) {
	rows, want := [][]any{{"n", "text"}}, []string(nil)
	for i := range 5000 {
		want = append(want, fmt.Sprint("a question of some length, to fill several pieces: ", i))
		rows = append(rows, []any{i, want[i]})
	}
	c, err := readAs("xlsx", workbookOf(t, rows), Options{Threads: 4})
	check(t, err)
	equal(t, "texts", texts(c), want)
	keep := func(i int) bool { return i%3 != 0 }
	c, err = readAs("xlsx", written(t, c, source.Stdio, keep), Options{})
	check(t, err)
	equal(t, "texts", texts(c), kept(want, keep))
}

// features.xlsx, saved by LibreOffice, has a title, seven questions in rows 3
// to 9, and most things that are tied to cells.
func TestRemovingRowsKeepsTheRest(t *testing.T) {
	c, err := readAs("xlsx", fixture(t, "features.xlsx"), Options{})
	check(t, err)
	book, err := excelize.OpenReader(strings.NewReader(written(t, c, source.Stdio, without(1, 4))))
	check(t, err)
	const sheet = "题库"
	shown := func(value any, err error) string {
		check(t, err)
		return fmt.Sprint(value)
	}
	comments, err := book.GetComments(sheet)
	check(t, err)
	merges, err := book.GetMergeCells(sheet)
	check(t, err)
	hasLink, _, err := book.GetCellHyperLink(sheet, "B4")
	check(t, err)
	for _, test := range [][3]string{
		{"id", shown(book.GetCellValue(sheet, "A4")), "002"},
		{"date", shown(book.GetCellValue(sheet, "C7")), "2024-01-07"},
		{"past the end", shown(book.GetCellValue(sheet, "A8")), ""},
		{"formula of its own row", shown(book.GetCellFormula(sheet, "D5")), "LEN(B5)*2"},
		{"other formula", shown(book.GetCellFormula(sheet, "E5")) + shown(book.GetCellValue(sheet, "E5")), "4"},
		{"merges", fmt.Sprint(len(merges), " ", merges[1][0], " ", merges[1].GetCellValue()), "2 F4:F5 ch1"},
		{"merge reduced to a cell", shown(book.GetCellValue(sheet, "F6")), "ch4"},
		{"comments", fmt.Sprint(len(comments), comments[0].Cell), "1B5"},
		{"link", fmt.Sprint(hasLink), "true"},
		{"pictures", shown(book.GetPictureCells(sheet)), "[G6]"},
		{"other sheet", shown(book.GetCellValue("Other", "A1")), "42"},
	} {
		equal(t, test[0], test[1:2], test[2:])
	}
}

// editSheet returns the workbook with other XML for its first sheet.
func editSheet(t fataler, data string, edit func(sheet string) string) string {
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	check(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range archive.File {
		if f.Name != "xl/worksheets/sheet1.xml" {
			check(t, w.Copy(f))
			continue
		}
		r, err := f.Open()
		check(t, err)
		sheet, err := io.ReadAll(r)
		check(t, err)
		part, err := w.CreateHeader(&zip.FileHeader{Name: f.Name})
		check(t, err)
		_, err = io.WriteString(part, edit(string(sheet)))
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

// terseSheet has a namespace prefix and no addresses, as some exporters write.
const terseSheet = `<x:worksheet xmlns:x="m"><x:sheetData>
<x:row><x:c t="inlineStr"><x:is><x:t>text</x:t></x:is></x:c></x:row>
<x:row><x:c t="inlineStr"><x:is> <x:r><x:t>a_x000D_</x:t></x:r> <x:r><x:t>b</x:t></x:r><x:rPh><x:t>c</x:t></x:rPh></x:is></x:c></x:row>
<x:row><x:c><x:f>SUM(A1:$A$2)&amp;"A1"</x:f><x:v>1.2E+3</x:v></x:c></x:row>
</x:sheetData><x:mergeCells><x:mergeCell ref="A2:A3"/></x:mergeCells></x:worksheet>`

func TestTerseSheet(t *testing.T) {
	c, err := readAs("xlsx", editSheet(t, fixture(t, "features.xlsx"), func(string) string { return terseSheet }), Options{})
	check(t, err)
	equal(t, "texts", texts(c), []string{"a\rb", "1200"})
}

func TestCellsThatHideTheirValue(t *testing.T) {
	cell := func(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }
	data := editSheet(t, fixture(t, "features.xlsx"), func(string) string {
		return `<worksheet><sheetData><row>` + cell("text") + cell("A") + `</row>` +
			`<row>` + cell("q") + `<c t="inlineStr"><is><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></is></c></row>` +
			`<row>` + cell("q") + `<c t="e"><v>#REF!</v></c></row>` +
			`<row>` + cell("q") + `<c><f>1+1</f><v/></c></row></sheetData></worksheet>`
	})
	c, err := readAs("xlsx", data, Options{})
	check(t, err)
	equal(t, "texts", texts(c), []string{"q\x1f10^2", "", ""})
	_, err = readAs("xlsx", data, Options{Rank: "A"})
	failsWith(t, err, "row 4", "no stored result")

	c, err = ReadColumns(t.Context(), source.Stdio, Options{Format: "xlsx", Text: []string{"text", "A"}, Stdin: strings.NewReader(data)})
	check(t, err)
	equal(t, "cells", texts(c)[1:], []string{"q", "q"})
}

// Some libraries store any text that starts with = as a formula whose result is 0.
func TestPlaceholderIsNoResult(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetSheetCol("Sheet1", "A1", &[]any{"text", "a", 0}))
	check(t, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
	saved, err := book.WriteToBuffer()
	check(t, err)
	c, err := readAs("xlsx", editSheet(t, saved.String(), func(sheet string) string {
		return strings.Replace(sheet, "<v>0</v></c></row></sheetData>", "<f>PI()</f><v>0</v></c></row></sheetData>", 1)
	}), Options{})
	check(t, err)
	equal(t, "texts", texts(c), []string{"a", ""})
	book, err = excelize.OpenReader(strings.NewReader(written(t, c, source.Stdio, without(0))))
	check(t, err)
	formula, err := book.GetCellFormula("Sheet1", "A2")
	check(t, err)
	equal(t, "formula", []string{formula}, []string{"PI()"})
}

func TestOptionsBeyondTheSample(t *testing.T) {
	rows := append([][]any{{"question", "options"}}, slices.Repeat([][]any{{"q", "a"}}, column.SampleRows)...)
	c, err := readAs("xlsx", workbookOf(t, append(rows, []any{"q", "a", "b"})), Options{})
	check(t, err)
	equal(t, "texts", texts(c)[column.SampleRows-1:], []string{"q\x1fa", "q\x1fa\x1fb"})
}

func TestTableKeepsARow(t *testing.T) {
	book, err := excelize.OpenReader(strings.NewReader(workbookOf(t, [][]any{{"id", "text"}, {1, "a"}})))
	check(t, err)
	check(t, book.AddTable("Sheet1", &excelize.Table{Range: "B1:C3"}))
	saved, err := book.WriteToBuffer()
	check(t, err)
	c, err := readAs("xlsx", saved.String(), Options{})
	check(t, err)
	book, err = excelize.OpenReader(strings.NewReader(only(t, c, without(0))))
	check(t, err)
	tables, err := book.GetTables("Sheet1")
	check(t, err)
	equal(t, "range", []string{tables[0].Range}, []string{"B1:C2"})
}

func TestShortSheetIsAnError(t *testing.T) {
	for _, end := range []string{`<row r="6"`, "</worksheet>"} {
		data := editSheet(t, fixture(t, "features.xlsx"), func(sheet string) string { return strings.Split(sheet, end)[0] })
		_, err := readAs("xlsx", data, Options{KeepMalformed: true})
		failsWith(t, err, "cut short")
	}
}

func FuzzSheet(f *testing.F) {
	data := fixture(f, "features.xlsx")
	editSheet(f, data, func(sheet string) string { f.Add(sheet); return sheet })
	f.Add(terseSheet)
	f.Fuzz(func(t *testing.T, sheet string) {
		readAnything(t, "xlsx", editSheet(t, data, func(string) string { return sheet }), Options{Sheet: "1"})
		readAnything(t, "xlsx", editSheet(t, data, func(string) string { return sheet }), Options{Sheet: "1", Rank: "3"})
	})
}

func TestMergedCellsShowInEachOfTheirRows(t *testing.T) {
	book := excelize.NewFile()
	rows := [][]any{{"passage", "question", "answer"}, {"p", "q", "a"}, {nil, "r", "b"}, {nil, "s", "c"}, {nil, nil, "d"}}
	for r, row := range rows {
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", r+1), &row))
	}
	check(t, book.MergeCell("Sheet1", "A2", "A3"))
	check(t, book.MergeCell("Sheet1", "B4", "B5"))
	data, err := book.WriteToBuffer()
	check(t, err)
	c, err := readAs("xlsx", data.String(), Options{})
	check(t, err)
	equal(t, "records", shown(c), []string{"q passage=p answer=a", "r passage=p answer=b", " answer=c", " answer=d"})
	hasNote(t, c, "merged over several")
}
