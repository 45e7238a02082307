package corpus

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestTablesThatAreTooWide(t *testing.T) {
	wide := func(prefix string) string {
		header := []string{"text"}
		for k := range 8200 {
			header = append(header, fmt.Sprint(prefix, k))
		}
		return strings.Join(header, ",") + "\n" + prefix + "\n"
	}
	create(t, files{
		"list.jsonl": `{"question": "q", "choices": [` + strings.Repeat("1,", 20_000) + `1]}`,
		"x.csv":      wide("x"),
		"y.csv":      wide("y"),
	})
	for _, paths := range [][]string{{"list.jsonl"}, {"x.csv", "y.csv"}} {
		in, err := Find(paths, Options{})
		check(t, err)
		targets, err := in.Targets("out.xlsx")
		check(t, err)
		c, err := in.Read(t.Context(), 1<<30)
		check(t, err)
		failsWith(t, c.Write(t.Context(), targets[0], io.Discard, keeping(without())), "16,384 columns")
	}
}
