package pick

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/text/content"
)

// A turn is one message of a chat, in whichever layout it came.
type turn struct {
	speaker string
	says    []byte            // a string, a list of parts, or nil
	calls   []byte            // of tools, or nil
	others  []jsonscan.Member // that are no bookkeeping
}

// The speakers that the layouts have in common.
const (
	system    = column.System
	user      = "user"
	assistant = "assistant"
)

// toolCalls follows the name of a chat's column, to name its calls as content.
const toolCalls = ".tool_calls"

func isRoleKey(name string) bool { return name == "role" || name == "from" || name == "speaker" }

func speaker(role string) string {
	role = strings.ToLower(role)
	switch role {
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
func turnOf(members []jsonscan.Member) (t turn, ok bool) {
	if !slices.ContainsFunc(members, func(m jsonscan.Member) bool { return isRoleKey(m.Name) && m.Value[0] == '"' }) {
		return t, false
	}
	for _, m := range members {
		switch {
		case t.speaker == "" && isRoleKey(m.Name):
			t.speaker = speaker(jsonscan.PlainString(m.Value))
		case t.says == nil && (m.Name == "content" || m.Name == "value" || m.Name == "text" || m.Name == "parts"):
			t.says = m.Value
		case t.calls == nil && (m.Name == "tool_calls" || m.Name == "function_call"):
			t.calls = m.Value
		default:
			t.others = append(t.others, m)
		}
	}
	// An object with another role may be no turn at all, so nothing of it is passed over.
	if t.speaker == user || t.speaker == assistant || t.speaker == system || t.speaker == "tool" {
		t.others = slices.DeleteFunc(t.others, func(m jsonscan.Member) bool {
			return m.Name == "tool_call_id" || m.Name != "weight" && column.RoleOfName(m.Name) == column.Bookkeeping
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
			s.scratch = append(s.scratch, column.ListSeparator...)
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
		s.writeObject(slices.DeleteFunc(filledMembers(call), func(m jsonscan.Member) bool { return m.Name == "id" }))
		if call[0] != '{' {
			s.write(call)
		}
	}
	return callsFrom
}

// writePart writes a text, or for a picture and the like a digest, which adds little to a similarity.
func (s *textWriter) writePart(part []byte) {
	members := slices.DeleteFunc(filledMembers(part), func(m jsonscan.Member) bool { return m.Name == "type" })
	switch {
	case part[0] != '{':
		s.write(part)
	case len(members) == 1 && members[0].Name == "text":
		s.write(members[0].Value)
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
		return jsonscan.ElementsOf(value)
	}
	return [][]byte{value}
}

// appendTurns appends a cell for each turn of a chat. The system prompt is content
// instead: it must agree, but would make all chats alike.
func (p *Picker) appendTurns(cells [][]byte, turns []turn, column string) [][]byte {
	p.Declare(system)
	expected := user
	for k, t := range turns {
		from := len(p.scratch)
		if t.speaker != expected && t.speaker != system {
			p.scratch = append(p.scratch, t.speaker+": "...)
		}
		callsFrom := p.writeSaying(t)
		if t.calls != nil && p.Wants(column+toolCalls) {
			// To a program, a capital or a mark in an argument is no matter of spelling.
			calls := bytes.Join(bytes.Fields(p.scratch[callsFrom:]), nil)
			p.AddContent(column+toolCalls, content.AppendDigest(nil, calls))
		}
		switch said := p.scratch[from:]; t.speaker {
		case system:
			p.AddContent(system, said)
		case assistant:
			cells, expected = append(cells, said), user
		default:
			cells, expected = append(cells, said), assistant
		}
		for _, m := range t.others {
			if name := column + "." + m.Name; p.Wants(name) && len(p.Content(m.Value)) > 0 {
				p.AddContent(name, fmt.Appendf(nil, "turn %d: %s", k, p.Content(m.Value)))
			}
		}
	}
	return cells
}

// IsChat reports whether a value is a list of turns.
func IsChat(value []byte) bool { return turnsOf(jsonscan.ElementsOf(value)) != nil }

// StartsWithTurn tells a chat from a list of chats, without reading all of it.
func StartsWithTurn(list []byte) bool {
	s := jsonscan.Scanner{Data: list[1:]}
	return list[0] == '[' && s.Peek() == '{' && turnsOf([][]byte{s.Value()}) != nil
}
