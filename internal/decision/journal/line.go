package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/base/jsonl"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/text/content"
)

// The versions of a line, by what each has added.
const (
	firstVersion   = 1
	contentVersion = 2
	scopesVersion  = 3 // edit, kind and record
	latestVersion  = scopesVersion
)

type line struct {
	Version  int                `json:"version"`
	Decision decision.Judgement `json:"decision"`
	A        *string            `json:"a,omitzero"`
	B        *string            `json:"b,omitzero"`
	ContentA *content.Cells     `json:"a_content,omitzero"`
	ContentB *content.Cells     `json:"b_content,omitzero"`
	Keep     decision.Side      `json:"keep,omitempty"`
	Scope    scope              `json:"scope,omitempty"`
	// These may be a user's own keys, of any type, in lines of earlier versions.
	Kind     any `json:"kind,omitzero"`
	Batch    any `json:"neardup_batch,omitzero"`
	Inferred any `json:"neardup_inferred,omitzero"`
}

type scope string

const (
	pairScope       scope = "pair"
	differenceScope scope = "difference"
	editScope       scope = "edit" // a difference at any place
	kindScope       scope = "kind"
	recordScope     scope = "record"
)

// parseAsAppended is a fast path for the commonest lines that Append writes. It makes
// BenchmarkRead five times as fast.
func parseAsAppended(text string, d *decision.Decision) bool {
	s := jsonl.Scan(text)
	d.Judgement, d.A, d.B = decision.Judgement(s.Text(`{"version":1,"decision":`)), s.Text(`,"a":`), s.Text(`,"b":`)
	if s.Skip(`,"keep":`) {
		d.Keep = decision.Side(s.Text(""))
	}
	d.ByDifference = s.Skip(`,"scope":"` + string(differenceScope) + `"`)
	if s.Skip(`,"neardup_batch":`) {
		d.Batch = int32(s.Number(""))
	}
	d.Inferred = s.Skip(`,"neardup_inferred":true`)
	s.Expect("}")
	d.A, d.B = decision.FromVersion1(d.A), decision.FromVersion1(d.B)
	return s.Done() && d.Valid()
}

var errTorn = errors.New("the line is cut short")

// parse takes any spelling of a decision, and returns none for a blank line.
func parse(text string) (decision.Decision, error) {
	if strings.TrimSpace(text) == "" {
		return decision.Decision{}, nil
	}
	// A power cut can leave zeros in place of a line's end.
	text = strings.TrimRight(text, "\x00")
	var l line
	err := json.Unmarshal([]byte(text), &l)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return decision.Decision{}, errTorn
	case !utf8.ValidString(text):
		return decision.Decision{}, errors.New("the line is not UTF-8; save the file as UTF-8")
	case l.Version > latestVersion:
		return decision.Decision{}, fmt.Errorf("this decision has version %d, and needs a newer neardup", l.Version)
	case err != nil:
		return decision.Decision{}, fmt.Errorf("this is not a decision (%w); mend the line or delete it", err)
	}
	d, isComplete := l.decision()
	if !isComplete || !d.Valid() {
		return decision.Decision{}, fmt.Errorf("this is not a decision; write it like %s, or delete it", l.example())
	}
	return d, nil
}

func (l *line) example() string {
	switch l.Scope {
	case kindScope:
		return `{"version":3,"decision":"different","scope":"kind","kind":"numbers"}`
	case recordScope:
		return `{"version":3,"decision":"different","scope":"record","a":"…"}`
	case editScope:
		return `{"version":3,"decision":"same","scope":"edit","a":"…","b":"…"}`
	}
	return `{"version":1,"decision":"same","a":"…","b":"…"}`
}

func (l *line) decision() (d decision.Decision, isComplete bool) {
	d = decision.Decision{Judgement: l.Decision, Keep: l.Keep, Inferred: l.Inferred == true}
	batch, _ := l.Batch.(float64)
	d.Batch = int32(batch)
	d.A, d.B = *cmp.Or(l.A, new(string)), *cmp.Or(l.B, new(string))
	if l.Version == firstVersion {
		d.A, d.B = decision.FromVersion1(d.A), decision.FromVersion1(d.B)
	} else {
		d.WithContent = l.ContentA != nil || l.ContentB != nil
		d.ContentA, d.ContentB = *cmp.Or(l.ContentA, new(content.Cells)), *cmp.Or(l.ContentB, new(content.Cells))
	}
	hasTexts := l.A != nil && l.B != nil
	switch cmp.Or(l.Scope, pairScope) {
	case pairScope:
		isComplete = hasTexts
	case differenceScope:
		d.ByDifference, isComplete = true, hasTexts
	case editScope:
		d.ByDifference, d.Anywhere, isComplete = true, true, hasTexts
	case kindScope:
		kind, _ := l.Kind.(string)
		d.Kind, isComplete = decision.Kind(kind), kind != ""
	case recordScope:
		d.OnRecord, isComplete = true, l.A != nil
	}
	return d, isComplete && l.Version >= l.Scope.since()
}

// since is the first version that has the scope.
func (s scope) since() int {
	if s == editScope || s == kindScope || s == recordScope {
		return scopesVersion
	}
	return firstVersion
}

func lineOf(d decision.Decision) line {
	l := line{Decision: d.Judgement, A: &d.A, B: &d.B, Keep: d.Keep}
	switch {
	case d.Kind != "":
		l.Scope, l.Kind, l.A, l.B = kindScope, d.Kind, nil, nil
	case d.OnRecord:
		l.Scope = recordScope
	case d.Anywhere:
		l.Scope = editScope
	case d.ByDifference:
		l.Scope = differenceScope
	}
	if d.Batch != 0 {
		l.Batch = d.Batch
	}
	if d.Inferred {
		l.Inferred = true
	}
	if d.SawContent() {
		l.ContentA, l.ContentB = &d.ContentA, &d.ContentB
	}
	l.Version = l.Scope.since()
	if d.SawContent() || strings.Contains(d.A+d.B, decision.ListMark) {
		l.Version = max(l.Version, contentVersion)
	}
	return l
}
