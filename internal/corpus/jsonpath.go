package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A path leads into a nested value of JSON or Parquet, in steps parted by dots:
//
//	name        the member of that name, or in a list, that member of each element
//	2, -1       an element, from 0 at the start or from -1 at the end
//	*           every element or member
//	role=user   the elements that have this member; an index may follow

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

// follow appends the parts of a JSON value that a path leads to.
func follow(found [][]byte, value []byte, path string) [][]byte {
	if path == "" {
		return append(found, value)
	}
	step, rest, _ := strings.Cut(path, ".")
	if value[0] == '{' {
		for _, m := range membersOf(value) {
			if after, ok := within(path, m.name); ok {
				found = follow(found, m.value, after)
			} else if step == "*" {
				found = follow(found, m.value, rest)
			}
		}
		return found
	}
	elements := elementsOf(value)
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
	return slices.ContainsFunc(membersOf(object), func(m member) bool {
		if isRoleKey(name) {
			return isRoleKey(m.name) && speaker(plainString(m.value)) == speaker(wanted)
		}
		return m.name == name && plainString(m.value) == wanted
	})
}

// A member is a named part of a JSON object.
type member struct {
	name  string
	value []byte
}

// membersOf returns none for any value but an object.
func membersOf(value []byte) (members []member) {
	if value[0] == '{' {
		s := jsonScanner{data: value}
		s.members(func(name, value []byte) { members = append(members, member{view(name), value}) })
	}
	return members
}

// elementsOf returns none for any value but a list.
func elementsOf(value []byte) (elements [][]byte) {
	if value[0] == '[' {
		s := jsonScanner{data: value}
		s.each(func([]byte) { elements = append(elements, s.value()) })
	}
	return elements
}

// plainString returns a scalar without its quotes, for comparing with a name.
func plainString(value []byte) string {
	if value[0] != '"' {
		return view(value)
	}
	text, _ := appendUnescaped(nil, value[1:len(value)-1])
	return view(text)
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
