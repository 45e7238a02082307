package companion

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/wording"
)

// Search is the rest of what it takes to repeat the run on the companion's records.
type Search struct {
	Against     int             `json:"against"` // the positions that are the pool's
	OnlyAgainst bool            `json:"only_against,omitzero"`
	Drop        verdict.Verdict `json:"drop"`
	Conflicts   bool            `json:"conflicts"`
	Rules       *wording.Rules  `json:"rules"`
	LongestText int             `json:"longest_text"`
	Method      pipeline.Method `json:"method"`
	Bands       int             `json:"bands"`
	Rows        int             `json:"rows"`
	Seed        uint64          `json:"seed,string"`
}

// SetSearch notes the settings of a run with a pool of some size.
func (h *Header) SetSearch(s pipeline.Settings, rules *wording.Rules, against int) {
	h.Preset, h.Shingle, h.Threshold, h.Verbatim = string(s.Preset), s.Shingle.String(), s.Threshold, s.Verbatim
	h.Search = &Search{
		against, s.OnlyAgainst, s.Drop, s.Conflicts, rules, s.LongestText, s.Method, s.Bands, s.Rows, s.Seed,
	}
}

// Plan returns the run's settings, and how it read its records, for so many threads.
func (f *File) Plan(threads int) (pipeline.Plan, *record.Source, error) {
	search := f.Search
	if search == nil {
		search = f.guessSearch()
	}
	spec, err := f.spec(search)
	spec.Threads = threads
	settings, settleErr := spec.Settle(nil)
	if err := cmp.Or(err, settleErr); err != nil {
		return pipeline.Plan{}, nil, fmt.Errorf("%w (%w)", damaged(f.Path, 1), err)
	}
	settings.LongestText = search.LongestText
	reading := spec.Reading(settings)
	reading.Columns = content.NewColumns(f.Agree, f.AgainstAgree)
	reading.Wording.HasOptions = f.HasOptions
	return pipeline.Plan{Settings: settings}, reading.Of(nil, 0, settings.Threads), nil
}

func (h *Header) spec(search *Search) (spec pipeline.Spec, err error) {
	spec = pipeline.Spec{
		Preset:    cmp.Or(pipeline.Preset(h.Preset), pipeline.Question),
		Threshold: h.Threshold,
		Verbatim:  h.Verbatim,
		Drop:      search.Drop,
		Conflicts: pipeline.Off,
		Rules:     search.Rules,
		Seed:      search.Seed,

		OnlyAgainst: search.OnlyAgainst,
	}
	if search.Conflicts {
		spec.Conflicts = pipeline.On
	}
	switch {
	case search.Method == pipeline.Exact, search.Method == pipeline.Reference: // which is too slow to repeat
		spec.Method = pipeline.Exact
	case search.Bands > 0:
		spec.Bands, spec.Rows = search.Bands, search.Rows
	default:
		spec.Recall = guessedRecall
	}
	for _, source := range h.Ignore {
		pattern, err := regexp.Compile(source)
		if err != nil {
			return spec, err
		}
		spec.Ignore = append(spec.Ignore, pattern)
	}
	if h.Shingle != "" {
		err = spec.Shingle.UnmarshalText([]byte(h.Shingle))
	}
	return spec, err
}

// InKeepOrder returns each record that the file has, once.
func (f *File) InKeepOrder() []Record {
	if f.Search == nil {
		f.guessPositions()
	}
	uses := make([]int, 0, 2*len(f.Rows)+len(f.Bystanders))
	for i := range f.Rows {
		uses = append(uses, f.Rows[i].Position, f.Rows[i].MatchPosition)
	}
	for i := range f.Bystanders {
		uses = append(uses, f.Bystanders[i].Position)
	}
	positions, places := record.Renumber(uses)
	records := make([]Record, len(positions))
	for i := range f.Rows {
		row := &f.Rows[i]
		match, own := row.Records()
		records[places[2*i]] = Record{own, row.ID, row.Position}
		records[places[2*i+1]] = Record{match, row.MatchID, row.MatchPosition}
	}
	for i, bystander := range f.Bystanders {
		records[places[2*len(f.Rows)+i]] = bystander
	}
	return records
}
