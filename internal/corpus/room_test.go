package corpus

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/base/memory"
)

func TestLongFieldsThatAreNotComparedNeedOnlyBeRead(t *testing.T) {
	const long, longest = 2 << 20, 4 << 20
	for name, test := range map[string]struct{ layout, filler string }{
		"a.csv":         {"text,more\na,%s\nb,%s\nc,\n", "x"},
		"lines.csv":     {"text,more\na,\"%s\"\nb,\"%s\"\nc,\n", "x\n"},
		"twofields.csv": {"text,more,yet\na,,\nb,\"%[1]s\",\"%[1]s\"\nc,,\n", "x\n"},
		"a.tsv":         {"text\tmore\na\t%s\nb\t%s\nc\t\n", "x"},
		"a.jsonl":       {`{"text":"a","more":"%s"}` + "\n" + `{"text":"b","more":"%s"}` + "\n" + `{"text":"c"}`, "x"},
		"a.json":        {`[{"text":"a","more":"%s"},{"text":"b","more":"%s"},{"text":"c"}]`, "x"},
		"array.jsonl":   {`[{"text":"a","more":"%s"},{"text":"b","more":"%s"},{"text":"c","more":"%[2]s"}]`, "x"},
	} {
		t.Run(name, func(t *testing.T) {
			field := func(size int) string { return strings.Repeat(test.filler, size/len(test.filler)) }
			create(t, files{name: fmt.Sprintf(test.layout, field(long), field(longest))})
			l, room := smallRoom(t, Options{}, name)
			_, err := storeAll(l, room)
			short, isShortage := errors.AsType[*memory.ShortageError](err)
			if !isShortage || short.Bytes > 6*longest {
				t.Fatalf("got %v, want a need for at most %d bytes", err, 6*longest)
			}
			room.Bytes = int(short.Bytes)
			c, err := storeAll(l, room)
			check(t, err)
			got, err := c.Fetch(t.Context(), 1, []int{0, 1, 2}, room.Bytes, Parts{Text: true})
			check(t, err)
			equal(t, "texts", []string{got.Text(0), got.Text(1), got.Text(2)}, []string{"a", "b", "c"})
		})
	}
}
