package corpus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/corpus/source"
)

func sharedFile(t testing.TB, name string) string {
	folder := os.Getenv("NEARDUP_SHARED")
	if folder == "" {
		t.Skip("NEARDUP_SHARED does not name the folder of outside data")
	}
	return filepath.Join(folder, "files", name)
}

func TestFilesAsTheirOwnersSavedThem(t *testing.T) {
	for name, test := range map[string]struct {
		opts    Options
		records int
	}{
		"exam_utf8_bom.csv":     {Options{}, 27},
		"faq_noheader.csv":      {text("1"), 100},
		"medical_bank_gbk.csv":  {Options{Encoding: "gb18030"}, 247},
		"oppo_dev_noheader.tsv": {text("1"), 10_000},
		"questions.parquet":     {Options{}, 500},
		"quiz_a.xlsx":           {text("qstem", "qA"), 100},
	} {
		c, err := readPaths(test.opts, sharedFile(t, name))
		check(t, err)
		equal(t, name, []int{c.Len()}, []int{test.records})
		again, err := readAs(extension(name), written(t, c, source.Stdio, without(0, 7)), test.opts)
		check(t, err)
		equal(t, name, texts(again), kept(texts(c), without(0, 7)))
	}
}

func TestCSVSpectrum(t *testing.T) {
	answers, err := filepath.Glob(sharedFile(t, "csv-spectrum/json/*.json"))
	if err != nil || len(answers) == 0 {
		t.Fatalf("no answers: %v", err)
	}
	for _, answer := range answers {
		data, err := os.ReadFile(answer)
		check(t, err)
		var rows []map[string]string
		check(t, json.Unmarshal(data, &rows))
		name := strings.TrimSuffix(filepath.Base(answer), "json") + "csv"
		for column := range rows[0] {
			c, err := readPaths(text(column), sharedFile(t, "csv-spectrum/csvs/"+name))
			check(t, err)
			var want []string
			for _, row := range rows {
				want = append(want, row[column])
			}
			equal(t, name, texts(c), want)
		}
	}
}
