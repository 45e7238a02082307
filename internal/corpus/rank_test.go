package corpus

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// order spells each record's place among the distinct ranks, or - for none.
func order(t *testing.T, c *Loaded) string {
	t.Helper()
	ranks, err := c.Ranks(t.Context())
	check(t, err)
	distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(ranks), math.IsNaN))))
	places := ""
	for _, rank := range ranks {
		if math.IsNaN(rank) {
			places += "-"
		} else {
			places += fmt.Sprint(slices.Index(distinct, rank))
		}
	}
	return places
}

func rankedTable(t *testing.T, values string) *Loaded {
	c, err := readAs("tsv", "text\tn\nq\t"+strings.ReplaceAll(values, "|", "\nq\t"), Options{Rank: "n"})
	check(t, err)
	return c
}

func TestRanksOfText(t *testing.T) {
	for values, want := range map[string]string{
		`|10|9| -1.5 |1e1|+.5|007|NULL|\N`: "-430412--",
		"1234567890123456789|1234567890123456788|-1234567890123456788|-1234567890123456789||1.234567890123456789e18": "3210-3",
		"9999999999999999999|10000000000000000000|0.1|0.10000000000000000|0.10000000000000001":                       "23001",
		"true|false|inf": "102",
		"2024/1/5|2024-01-10|2024年1月5日|2024.1.5 9:30|2024-01-05T09:30:00.000000001|2023-12|0001-01-01": "2523410",
		"2024-01-05T09:00:00+08:00|2024-01-05 02:00:00Z|2024-01-05 09:00:00+08|2024-01-05 00:59 UTC":   "1210",
		"10:00:00|9:59:59": "10",
		"|":                "--",
	} {
		equal(t, values, []string{order(t, rankedTable(t, values))}, []string{want})
	}
}

func TestRanksInDoubtAreRefused(t *testing.T) {
	for _, values := range []string{
		"1|1,234", "1|high", "1|0x10", "1|1e999", "1|1e-999", "1|1" + strings.Repeat("7", 40), "|1/5/2024", "|2024-02-30",
		"20240105|2024-01-05", "2024-01-05 10:00|2024-01-05 10:00Z",
	} {
		_, err := rankedTable(t, values).Ranks(t.Context())
		failsWith(t, err, "standard input, line 3: --keep cannot order", "; write")
	}
	for _, test := range []struct {
		data, want string
		opts       Options
	}{
		{"text,n\na,1,234\n", `"1,234"`, Options{Rank: "n"}},
		{"text,n\na,1\n", "--header yes", Options{Text: []string{"1"}, Rank: "2"}},
	} {
		c, err := readAs("csv", test.data, test.opts)
		check(t, err)
		_, err = c.Ranks(t.Context())
		failsWith(t, err, test.want)
	}
	for format, data := range map[string]string{"csv": "text,n\na,1\n", "jsonl": `{"text":"a"}`, "text": "a"} {
		_, err := readAs(format, data, Options{Rank: "score"})
		failsWith(t, err, map[string]string{"csv": `--keep "score"`, "jsonl": `no record has "score"`, "text": "has none"}[format])
	}
}

func TestDatesCompareAcrossFormats(t *testing.T) {
	day := func(d int) time.Time { return time.Date(2024, time.January, d, 0, 0, 0, 0, time.UTC) }
	type row struct {
		Text string `parquet:"text"`
		At   int64  `parquet:"at,timestamp(microsecond:local)"`
	}
	type dateRow struct {
		Text string `parquet:"text"`
		At   int32  `parquet:"at,date"`
	}
	create(t, files{
		"a.parquet": parquetOf(t, row{"a", day(3).UnixMicro() + 1}, row{"b", -1}),
		"b.parquet": parquetOf(t, dateRow{"a", int32(day(3).Unix() / 86400)}),
		"c.xlsx":    workbookOf(t, [][]any{{"text", "at"}, {"a", day(3)}, {"b", "2024/1/4"}, {"c", day(4).Add(time.Minute)}, {"d"}}),
		"d.jsonl":   `{"text":"a","at":"2024-01-04 00:01"}` + "\n" + `{"text":"b","at":null}`,
	})
	c, err := readPaths(Options{Rank: "at"}, ".")
	check(t, err)
	equal(t, "order", []string{order(t, c)}, []string{"201134-4-"})
}

func TestRankByPathBesideAnID(t *testing.T) {
	c, err := readAs("json", `[{"text":"a","id":7,"m":{"n":[10]}},{"text":"b","id":8,"m":{"n":[9]}}]`, Options{ID: "id", Rank: "m.n[0]"})
	check(t, err)
	equal(t, "ids and order", append(ids(c), order(t, c)), []string{"7", "8", "10"})
}
