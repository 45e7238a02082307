package job

import (
	"maps"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
)

// Outcome is the part of the summary that only Dedup has.
type Outcome struct {
	Kept int `json:"kept"`
	Tally
	Decided   int                       `json:"dropped_by_decision"`
	Removed   float64                   `json:"share_removed"` // from 0 to 1
	Largest   []LargeGroup              `json:"largest_groups"`
	Verdicts  map[engine.Verdict]*Tally `json:"verdicts"`          // those that are decided aside
	Content   *ContentTally             `json:"content,omitempty"` // nil without content columns
	Inputs    []InputTally              `json:"inputs"`
	Written   bool                      `json:"written"` // false for a dry run, and past the DropLimit
	Overruled []Overruled               `json:"overruled_decisions,omitempty"`
	Torn      []int                     `json:"torn_decision_lines,omitempty"`
}

// Tally counts findings.
type Tally struct {
	Dropped int `json:"dropped"`
	Held    int `json:"held"`
}

func (t *Tally) add(f *engine.Finding) {
	if f.Dropped {
		t.Dropped++
	} else {
		t.Held++
	}
}

// InputTally counts the records of one file.
type InputTally struct {
	Path    string `json:"path"`
	Records int    `json:"records"`
	Kept    int    `json:"kept"`
	Tally
}

// Overruled is a line of the decisions file that could not be followed.
type Overruled struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// ContentTally counts the records that only their content kept from being dropped.
type ContentTally struct {
	Held     int            `json:"held"`
	ByColumn map[string]int `json:"held_by_column"` // has every column that had to agree
}

func newContentTally(columns []string) *ContentTally {
	t := &ContentTally{ByColumn: map[string]int{}}
	for _, name := range columns {
		t.ByColumn[name] = 0
	}
	return t
}

func (t *ContentTally) count(columns []string) {
	t.Held++
	for _, name := range columns {
		t.ByColumn[name]++
	}
}

func (t *ContentTally) add(other *ContentTally) {
	t.Held += other.Held
	for name, held := range other.ByColumn {
		t.ByColumn[t.listedAs(name)] += held
	}
}

// listedAs returns the name under which a column is listed, where the inputs have several for it.
func (t *ContentTally) listedAs(name string) string {
	if _, isListed := t.ByColumn[name]; isListed {
		return name
	}
	for _, listed := range slices.Sorted(maps.Keys(t.ByColumn)) {
		if content.AreAlike(listed, name) {
			return listed
		}
	}
	return name
}

// outcomeOf counts all but the ContentTally and the groups, which are filled in as they are written.
func (j *dedupJob) outcomeOf(found result) (*Outcome, error) {
	o := &Outcome{Verdicts: map[engine.Verdict]*Tally{}}
	if columns := j.records.ContentColumns(); len(columns) > 0 {
		o.Content = newContentTally(columns)
	}
	byVerdict := make([]Tally, verdict.Same+1)
	for _, v := range verdict.Matches() {
		o.Verdicts[v] = &byVerdict[v]
	}
	for file, path := range j.inputs.Paths() {
		o.Inputs = append(o.Inputs, InputTally{Path: path, Records: j.records.RecordsIn(file)})
	}
	const step = 1 << 14
	file, end := 0, o.Inputs[0].Records
	for from := 0; from < found.Findings(); from += step {
		findings, _, err := found.Read(from, min(from+step, found.Findings()))
		if err != nil {
			return nil, err
		}
		for k := range findings {
			f := &findings[k]
			for f.Record >= end {
				file++
				end += o.Inputs[file].Records
			}
			o.Inputs[file].add(f)
			if f.Decided {
				o.Decided++
			} else {
				byVerdict[f.Verdict].add(f)
			}
		}
	}
	for file := range o.Inputs {
		in := &o.Inputs[file]
		in.Kept = in.Records - in.Dropped
		o.Kept += in.Kept
		o.Dropped += in.Dropped
		o.Held += in.Held
	}
	o.Removed = float64(o.Dropped) / float64(max(o.Kept+o.Dropped, 1))
	if j.journal != nil {
		o.Torn = j.journal.Torn
	}
	for _, clash := range found.overruled() {
		o.Overruled = append(o.Overruled, Overruled{j.journal.Lines[clash.Decision], clash.Reason})
	}
	return o, nil
}
