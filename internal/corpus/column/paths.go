package column

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/corpus/reading"
)

// Dotted turns a path such as $.turns[0].text into turns.0.text.
func Dotted(path string) string {
	return strings.TrimLeft(strings.NewReplacer("[", ".", "]", "").Replace(path), "$.")
}

// Within returns what is left of a path after a name that starts it.
func Within(path, name string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, name)
	if !ok || rest == "" {
		return rest, ok
	}
	return strings.CutPrefix(rest, ".")
}

// AskForPaths returns the columns with the names in the options that none has yet,
// since those may be paths, or appear only in a later record. It dots the paths.
func AskForPaths(columns []Column, opts *reading.Options) []Column {
	ask := func(want *string) {
		if _, isPosition := Position(*want); *want == "" || isPosition || named(columns, *want) != nil {
			return
		}
		*want = cmp.Or(Dotted(*want), *want)
		if named(columns, *want) == nil {
			columns = append(columns, Column{Name: *want, Nested: true})
		}
	}
	ask(&opts.ID)
	ask(&opts.Rank)
	for _, list := range []*[]string{&opts.Text, &opts.Agree.Columns, &opts.Agree.Disregard} {
		*list = slices.Clone(*list)
		for i := range *list {
			ask(&(*list)[i])
		}
	}
	return columns
}
