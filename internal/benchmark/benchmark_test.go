//go:build linux

package main

import (
	"bytes"
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestShareFound(t *testing.T) {
	const header = "a\tb\tsimilarity\n"
	const exact = header + "1\t2\t0.8\n1\t3\t0.7\n2\t3\t0.9\n4\t5\t1\n"
	if share, err := shareFound(strings.NewReader(header+"1\t3\t0.7\n4\t5\t1\n"), strings.NewReader(exact)); share != 0.5 || err != nil {
		t.Errorf("two of four pairs: got %v, %v", share, err)
	}
	for name, rows := range map[string]string{
		"another pair":       "1\t2\t0.8\n1\t4\t0.7\n4\t5\t1\n",
		"another similarity": "1\t2\t0.9\n",
		"a pair twice":       "1\t2\t0.8\n1\t2\t0.8\n",
	} {
		if _, err := shareFound(strings.NewReader(header+rows), strings.NewReader(exact)); err == nil {
			t.Errorf("%s passed", name)
		}
	}
}

func TestAJobComesAfterItsBaseline(t *testing.T) {
	for _, j := range flatten(groups) {
		chosen := flatten(choose(regexp.MustCompile("^"+regexp.QuoteMeta(j.command)+"$"), slowest))
		var commands []string
		for _, c := range chosen {
			commands = append(commands, c.command)
		}
		want := slices.DeleteFunc([]string{j.baseline(), j.command}, func(command string) bool { return command == "" })
		if !slices.Equal(commands, want) {
			t.Errorf("got %q, want %q", commands, want)
		}
	}
}

func TestGoalMarksOnlyWhatIsMissed(t *testing.T) {
	got := goal{units: 1.5, mebibytes: 250}.judge(1.6, 3, 250)
	if want := "**1.5 U: missed**, 250 MiB"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSplicedDocumentsRepeatExactly(t *testing.T) {
	var first, second bytes.Buffer
	for _, file := range []*bytes.Buffer{&first, &second} {
		if err := spliceDocuments(file, 50_000, []string{"One. Two! Three? "}, []string{"一。二！三？"}); err != nil {
			t.Fatal(err)
		}
	}
	if first.Len() < 50_000 || first.String() != second.String() {
		t.Errorf("got %d and %d bytes, want the same 50,000 or more", first.Len(), second.Len())
	}
}

func TestChartIsWellFormed(t *testing.T) {
	var chart struct {
		Dots []struct{} `xml:"g"`
	}
	svg := draw([]panel{{"zh-6000.txt", []dot{{"neardup", 0.04}, {"datasketch", 3}}}})
	if err := xml.Unmarshal([]byte(svg), &chart); err != nil || len(chart.Dots) != 2 || strings.Contains(svg, "%!") {
		t.Errorf("%v in\n%s", err, svg)
	}
}
