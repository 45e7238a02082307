package sheet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
)

// startAwkward fills in same and different by turns.
func startAwkward(t *testing.T) grid {
	return start(t, awkwardRows(), "重复", "different", " Same ", "DIFFERENT", "相同", "不 同", "ｓａｍｅ", "不重复")
}

func importsAwkward(t *testing.T, path, encoding string) {
	t.Helper()
	failsWith(t, replaceable(t, "r.csv"), "review --import "+path)
	_, err := importInto(t, path, "d.jsonl", encoding)
	check(t, err)
	got, rows := recorded(t), awkwardRows()
	for i, row := range rows {
		if want := new(companion.Header).Decision(&row, []decision.Judgement{decision.Same, decision.Different}[i%2]); len(got) != len(rows) || !slices.Contains(got, want) {
			t.Fatalf("%+v is not among the %d decisions", want, len(got))
		}
	}
	check(t, replaceable(t, "r.csv"))
}

func TestSheetsComeBackChanged(t *testing.T) {
	asNumbers := func(g grid, long ...string) string {
		g[2][idColumn], g[2][matchIDColumn] = "7", "42"
		g[6][idColumn], g[6][matchIDColumn], g[6][textColumn], g[6][matchTextColumn] = "-5", "1.20E+04", "100", "TRUE"
		g[4][idColumn], g[4][matchIDColumn], g[5][idColumn], g[5][matchIDColumn] = long[0], long[0], long[0], long[0]
		return g.text(';')
	}
	encoded := func(s string, err error) string { check(t, err); return s }
	for _, c := range []struct {
		name, path, encoding string
		save                 func(g grid) string
	}{
		{"as it was", "r.csv", "", func(g grid) string { return g.text(',') }},
		{"sorted", "r.csv", "", func(g grid) string { slices.Reverse(g[1:]); return g.text(',') }},
		{"columns moved and added", "r.csv", "", func(g grid) string { return g.only(8, 2, 7, 2, 1, 6, 0).text(',') }},
		{"one text column", "r.csv", "", func(g grid) string {
			return g.only(0, 1, 7, 8).replace("1234567890123456701", "'1234567890123456701").text(',')
		}},
		{"title, total and header again", "r.csv", "", func(g grid) string { return "审核表\n\n" + append(g, g[0]).text(',') + "total,8\n" }},
		{"apostrophes", "r.csv", "", func(g grid) string { return g.replace("'", "", "007", "'007").text(',') }},
		{"ids as numbers", "r.csv", "", func(g grid) string { return asNumbers(g, "1.23457E+18") }},
		{"decimal commas", "r.csv", "", func(g grid) string { return asNumbers(g, "1,23456789012346E+018") }},
		{"fifteen digits", "r.csv", "", func(g grid) string { return asNumbers(g, "1234567890123450000") }},
		{"GBK", "r.csv", "gbk", func(g grid) string {
			return encoded(simplifiedchinese.GBK.NewEncoder().String(g.replace("😀", "??", "㨃²", "??", "・", "·").text(',')))
		}},
		{"Unicode text", "r.tsv", "", func(g grid) string {
			return encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(g.text('\t')))
		}},
		{"JSON Lines", "r.jsonl", "", func(g grid) (lines string) {
			for _, row := range g[1:] {
				object := map[string]string{}
				for c, name := range g[0] {
					object[name] = row[c]
				}
				line, err := json.Marshal(object)
				lines += encoded(string(line), err) + "\n"
			}
			return lines
		}},
		{"workbook", "r.xlsx", "", func(g grid) string {
			book := excelize.NewFile()
			for i := range g {
				check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &g[i]))
			}
			data, err := book.WriteToBuffer()
			return encoded(data.String(), err)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			write(t, c.path, c.save(startAwkward(t)))
			importsAwkward(t, c.path, c.encoding)
		})
	}
}

func TestWorkbookReport(t *testing.T) {
	t.Chdir(t.TempDir())
	rows := awkwardRows()
	dedup(t, "r.xlsx", rows)
	book, err := excelize.OpenFile("r.xlsx")
	check(t, err)
	check(t, book.SetSheetCol("report", "I2", new(slices.Repeat([]string{"same"}, len(rows)))))
	check(t, book.Save())
	failsWith(t, replaceable(t, "r.xlsx"), "(8)")
	result, err := importFrom(t, "r.xlsx")
	check(t, err)
	if result.Recorded != len(rows) || result.Unchecked != 0 {
		t.Errorf("got %+v", result)
	}
	check(t, replaceable(t, "r.xlsx"))
}

