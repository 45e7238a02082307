package pick

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
)

// A path leads into a nested value of JSON or Parquet, in steps parted by dots:
//
//	name        the member of that name, or in a list, that member of each element
//	2, -1       an element, from 0 at the start or from -1 at the end
//	*           every element or member
//	role=user   the elements that have this member; an index may follow

// follow appends the parts of a JSON value that a path leads to.
func follow(found [][]byte, value []byte, path string) [][]byte {
	if path == "" {
		return append(found, value)
	}
	step, rest, _ := strings.Cut(path, ".")
	if value[0] == '{' {
		for _, m := range jsonscan.MembersOf(value) {
			if after, ok := column.Within(path, m.Name); ok {
				found = follow(found, m.Value, after)
			} else if step == "*" {
				found = follow(found, m.Value, rest)
			}
		}
		return found
	}
	elements := jsonscan.ElementsOf(value)
	if name, wanted, chooses := strings.Cut(step, "="); chooses {
		elements = slices.DeleteFunc(elements, func(element []byte) bool { return !hasMember(element, name, wanted) })
		path = rest
		step, rest, _ = strings.Cut(path, ".")
	}
	index, err := strconv.Atoi(step)
	if index < 0 {
		index += len(elements)
	}
	switch {
	case step == "*":
		path = rest
	case err != nil:
	case 0 <= index && index < len(elements):
		elements, path = elements[index:index+1], rest
	default:
		return found
	}
	for _, element := range elements {
		found = follow(found, element, path)
	}
	return found
}

// hasMember takes a role by any of its names, so that one path serves every layout of a chat.
func hasMember(object []byte, name, wanted string) bool {
	wanted = strings.Trim(wanted, `"'`)
	return slices.ContainsFunc(jsonscan.MembersOf(object), func(m jsonscan.Member) bool {
		if isRoleKey(name) {
			return isRoleKey(m.Name) && speaker(jsonscan.PlainString(m.Value)) == speaker(wanted)
		}
		return m.Name == name && jsonscan.PlainString(m.Value) == wanted
	})
}

// leaveOut returns a copy of a JSON value in which null stands for some of its parts.
func leaveOut(value []byte, parts [][]byte) []byte {
	start := func(part []byte) int { return cap(value) - cap(part) }
	slices.SortFunc(parts, func(a, b []byte) int { return cmp.Or(start(a)-start(b), len(b)-len(a)) })
	var rest []byte
	copied := 0
	for _, part := range parts {
		if start(part) >= copied { // or else it lies within the part before
			rest = append(rest, value[copied:start(part)]...)
			rest = append(rest, "null"...)
			copied = start(part) + len(part)
		}
	}
	return append(rest, value[copied:]...)
}
