package docx

import (
	"cmp"
	"strconv"
	"strings"
)

const levels = 9

// numbering counts the paragraphs of lists as Word does.
type numbering struct {
	styles styles
	lists  map[string]*list
}

// A list is a definition with its own overrides. The lists of one definition count together.
type list struct {
	*counters
	levels   [levels]*node
	starts   [levels]int
	restarts [levels]bool // at the list's next paragraph of that level
}

type counters struct {
	values  [levels]int
	started [levels]bool
}

func newNumbering(root *node, s styles) *numbering {
	definitions, byStyle := map[string]*node{}, map[string]*node{}
	for _, definition := range root.all("abstractNum") {
		definitions[definition.attr("abstractNumId")] = definition
		byStyle[definition.value("styleLink")] = definition
	}
	n := &numbering{s, map[string]*list{}}
	shared := map[*node]*counters{}
	for _, num := range root.all("num") {
		definition := definitions[num.value("abstractNumId")]
		if style := definition.value("numStyleLink"); style != "" {
			definition = byStyle[style]
		}
		if shared[definition] == nil {
			shared[definition] = new(counters)
		}
		n.lists[num.attr("numId")] = newList(num, definition, shared[definition])
	}
	return n
}

func newList(num, definition *node, shared *counters) *list {
	l := &list{counters: shared}
	for _, level := range definition.all("lvl") {
		k := levelOf(level.attr("ilvl"))
		l.levels[k] = level
		l.starts[k] = integer(level.value("start"))
	}
	for _, override := range num.all("lvlOverride") {
		k, level := levelOf(override.attr("ilvl")), override.child("lvl")
		l.levels[k] = cmp.Or(level, l.levels[k])
		if start := cmp.Or(override.child("startOverride"), level.child("start")); start != nil {
			l.starts[k] = integer(start.attr("val"))
		}
		l.restarts[k] = override.child("startOverride") != nil
	}
	return l
}

func levelOf(text string) int { return min(max(integer(text), 0), levels-1) }

// next counts a paragraph, and returns its label with a space, or "".
func (n *numbering) next(settings *node, style string) string {
	setting := func(name string) *node {
		return cmp.Or(settings.child("numPr").child(name), n.styles.setting(style, "pPr", "numPr", name))
	}
	id := setting("numId").attr("val")
	l := n.lists[id]
	if l == nil || id == "0" {
		return ""
	}
	k := levelOf(setting("ilvl").attr("val"))
	for other, level := range l.levels {
		if setting("ilvl") == nil && style != "" && level.value("pStyle") == style {
			k = other
		}
	}
	l.count(k)
	if label := l.label(k); label != "" {
		return label + " " // without which "1." and "5 is" would make a decimal
	}
	return ""
}

func (l *list) count(k int) {
	l.values[k]++
	for upper := range k + 1 {
		if !l.started[upper] || upper == k && l.restarts[k] {
			l.values[upper] = l.starts[upper]
		}
		l.started[upper] = true
	}
	l.restarts[k] = false
	for deeper := k + 1; deeper < levels; deeper++ {
		after := l.levels[deeper].child("lvlRestart")
		if after == nil || k < integer(after.attr("val")) {
			l.started[deeper] = false
		}
	}
}

func (l *list) label(k int) string {
	level := l.levels[k]
	label := level.value("lvlText")
	if level.value("numFmt") == "bullet" && label != "" {
		return "•"
	}
	for upper := range k + 1 {
		format := l.levels[upper].find("numFmt").attr("val")
		if level.child("isLgl").isOn() {
			format = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(upper+1), numeral(l.values[upper], format))
	}
	return strings.TrimSpace(label)
}
