package review

import (
	"bytes"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/report/forecast"
	"github.com/neardup/neardup/internal/text/normalize"
)

// A filter says which pairs are listed, and how. Its zero value lets everything pass.
type filter struct {
	Status   status `json:"status"`
	Verdict  string `json:"verdict"`
	Bin      *int   `json:"bin"` // of the histogram
	Search   string `json:"search"`
	Order    order  `json:"order"`
	Anywhere bool   `json:"anywhere"` // differences are listed without their place
}

type status string

func (s status) admits(of state) bool {
	switch s {
	case "open":
		return of == open
	case "settled":
		return of == same || of == different || of == isNew
	case "dropped":
		return of == same || of == dropped
	}
	return of != past
}

// An order that is neither of these has the commonest first, and among those the likeliest.
type order string

const (
	likeliestFirst   order = "likeliest"
	leastLikelyFirst order = "unlikeliest"
)

// rank is less for what comes first.
func (o order) rank(likelihood float64) float64 {
	if o == leastLikelyFirst {
		return likelihood
	}
	return -likelihood
}

// compile returns the test for all of a filter but its status. That is left
// out so that a row stays in sight once it is settled.
func (b *Board) compile(f filter) func(*pair) bool {
	finds := b.newSearch(f.Search)
	return func(p *pair) bool {
		return (f.Verdict == "" || p.verdict.String() == f.Verdict) &&
			(f.Bin == nil || binOf(p.verdict, p.similarity) == *f.Bin) &&
			(finds.isEmpty() || finds.record(b.Records[p.own]) || finds.record(b.Records[p.match]))
	}
}

// A search finds ids, and parts of texts in any spelling. It holds scratch memory.
type search struct {
	typed, id, folded string
	normalizer        *normalize.Normalizer
	fold              normalize.Text
	bytes             []byte
}

func (b *Board) newSearch(typed string) *search {
	s := &search{typed: strings.TrimSpace(typed), normalizer: b.Reading.NewNormalizer(b.Reading.Normalize)}
	s.id = strings.TrimLeft(s.typed, "#＃")
	if s.id == s.typed { // #12 must not find every text with a 12
		s.fold, _ = s.normalizer.Fold(s.fold, s.typed)
		s.folded = s.fold.String()
	}
	return s
}

func (s *search) isEmpty() bool { return s.typed == "" }

func (s *search) record(r forecast.Record) bool {
	return slices.ContainsFunc(r.IDs, s.isID) || s.text(r.Text) || strings.Contains(string(r.Content), s.typed)
}

// isID also takes the line alone of an id that names its file.
func (s *search) isID(id string) bool {
	rest, endsSo := strings.CutSuffix(id, s.id)
	return endsSo && s.id != "" && (rest == "" || strings.HasSuffix(rest, ":"))
}

func (s *search) text(text string) bool {
	if strings.Contains(text, s.typed) {
		return true
	}
	if s.folded == "" {
		return false
	}
	s.fold, _ = s.normalizer.Fold(s.fold, text)
	s.bytes = s.fold.AppendUTF8(s.bytes[:0])
	return bytes.Contains(s.bytes, []byte(s.folded))
}
