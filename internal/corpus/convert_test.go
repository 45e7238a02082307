package corpus

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestTablesThatAreTooWide(t *testing.T) {
	wide := func(prefix string) string {
		header := []string{"text"}
		for k := range 8200 {
			header = append(header, fmt.Sprint(prefix, k))
		}
		return strings.Join(header, ",") + "\n" + prefix + "\n"
	}
	create(t, files{
		"list.jsonl": `{"question": "q", "choices": [` + strings.Repeat("1,", 20_000) + `1]}`,
		"x.csv":      wide("x"),
		"y.csv":      wide("y"),
	})
	for _, paths := range [][]string{{"list.jsonl"}, {"x.csv", "y.csv"}} {
		in, err := Find(paths, Options{})
		check(t, err)
		targets, err := in.Targets("out.xlsx")
		check(t, err)
		c, err := in.Read(t.Context(), 1<<30)
		check(t, err)
		failsWith(t, c.Write(t.Context(), targets[0], io.Discard, keeping(without())), "16,384 columns")
	}
}

// converted returns the inputs as out.csv, and the notes on that.
func converted(t *testing.T, paths ...string) (table string, notes []string) {
	in, err := Find(paths, Options{})
	check(t, err)
	targets, err := in.Targets("out.csv")
	check(t, err)
	c, err := in.Read(t.Context(), 1<<30)
	check(t, err)
	var out strings.Builder
	check(t, c.Write(t.Context(), targets[0], &out, keeping(without())))
	return strings.TrimPrefix(out.String(), "\ufeff"), c.ConversionNotes(targets[0], false)
}

func hasPart(t *testing.T, notes []string, part string) {
	t.Helper()
	if !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, part) }) {
		t.Errorf("no note says %q: %q", part, notes)
	}
}

func TestConvertedCellsSayWhatTheyShow(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetSheetRow("Sheet1", "A1", &[]any{"text", "rate", "truth", "sum"}))
	check(t, book.SetSheetRow("Sheet1", "A2", &[]any{"q", 0.05, true}))
	check(t, book.SetCellFormula("Sheet1", "D2", "B2*2"))
	percent, err := book.NewStyle(&excelize.Style{NumFmt: 10})
	check(t, err)
	check(t, book.SetCellStyle("Sheet1", "B2", "B2", percent))
	data, err := book.WriteToBuffer()
	check(t, err)
	create(t, files{"a.xlsx": editSheet(t, data.String(), func(sheet string) string { return strings.ReplaceAll(sheet, ` t="str"`, "") })})
	table, notes := converted(t, "a.xlsx")
	equal(t, "table", []string{table}, []string{"text,rate,truth,sum\nq,5.00%,TRUE,[no stored result]\n"})
	hasPart(t, notes, "first Sheet1!D2")
}

func TestSheetsThatATableLacksAreNamed(t *testing.T) {
	create(t, files{"a.xlsx": workbookOf(t, [][]any{{"text"}, {"one"}}, nil, [][]any{{"text"}, {"two"}})})
	_, notes := converted(t, "a.xlsx")
	hasPart(t, notes, `the sheets "Sheet3" of a.xlsx are NOT in it; --sheet all`)
}

func TestAnEmptyRecordReadsBack(t *testing.T) {
	for _, data := range []string{`[{"text": "q"}, {"text": ""}]`, `[{"text": "q", "answer": "a"}, {"text": "", "answer": null}]`} {
		create(t, files{"a.json": data})
		table, _ := converted(t, "a.json")
		c, err := readAs("csv", table, Options{})
		check(t, err)
		equal(t, table, texts(c), []string{"q", ""})
	}
}