func TestThroughLibreOffice(t *testing.T) {
	soffice, err := exec.LookPath("soffice")
	if err != nil || testing.Short() {
		t.Skip("needs LibreOffice, and a few seconds")
	}
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(t.TempDir())
	convert := func(arguments ...string) {
		if out, err := exec.CommandContext(t.Context(), soffice, append([]string{profile, "--headless"}, arguments...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	g := startAwkward(t)
	check(t, os.Mkdir("typed", 0o777))
	write(t, "typed/r.csv", g.text(','))
	convert("--infilter=CSV:44,34,76", "--convert-to", "xlsx", "typed/r.csv")
	importsAwkward(t, "r.xlsx", "")

	check(t, os.Remove("d.jsonl"))
	check(t, os.Rename("r.xlsx", "typed/r.xlsx"))
	dedup(t, "r.csv", awkwardRows())
	const semicolonsInGB18030 = "59,34,85"
	convert("--convert-to", "csv:Text - txt - csv (StarCalc):"+semicolonsInGB18030, "typed/r.xlsx")
	importsAwkward(t, "r.csv", "gb18030")
}

func TestDoubtRecordsNothing(t *testing.T) {
	rerun := func(t *testing.T, change func(rows []report.Entry)) {
		rows := plainRows(3)
		change(rows)
		dedup(t, "r.csv", rows)
	}
	for name, c := range map[string]struct {
		change func(t *testing.T, g grid) grid
		want   []string
	}{
		"unknown words": {func(_ *testing.T, g grid) grid {
			g[2][decisionColumn], g[3][decisionColumn] = "perhaps not", "open"
			return g
		}, []string{`r.csv, line 3: the decision is "perhaps not"`, "line 4", "Nothing was recorded"}},
		"an id became a date, without texts": {func(_ *testing.T, g grid) grid { g[2][idColumn] = "4-Jan"; return g.only(0, 1, 6, 8) }, []string{"line 3", "no row with id"}},
		"moved ids, and texts that two pairs show": {func(t *testing.T, g grid) grid {
			rerun(t, func(rows []report.Entry) {
				rows[1].ID, rows[2].Text, rows[2].MatchText = "9", rows[1].Text+" ", rows[1].MatchText
			})
			return g
		}, []string{"line 3", "several pairs"}},
		"a later run with one digit changed": {func(t *testing.T, g grid) grid {
			rerun(t, func(rows []report.Entry) { rows[1].Text = "花呗第7期怎么还款" })
			return g
		}, []string{"line 3", "other texts", "earlier run"}},
		"a later run where a question mark was": {func(_ *testing.T, g grid) grid {
			g[2][textColumn] = "花呗第1期怎么还?"
			return g
		}, []string{"line 3", "other texts"}},
		"repeated ids without texts": {func(t *testing.T, g grid) grid {
			rerun(t, func(rows []report.Entry) { rows[2].ID, rows[2].MatchID = "004", "3" })
			return g.only(0, 1, 8)
		}, []string{"line 3", "several pairs"}},
		"rounded ids without texts": {func(t *testing.T, g grid) grid {
			rerun(t, func(rows []report.Entry) {
				rows[1].ID, rows[2].ID, rows[2].MatchID = "123456700001", "123456700002", "3"
			})
			g[2][idColumn] = "1.23457E+11"
			return g.only(0, 1, 8)
		}, []string{"line 3", "several pairs"}},
		"a contradiction": {func(_ *testing.T, g grid) grid {
			g[3] = slices.Clone(g[1])
			g[3][decisionColumn] = "different"
			return g
		}, []string{"line 2 says same", "line 4 says different"}},
		"no ids":               {func(_ *testing.T, g grid) grid { return g.only(6, 7, 8) }, []string{"must name id, match_id and decision"}},
		"two decision columns": {func(_ *testing.T, g grid) grid { return g.only(0, 1, 8, 8) }, []string{"once each"}},
		"another encoding":     {func(_ *testing.T, g grid) grid { g[2][textColumn] = "\xbb\xa8"; return g }, []string{"line 3", "--encoding"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.change(t, start(t, plainRows(3), "same", "same")).save(t)
			_, err := importFrom(t, "r.csv")
			failsWith(t, err, c.want...)
			if recorded(t) != nil {
				t.Errorf("recorded %v", recorded(t))
			}
			failsWith(t, replaceable(t, "r.csv"), "review --import r.csv")
		})
	}
}

func TestIDsAloneMustBeNewerThanTheRun(t *testing.T) {
	start(t, plainRows(3), "same", "", "different").only(0, 1, 8).save(t)
	age(t, "r.csv", 2*time.Hour)
	_, err := importFrom(t, "r.csv")
	failsWith(t, err, "line 2", "saved before the latest run")
	age(t, "r.csv", 0)
	mustImport(t, Result{Recorded: 2, Unchecked: 2})
}

func TestImportingAgain(t *testing.T) {
	rows := plainRows(3)
	g := start(t, rows, "same", "different")
	g.save(t)
	mustImport(t, Result{Recorded: 2})
	mustImport(t, Result{Known: 2})

	onThePage := decision.Decision{A: rows[0].Text, B: rows[0].MatchText, Judgement: decision.Open}
	check(t, journal.Append("d.jsonl", onThePage))
	g[2][decisionColumn] = "same"
	g.save(t)
	mustImport(t, Result{Recorded: 1, Overruled: 1, Reversing: []string{"r.csv, line 3"}})
	want := []decision.Decision{new(companion.Header).Decision(&rows[0], decision.Same), new(companion.Header).Decision(&rows[1], decision.Different), onThePage, new(companion.Header).Decision(&rows[1], decision.Same)}
	if got := recorded(t); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	check(t, os.Remove("d.jsonl"))
	mustImport(t, Result{Recorded: 2})
}

func TestALaterDecisionOnAnotherSpellingIsSeen(t *testing.T) {
	rows := plainRows(1)
	start(t, rows, "different").save(t)
	respelled := rows[0]
	respelled.Text += "？"
	check(t, journal.Append("d.jsonl", new(companion.Header).Decision(&rows[0], decision.Different), new(companion.Header).Decision(&respelled, decision.Same)))
	mustImport(t, Result{Recorded: 1, Reversing: []string{"r.csv, line 2"}})
	mustImport(t, Result{Known: 1})
}

func TestSpellingsOfOnePairMustAgree(t *testing.T) {
	start(t, []report.Entry{held("2", "1", "甲乙", "甲"), held("3", "1", "甲乙？", "甲")}, "same", "different").save(t)
	_, err := importFrom(t, "r.csv")
	failsWith(t, err, "line 2 says same", "line 3 says different")
}

func TestALateSheetIsFoundByItsTexts(t *testing.T) {
	rows := plainRows(4)
	rows[3].Dropped, rows[3].Decided = true, true // and so gone by the next night
	g := start(t, rows, "same", "different", "same")
	later := slices.Clone(rows[:3])
	later[0].ID, later[0].MatchID = rows[1].ID, rows[1].MatchID
	later[1].ID, later[2].ID = "waiting.txt:1", "waiting.txt:2"
	dedup(t, "r.csv", later)
	g.save(t)
	failsWith(t, replaceable(t, "r.csv"), "(3)")
	mustImport(t, Result{Recorded: 3})
	want := []decision.Decision{new(companion.Header).Decision(&rows[0], decision.Same), new(companion.Header).Decision(&rows[1], decision.Different), new(companion.Header).Decision(&rows[2], decision.Same)}
	if got := recorded(t); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	check(t, replaceable(t, "r.csv"))
}

func TestPrefilledDecision(t *testing.T) {
	rows := plainRows(1)
	rows[0].Dropped, rows[0].Decided = true, true
	g := start(t, rows)
	g[1][textColumn] = "changed by the spreadsheet"
	g.save(t)
	check(t, replaceable(t, "r.csv"))
	mustImport(t, Result{})
	for _, judgement := range []string{"different", "same"} {
		g[1][textColumn], g[1][decisionColumn] = rows[0].Text, judgement
		g.save(t)
		failsWith(t, replaceable(t, "r.csv"), "(1)")
		want := Result{Recorded: 1}
		if judgement == "same" {
			want.Reversing = []string{"r.csv, line 2"}
		}
		mustImport(t, want)
	}
}

func TestRowsThatAddNothing(t *testing.T) {
	rows := []report.Entry{held("2", "1", "甲乙", "甲"), held("3", "1", "甲乙", "甲"), held("4", "1", "甲", "甲")}
	start(t, rows, "same", "same", "different").save(t)
	mustImport(t, Result{Recorded: 1, Repeated: 1, Futile: 1, FirstFutile: "r.csv, line 4"})
	check(t, replaceable(t, "r.csv"))
}

func TestOnlyADecisionsFileIsAppendedTo(t *testing.T) {
	g := start(t, plainRows(1), "same")
	g.save(t)
	for _, path := range []string{"r.csv", companion.PathOf("r.csv")} {
		_, err := importInto(t, "r.csv", path, "")
		failsWith(t, err, "line 1: this is not a decision")
	}
	failsWith(t, replaceable(t, "r.csv"), "(1)")
}

func BenchmarkImport(b *testing.B) {
	for _, ids := range []string{"plain", "rounded"} {
		b.Run(ids, func(b *testing.B) {
			rows := plainRows(200_000)
			for i := 0; i < len(rows) && ids == "rounded"; i++ {
				rows[i].ID = fmt.Sprint(1234567890123456789 + i)
			}
			g := start(b, rows, strings.Fields(strings.Repeat("same ", 50_000))...)
			for i := 1; i < len(g) && ids == "rounded"; i++ {
				g[i][idColumn] = "1.23457E+18"
			}
			g.save(b)
			for b.Loop() {
				_, err := importFrom(b, "r.csv")
				check(b, err)
			}
		})
	}
}
