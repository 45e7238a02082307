package csv

import (
	"encoding/csv"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/corpus/source"
)

// Whatever the standard library takes for CSV, the scanner reads alike.
func FuzzCSVAgainstLibrary(f *testing.F) {
	seed, err := os.ReadFile("../../../../testdata/formats/pool.csv")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(seed))
	f.Fuzz(func(t *testing.T, data string) {
		library := csv.NewReader(strings.NewReader(data))
		library.FieldsPerRecord = -1
		rows, err := library.ReadAll()
		if err != nil || strings.Contains(data, "\r") { // which the library rewrites
			return
		}
		s := rowScanner{data: []byte(data), separator: ','}
		for at := 0; at < len(data); {
			end, err := s.scan(at)
			if err != nil {
				t.Fatal(err)
			}
			if end > at {
				var row []string
				for i := range s.cells {
					row = append(row, string(s.value(i)))
				}
				if !slices.Equal(row, rows[0]) {
					t.Fatalf("got %q, want %q", row, rows[0])
				}
				rows = rows[1:]
			}
			at = source.SkipBreak(s.data, end)
		}
		if len(rows) > 0 {
			t.Fatalf("missed %q", rows)
		}
	})
}
