package corpus

import (
	"strings"
	"testing"
)

func TestParquetUnderItsUsualNames(t *testing.T) {
	data := parquetOf(t, struct{ Text string }{"a"})
	for name := range strings.FieldsSeq("a.parq a.parquet.gzip a.parquet.gz a.PARQUET.Snappy a.pq.zst a.parquet.lz4") {
		create(t, files{name: data})
		c, err := readPaths(Options{}, ".")
		check(t, err)
		equal(t, name, texts(c), []string{"a"})
		opened(t, written(t, c, name, without()))
	}
}

func TestAMisreadFileIsCalledWhatItIs(t *testing.T) {
	table := parquetOf(t, struct{ Text string }{"a"})
	for data, want := range map[string]string{
		table:                "it is a Parquet file; end its name in .parquet, or give --format parquet",
		"PK\x03\x04\xff\xfe": "it is a zip archive",
	} {
		for name := range strings.FieldsSeq("a.bin a.csv a.jsonl a.gz a.txt.zst") {
			create(t, files{name: data})
			_, err := readPaths(Options{}, name)
			failsWith(t, err, name, want)
		}
	}
	create(t, files{"a.gz": table, "genes.txt": "PAR1 \xff"})
	_, err := readPaths(Options{Format: "parquet"}, "a.gz")
	check(t, err)
	_, err = readPaths(Options{}, "genes.txt")
	failsWith(t, err, "--encoding gb18030")
}

func TestAParquetOutputIsPackedWholeIfOnlyItsOwnNameSaysSo(t *testing.T) {
	create(t, files{"a.parquet": parquetOf(t, struct{ Text string }{"a"})})
	c, err := readPaths(Options{}, "a.parquet")
	check(t, err)
	if !strings.HasPrefix(written(t, c, "b.parquet.gz", without()), "\x1f\x8b") {
		t.Error("b.parquet.gz is not gzip")
	}
}
