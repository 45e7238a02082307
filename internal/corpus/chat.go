package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/content"
)

// A turn is one message of a chat, in whichever layout it came.
type turn struct {
	speaker string
	says    []byte   // a string, a list of parts, or nil
	calls   []byte   // of tools, or nil
	others  []member // that are no bookkeeping
}

// The speakers that the layouts have in common.
const (
	system    = systemColumn
	user      = "user"
	assistant = "assistant"
)

// toolCalls follows the name of a chat's column, to name its calls as content.
const toolCalls = ".tool_calls"

func isRoleKey(name string) bool { return name == "role" || name == "from" || name == "speaker" }

func speaker(role string) string {
	switch role = strings.ToLower(role); role {
	case "human", "prompter":
		return user
	case "gpt", "chatgpt", "bot", "model", "ai":
		return assistant
	case "developer":
		return system
	case "observation", "function":
		return "tool"
	}
	return role
}

// turnOf reads the filled members of an object, if they have a role and something said.
func turnOf(members []member) (t turn, ok bool) {
	if !slices.ContainsFunc(members, func(m member) bool { return isRoleKey(m.name) && m.value[0] == '"' }) {
		return t, false
	}
	for _, m := range members {
		switch {
		case t.speaker == "" && isRoleKey(m.name):
			t.speaker = speaker(plainString(m.value))
		case t.says == nil && (m.name == "content" || m.name == "value" || m.name == "text" || m.name == "parts"):
			t.says = m.value
		case t.calls == nil && (m.name == "tool_calls" || m.name == "function_call"):
			t.calls = m.value
		default:
			t.others = append(t.others, m)
		}
	}
	// An object with another role may be no turn at all, so nothing of it is passed over.
	if t.speaker == user || t.speaker == assistant || t.speaker == system || t.speaker == "tool" {
		t.others = slices.DeleteFunc(t.others, func(m member) bool {
			return m.name == "tool_call_id" || m.name != "weight" && roleOfName(m.name) == bookkeeping
		})
	}
	// A turn whose words are compared apart, or missing, is left with a well-known speaker.
	return t, t.says != nil || t.calls != nil || t.speaker == user || t.speaker == assistant || t.speaker == system
}

// turnsOf returns nil unless all of the values are turns.
func turnsOf(values [][]byte) (turns []turn) {
	for _, value := range values {
		t, ok := turnOf(filledMembers(value))
		if !ok {
			return nil
		}
		turns = append(turns, t)
	}
	return turns
}

// writeSaying writes what a turn says, and the tools that it calls.
// It returns where those calls start.
func (s *textWriter) writeSaying(t turn) (callsFrom int) {
	start := len(s.scratch)
	part := func() {
		if len(s.scratch) > start {
			s.scratch = append(s.scratch, listSeparator...)
		}
	}
	for _, said := range elementsOrItself(t.says) {
		part()
		s.writePart(said)
	}
	callsFrom = len(s.scratch)
	for _, call := range elementsOrItself(t.calls) {
		part()
		// Each call gets a random id.
		s.writeObject(slices.DeleteFunc(filledMembers(call), func(m member) bool { return m.name == "id" }))
		if call[0] != '{' {
			s.write(call)
		}
	}
	return callsFrom
}

// writePart writes a text, or for a picture and the like a digest, which adds little to a similarity.
func (s *textWriter) writePart(part []byte) {
	members := slices.DeleteFunc(filledMembers(part), func(m member) bool { return m.name == "type" })
	switch {
	case part[0] != '{':
		s.write(part)
	case len(members) == 1 && members[0].name == "text":
		s.write(members[0].value)
	default:
		const longestShown = 200
		from := len(s.scratch)
		s.write(part)
		if len(s.scratch)-from > longestShown {
			s.scratch = content.AppendDigest(s.scratch[:from], s.scratch[from:])
		}
	}
}

func elementsOrItself(value []byte) [][]byte {
	switch {
	case value == nil:
		return nil
	case value[0] == '[':
		return elementsOf(value)
	}
	return [][]byte{value}
}

// appendTurns appends a cell for each turn of a chat. The system prompt is content
// instead: it must agree, but would make all chats alike.
func (p *picker) appendTurns(cells [][]byte, turns []turn, column string) [][]byte {
	p.declare(system)
	expected := user
	for k, t := range turns {
		from := len(p.scratch)
		if t.speaker != expected && t.speaker != system {
			p.scratch = append(p.scratch, t.speaker+": "...)
		}
		callsFrom := p.writeSaying(t)
		if t.calls != nil && p.wants(column+toolCalls) {
			// To a program, a capital or a mark in an argument is no matter of spelling.
			calls := bytes.Join(bytes.Fields(p.scratch[callsFrom:]), nil)
			p.addContent(column+toolCalls, content.AppendDigest(nil, calls))
		}
		switch said := p.scratch[from:]; t.speaker {
		case system:
			p.addContent(system, said)
		case assistant:
			cells, expected = append(cells, said), user
		default:
			cells, expected = append(cells, said), assistant
		}
		for _, m := range t.others {
			if name := column + "." + m.name; p.wants(name) && len(p.content(m.value)) > 0 {
				p.addContent(name, fmt.Appendf(nil, "turn %d: %s", k, p.content(m.value)))
			}
		}
	}
	return cells
}

// isChat reports whether a value is a list of turns.
func isChat(value []byte) bool { return turnsOf(elementsOf(value)) != nil }

// startsWithTurn tells a chat from a list of chats, without reading all of it.
func startsWithTurn(list []byte) bool {
	s := jsonScanner{data: list[1:]}
	return list[0] == '[' && s.peek() == '{' && turnsOf([][]byte{s.value()}) != nil
}
