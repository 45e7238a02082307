// Package wording rewrites texts to one wording, by rules that name equivalent
// phrases, and openings and endings that say nothing.
package wording

import (
	_ "embed" // for the built-in rules
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

//go:embed builtin.txt
var builtIn string

// NoRules stands in place of a path for no wording rules at all.
const NoRules = "none"

// Rules is a list of wording rules. The zero value has none.
type Rules struct {
	equivalents       [][]string
	openings, endings []string
	// These make variants.
	alike   [][]string
	fillers []string
	steps   Steps
	source  string // all the lines that were read
}

// BuiltIn returns the rules that labelled question pairs support.
func BuiltIn() *Rules {
	rules, err := new(Rules).With(builtIn)
	if err != nil {
		panic(err)
	}
	return rules
}

// With returns these rules, or for nil the built-in ones, and the ones in text, one a line:
//
//	# a comment
//	怎么 = 如何 = 怎样
//	opening: 请问, 你好
//	ending: 呀, 呢
//	可以 ~ 能
//	filler: 的, the
func (r *Rules) With(text string) (*Rules, error) {
	if r == nil {
		r = BuiltIn()
	}
	all := *r
	all.source += "\n" + text
	all.equivalents, all.alike = slices.Clone(r.equivalents), slices.Clone(r.alike)
	all.openings, all.endings, all.fillers = slices.Clone(r.openings), slices.Clone(r.endings), slices.Clone(r.fillers)
	// A Chinese keyboard types the separators full-width.
	plain := strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n",
		"＝", "=", "：", ":", "，", ",", "、", ",", "＃", "#", "～", "~")
	for i, line := range strings.Split(plain.Replace(text), "\n") {
		if problem := all.add(line); problem != "" {
			return nil, fmt.Errorf("line %d: %s", i+1, problem)
		}
	}
	return &all, nil
}

// MarshalText gives the rules as With reads them.
func (r *Rules) MarshalText() ([]byte, error) { return []byte(r.source), nil }

// UnmarshalText replaces the rules by those in a text.
func (r *Rules) UnmarshalText(text []byte) error {
	read, err := new(Rules).With(string(text))
	if err != nil {
		return err
	}
	*r = *read
	return nil
}

func (r *Rules) add(line string) (problem string) {
	if !utf8.ValidString(line) {
		return "not valid UTF-8; save the file as UTF-8"
	}
	line, _, _ = strings.Cut(" "+strings.Join(strings.Fields(line), " "), " #") // C# is no comment
	line = strings.TrimSpace(line)
	if line == "" {
		return ""
	}
	var phrases []string
	switch kind, list, _ := strings.Cut(line, ":"); strings.ToLower(strings.TrimSpace(kind)) {
	case "opening":
		phrases = split(list, ",")
		r.openings = append(r.openings, phrases...)
	case "ending":
		phrases = split(list, ",")
		r.endings = append(r.endings, phrases...)
	case "filler":
		phrases = split(list, ",")
		r.fillers = append(r.fillers, phrases...)
	case "even out":
		return r.addSteps(split(list, ","))
	default:
		phrases = split(line, "=")
		rules := &r.equivalents
		if len(phrases) < 2 {
			phrases, rules = split(line, "~"), &r.alike
		}
		if len(phrases) < 2 {
			return `not a rule; write "PHRASE = PHRASE", "PHRASE ~ PHRASE", ` +
				`or "opening:", "ending:" or "filler:" and a phrase`
		}
		*rules = append(*rules, phrases)
	}
	if slices.Contains(phrases, "") {
		return "a phrase is empty; remove the spare separator"
	}
	return ""
}

// addSteps turns each on, or after "no" off.
func (r *Rules) addSteps(names []string) (problem string) {
	for _, name := range names {
		name, isOff := strings.CutPrefix(strings.ToLower(name), "no ")
		step := stepNamed(name)
		switch {
		case step == 0:
			return fmt.Sprintf("%q cannot be evened out; write script, markup, numbering, options or variants, "+
				`with "no" in front to turn it off`, name)
		case isOff:
			r.steps &^= step
		default:
			r.steps |= step
		}
	}
	return ""
}

func split(list, separator string) []string {
	phrases := strings.Split(list, separator)
	for i := range phrases {
		phrases[i] = strings.TrimSpace(phrases[i])
	}
	return phrases
}
