package companion

import (
	"os"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/wording"
)

// This file makes up, from the rows and the command, for what versions 1 and 2 did not keep.

// guessedRecall is so high that whatever the run's own banding found is found again.
const guessedRecall = 1 - 1e-7

func (f *File) guessSearch() *Search {
	search := &Search{Drop: verdict.Same, Conflicts: f.Preset != string(pipeline.Document), Rules: f.guessRules()}
	if drop, isNamed := verdict.Named(f.flag(option.Drop)); isNamed {
		search.Drop = drop
	}
	if conflicts := f.flag(option.Conflicts); conflicts != "" {
		search.Conflicts = conflicts == string(pipeline.On)
	}
	for _, row := range f.Rows { // the flag may have stood in a configuration
		if row.Dropped && !row.Decided && verdict.Describe(row.Verdict).Droppable {
			search.Drop = min(search.Drop, row.Verdict)
		}
	}
	return search
}

// guessRules returns nil, for the built-in ones, if the run's own cannot be read.
func (h *Header) guessRules() *wording.Rules {
	path := h.flag(option.Rules)
	if path == wording.NoRules {
		return new(wording.Rules)
	}
	path = h.pathOf(path)
	if publish.IsStream(path) {
		return nil
	}
	text, _ := os.ReadFile(path)
	rules, _ := wording.BuiltIn().With(string(text))
	return rules
}

// flag returns the value that the command gave a flag, or "".
func (h *Header) flag(name option.Name) (value string) {
	for i, word := range h.Command {
		if rest, isJoined := strings.CutPrefix(word, name.String()+"="); isJoined {
			value = rest
		} else if word == name.String() && i+1 < len(h.Command) {
			value = h.Command[i+1]
		}
	}
	return value
}

// takeLinesForPositions does so if the ids are the lines or rows of one file, and that was the keep order.
func (f *File) takeLinesForPositions() bool {
	if f.flag(option.Keep)+f.flag(option.ID)+f.flag("config") != "" {
		return false
	}
	for i := range f.Rows {
		row := &f.Rows[i]
		own, ownErr := strconv.ParseUint(row.ID, 10, 31)
		match, matchErr := strconv.ParseUint(row.MatchID, 10, 31)
		if ownErr != nil || matchErr != nil || row.Against {
			return false
		}
		row.Position, row.MatchPosition = int(own), int(match)
	}
	return true
}

// guessPositions otherwise puts the records in the order of the rows, but each after its match.
func (f *File) guessPositions() {
	if f.takeLinesForPositions() {
		return
	}
	type name struct {
		id string
		record.Record
	}
	matchOf := func(row int) name {
		match, _ := f.Rows[row].Records()
		return name{f.Rows[row].MatchID, match}
	}
	positions, rowOf, next := map[name]int{}, map[name]int{}, 0
	for i := range f.Rows {
		_, own := f.Rows[i].Records()
		if _, met := rowOf[name{f.Rows[i].ID, own}]; !met && (name{f.Rows[i].ID, own}) != matchOf(i) {
			rowOf[name{f.Rows[i].ID, own}] = i
		}
		if _, met := positions[matchOf(i)]; !met && f.Rows[i].Against {
			positions[matchOf(i)] = next
			next++
		}
	}
	begun := make([]bool, len(f.Rows))
	var place func(i int)
	place = func(i int) {
		begun[i] = true
		match := matchOf(i)
		if above, hasRow := rowOf[match]; hasRow && !begun[above] {
			place(above)
		}
		if _, met := positions[match]; !met {
			positions[match] = next
			next++
		}
		row := &f.Rows[i]
		row.MatchPosition, row.Position = positions[match], next
		next++
		_, own := row.Records()
		if _, met := positions[name{row.ID, own}]; !met {
			positions[name{row.ID, own}] = row.Position
		}
	}
	for i := range f.Rows {
		if !begun[i] {
			place(i)
		}
	}
}
