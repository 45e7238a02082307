package corpus

import (
	"cmp"
	"slices"
	"strings"
)

// dotted turns a path such as $.turns[0].text into turns.0.text.
func dotted(path string) string {
	return strings.TrimLeft(strings.NewReplacer("[", ".", "]", "").Replace(path), "$.")
}

// within returns what is left of a path after a name that starts it.
func within(path, name string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, name)
	if !ok || rest == "" {
		return rest, ok
	}
	return strings.CutPrefix(rest, ".")
}

// askForPaths returns the columns with the names in the options that none has yet,
// since those may be paths, or appear only in a later record. It dots the paths.
func askForPaths(columns []column, opts *Options) []column {
	ask := func(want *string) {
		if _, isPosition := position(*want); *want == "" || isPosition || named(columns, *want) != nil {
			return
		}
		*want = cmp.Or(dotted(*want), *want)
		if named(columns, *want) == nil {
			columns = append(columns, column{name: *want, nested: true})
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
