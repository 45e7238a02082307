package main

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"
)

func saveSheets(t *testing.T, path string, names []string, sheets map[string][][]string) {
	book := excelize.NewFile()
	for _, name := range names {
		_, err := book.NewSheet(name)
		check(t, err)
		for i, row := range sheets[name] {
			check(t, book.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
		}
	}
	check(t, book.SaveAs(path))
}

func TestEverySheetOfABank(t *testing.T) {
	t.Chdir(t.TempDir())
	sheets := map[string][][]string{
		"说明": {{"请勿修改表头"}, {"每行一题"}},
		"一":  {{"题干", "A", "B", "答案"}, {"水的沸点是多少", "90", "100", "B"}, {"水的沸点是多少", "90", "100", "B"}, {"冰的熔点是多少", "0", "4", "A"}},
		"二":  {{"第二章"}, {"答案", "题目", "选项A", "选项B"}, {"A", "冰的熔点是多少", "0", "4"}, {"A", "水的沸点是多少", "90", "100"}},
	}
	saveSheets(t, "bank.xlsx", []string{"说明", "一", "二"}, sheets)
	want := map[string][][]string{
		"说明": sheets["说明"],
		"一":  slices.Delete(slices.Clone(sheets["一"]), 2, 3),
		"二":  slices.Delete(slices.Clone(sheets["二"]), 2, 3),
	}
	for _, where := range [][]string{nil, {"--work-dir", "work"}} {
		succeed(t, "neardup", append([]string{"dedup", "bank.xlsx", "--sheet", "all", "-o", "clean.xlsx",
			"--dropped", "dropped.tsv", "--groups", "groups.tsv"}, where...)...)
		book, err := excelize.OpenFile("clean.xlsx")
		check(t, err)
		for name, rows := range want {
			got, err := book.GetRows(name)
			if err != nil || !reflect.DeepEqual(got, rows) {
				t.Errorf("%v: the sheet %s has %v and the error %v, want %v", where, name, got, err, rows)
			}
		}
		dropped := []string{"\ufeff题干\tA\tB\t答案\tsheet name", "水的沸点是多少\t90\t100\tB\t一", "冰的熔点是多少\t0\t4\tA\t二"}
		if got := readLines(t, "dropped.tsv"); !slices.Equal(got, dropped) {
			t.Errorf("%v: dropped %q, want %q", where, got, dropped)
		}
		if got := readLines(t, "groups.tsv")[3]; got != "bank.xlsx:二!4\t水的沸点是多少 │ 90 │ 100\t1\t0\t1\t" {
			t.Errorf("%v: the held record's row is %q", where, got)
		}
	}
}
