package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/report/sheet"
)

func TestDescribeImport(t *testing.T) {
	run := companion.Header{Command: []string{"dedup", "pool.txt", "-o", "clean.txt"}, Directory: t.TempDir()}
	t.Chdir(run.Directory)
	const next = "neardup dedup pool.txt -o clean.txt --decisions d.jsonl"
	for _, c := range []struct {
		result sheet.Result
		want   []string // a part of each line
	}{
		{sheet.Result{}, []string{"no decisions in r.csv"}},
		{sheet.Result{Recorded: 1}, []string{"Recorded 1 decision in d.jsonl.", next}},
		{sheet.Result{Known: 1200}, []string{"Recorded 0 decisions in d.jsonl, which had 1,200 already.", next}},
		{sheet.Result{Futile: 1, FirstFutile: "r.csv, line 7"}, []string{"Recorded 0", "identical texts, the first at r.csv, line 7"}},
		{sheet.Result{Recorded: 5, Repeated: 2, Overruled: 3, Unchecked: 4}, []string{"Recorded 5", "2 rows with the same texts", "3 rows imported before", "4 rows by the ids alone", next}},
	} {
		c.result.Run = run
		got := describeImport(c.result, "r.csv", "d.jsonl")
		if !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
