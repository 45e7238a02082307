package corpus

import (
	"testing"

	"github.com/neardup/neardup/internal/corpus/source"
)

func TestEachQuestionOfARecordIsAnItem(t *testing.T) {
	for record, want := range map[string][]string{
		`{"title":"T","parts":[{"context":"c","qas":[{"question":"x","answers":["n"]},{"question":"y"}]}]}`: {"x", "y"},
		`{"article":"c","options":[["1","2"],["3","4"]],"questions":["x","y"],"answers":["A","B"]}`: {
			"x\x1f1\x1f2", "y\x1f3\x1f4",
		},
		`{"text":"c","questions":[{"text":"x","B":"2","A":"1"},{"text":"y","choices":["3"]}]}`: {
			"x\x1f1\x1f2", "y\x1f3",
		},
		`{"turns":["x","y\u001ez"]}`: {"x", "y z"},
		`{"turns":[{"role":"user","content":"x"},{"role":"assistant","content":"n"}]}`: {"x"},
		`{"title":"T","questions":"x"}`:                                   {"x"},
		`{"question":"x\u001ey","answers":["n"],"meta":{"question":"n"}}`: {"x\x1ey"},
	} {
		c, err := readAs("jsonl", record, Options{IsTest: true, Agree: Agreement{None: true}})
		check(t, err)
		equal(t, record, c.Items(0), want)
	}
}

func TestEachQuestionOfAParquetRowIsAnItem(t *testing.T) {
	type pair struct {
		Question string `parquet:"question"`
		Answer   string `parquet:"answer"`
	}
	type row struct {
		Title string `parquet:"title"`
		Pairs []pair `parquet:"pairs,list"`
	}
	data := parquetOf(t, row{"T", []pair{{"x", "n"}, {"y", "n"}}})
	c, err := readAs("parquet", data, Options{IsTest: true, Agree: Agreement{None: true}})
	check(t, err)
	equal(t, "items", c.Items(0), []string{"x", "y"})
}

func TestEveryFieldLeavesNoSheetUnsearched(t *testing.T) {
	first, second := [][]any{{"text"}, {"one"}}, [][]any{{"two"}, {"three"}}
	_, err := readAs("xlsx", workbookOf(t, first, nil), Options{EveryField: true})
	check(t, err)
	_, err = readAs("xlsx", workbookOf(t, first, second), Options{EveryField: true})
	failsWith(t, err, "--sheet all")
	all := Options{EveryField: true, Sheet: "all"}
	c, err := readAs("xlsx", workbookOf(t, first, second), all)
	check(t, err)
	before := texts(c)
	c, err = readAs("xlsx", written(t, c, source.Stdio, without(1)), all)
	check(t, err)
	equal(t, "texts", texts(c), []string{before[0], before[2]})
}
