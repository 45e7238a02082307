package sheet

import (
	"os"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
)

func replaceable(t testing.TB, path string) error { return CheckReplaceable(t.Context(), path, "", 2) }

func TestUntouchedReportsAreReplaceable(t *testing.T) {
	for _, path := range []string{"r.csv", "r.tsv", "r.jsonl", "r.xlsx"} {
		for _, rows := range [][]report.Entry{nil, awkwardRows()} {
			t.Chdir(t.TempDir())
			dedup(t, path, rows)
			check(t, replaceable(t, path))
			result, err := importFrom(t, path)
			check(t, err)
			if result.Recorded != 0 {
				t.Errorf("%s holds %d decisions", path, result.Recorded)
			}
			check(t, os.Remove(companion.PathOf(path)))
			check(t, replaceable(t, path))
		}
	}
}

func TestOtherFilesAreReplaceable(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, contents := range map[string]string{"a.csv": "", "b.csv": "\xbb\xa8", "c.jsonl": "old", "d.xlsx": "old", "e.csv": "id,text\n1,a hard decision\n"} {
		write(t, path, contents)
		check(t, replaceable(t, path))
	}
	for _, path := range []string{"", "-", os.DevNull, "missing.csv"} {
		check(t, replaceable(t, path))
	}
}

func TestEditsAfterAnImport(t *testing.T) {
	g := start(t, plainRows(3), "same", "不同")
	save := func() {
		text, err := simplifiedchinese.GB18030.NewEncoder().String(g.text(','))
		check(t, err)
		write(t, "r.csv", text)
	}
	save()
	failsWith(t, replaceable(t, "r.csv"), "cannot be read", "--encoding gb18030")
	_, err := importInto(t, "r.csv", "d.jsonl", "gb18030")
	check(t, err)

	g[1], g[3] = g[3], g[1]
	save()
	check(t, replaceable(t, "r.csv"))
	g[1][decisionColumn], g[2][decisionColumn] = "same", "相同"
	save()
	failsWith(t, CheckReplaceable(t.Context(), "r.csv", "my decisions.jsonl", 2), "(2)", "neardup review --import r.csv --decisions 'my decisions.jsonl'")
}

func TestUnreadableReportsAreKept(t *testing.T) {
	g := start(t, plainRows(2), "same")
	g.save(t)
	check(t, os.Remove(companion.PathOf("r.csv")))
	failsWith(t, replaceable(t, "r.csv"), "cannot find r.csv.neardup", "move the file away")
	g.replace("decision", "决定").save(t)
	failsWith(t, replaceable(t, "r.csv"), "must name")
	write(t, "cut.xlsx", "PK\x03\x04")
	failsWith(t, replaceable(t, "cut.xlsx"), "cut short")
}

func TestCopiesInOtherFormats(t *testing.T) {
	g := start(t, plainRows(2), "same")
	write(t, "r.tsv", "id\tdecision\n1\tsomeone else's table\n")
	check(t, replaceable(t, "r.csv"))
	write(t, "r.tsv", g.text('\t'))
	failsWith(t, replaceable(t, "r.csv"), "r.tsv holds")
	age(t, "r.tsv", 2*time.Hour)
	check(t, replaceable(t, "r.csv"))

	dedup(t, "r.tsv", plainRows(2)) // its own companion outlasts that of r.csv
	write(t, "r.tsv", g.text('\t'))
	check(t, replaceable(t, "r.csv"))
}

func BenchmarkUntouched20MB(b *testing.B) {
	start(b, plainRows(200_000))
	for b.Loop() {
		check(b, replaceable(b, "r.csv"))
	}
}
