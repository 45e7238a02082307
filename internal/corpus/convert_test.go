package corpus

import (
	"fmt"
	"io"
	"maps"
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
		failsWith(t, c.WriteSelected(t.Context(), targets[0], io.Discard, keeping(without()), true), "16,384 columns")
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
	check(t, c.WriteSelected(t.Context(), targets[0], &out, keeping(without()), true))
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

func TestOptionsAndAnswersFindTheirColumns(t *testing.T) {
	for _, c := range []struct {
		inputs files
		want   string
	}{
		{
			files{"a.txt": "1\t哪个会叫\nA. 鱼   C. 狗\nB. 虾   D. 蟹\n答案：C\n\n2\t哪个会飞\nA. 鱼\nB. 鸟\n答案：B\n"},
			"number,question,A,B,C,D,answer\n1,哪个会叫,鱼,虾,狗,蟹,C\n2,哪个会飞,鱼,鸟,,,B\n",
		},
		{
			files{"a.json": `[{"question":"p","options":{"B":"y","A":"x","D":"z"}},{"question":"q","options":[{"label":"B","text":"y","n":1},{"label":"A","text":"x"}]}]`},
			"question,A,B,C,D\np,x,y,,z\n" + `q,x,"{""label"":""B"",""text"":""y"",""n"":1}",,` + "\n",
		},
		{
			files{"a.csv": "题目,答案\n首都,北京\n", "b.csv": "题目,正确答案(只能输入ABCD否则报错)\n省会,南京\n"},
			"题目,答案\n首都,北京\n省会,南京\n",
		},
	} {
		create(t, c.inputs)
		table, _ := converted(t, slices.Sorted(maps.Keys(c.inputs))...)
		equal(t, "table", []string{table}, []string{c.want})
	}
}
