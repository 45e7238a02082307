package main

import (
	"fmt"
	"strings"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/publish"
)

// outcome is the part of the summary that only dedup has.
type outcome struct {
	tally
	Decided   int                              `json:"dropped_by_decision"`
	Verdicts  map[engine.Verdict]*verdictTally `json:"verdicts"`
	Content   *contentTally                    `json:"content,omitempty"` // nil without content columns
	Inputs    []inputTally                     `json:"inputs"`
	Written   bool                             `json:"written"` // false for --dry-run, and when --max-drop stops the run
	Overruled []overruled                      `json:"overruled_decisions,omitempty"`
	Torn      []int                            `json:"torn_decision_lines,omitempty"`
}

type tally struct {
	Kept int `json:"kept"`
	verdictTally
}

type verdictTally struct {
	Dropped int `json:"dropped"`
	Held    int `json:"held"`
}

type inputTally struct {
	Path    string `json:"path"`
	Records int    `json:"records"`
	tally
}

type overruled struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

var verdicts = []engine.Verdict{engine.Same, engine.Reworded, engine.Similar, engine.Conflict}

func (t *verdictTally) add(f *engine.Finding) {
	if f.Dropped {
		t.Dropped++
	} else {
		t.Held++
	}
}

func (j *dedupJob) outcomeOf(result *dedupResult) (*outcome, error) {
	o := &outcome{Verdicts: map[engine.Verdict]*verdictTally{}}
	if columns := j.records.ContentColumns(); len(columns) > 0 {
		o.Content = newContentTally(columns)
	}
	var byVerdict [engine.Same + 1]verdictTally
	for _, v := range verdicts {
		o.Verdicts[v] = &byVerdict[v]
	}
	for file, path := range j.inputs.Paths() {
		o.Inputs = append(o.Inputs, inputTally{Path: path, Records: j.records.RecordsIn(file)})
	}
	const step = 1 << 14
	file, end := 0, o.Inputs[0].Records
	for from := 0; from < result.Findings(); from += step {
		findings, _, err := result.Read(from, min(from+step, result.Findings()))
		if err != nil {
			return nil, err
		}
		for k := range findings {
			f := &findings[k]
			for ; f.Record >= end; end += o.Inputs[file].Records {
				file++
			}
			if o.Inputs[file].add(f); f.Decided {
				o.Decided++
			} else {
				byVerdict[f.Verdict].add(f)
			}
		}
	}
	for file := range o.Inputs {
		in := &o.Inputs[file]
		in.Kept = in.Records - in.Dropped
		o.Kept, o.Dropped, o.Held = o.Kept+in.Kept, o.Dropped+in.Dropped, o.Held+in.Held
	}
	if j.journal != nil {
		o.Torn = j.journal.Torn
	}
	for _, clash := range result.overruled {
		o.Overruled = append(o.Overruled, overruled{j.journal.Lines[clash.Decision], clash.Reason})
	}
	return o, nil
}

// breakdown lists the counts that are not zero, as in " (3 same, 1 similar)".
func (o *outcome) breakdown(of func(*verdictTally) int, decided int) string {
	var parts []string
	for _, v := range verdicts {
		if n := of(o.Verdicts[v]); n > 0 {
			parts = append(parts, fmt.Sprint(number(n), " ", v))
		}
	}
	if decided > 0 {
		parts = append(parts, number(decided)+" by decision")
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

func (j *dedupJob) sayOutcome(stats engine.Stats, o *outcome) {
	j.sayRead(stats)
	dropped := number(o.Dropped) + o.breakdown(func(t *verdictTally) int { return t.Dropped }, o.Decided)
	held, why := number(o.Held), o.breakdown(func(t *verdictTally) int { return t.Held }, 0)
	switch {
	case !o.Written:
		say("Would drop %s and keep %s, holding %s of those for review%s. No records were written.", dropped, number(o.Kept), held, why)
	case j.annotate:
		say("Marked %s as dropped and %s as held, and wrote every record to %s.", dropped, held+why, outputName(j.output.path))
	case j.held.path != "":
		say("Dropped %s, and wrote %s to %s.", dropped, number(o.Kept-o.Held), outputName(j.output.path))
		say("Held %s for review%s, in %s.", held, why, outputName(j.held.path))
	default:
		say("Dropped %s, and wrote %s to %s.", dropped, number(o.Kept), outputName(j.output.path))
		if o.Held > 0 {
			say("Held %s of those for review%s.", held, why)
		}
	}
	j.sayContent(o.Content)
	j.sayDecisions(o)
	j.saySettings(stats)

	switch {
	case j.report == "" && j.output.path == "":
		say("No report was written, since there is no -o to name it after. To get one, add --report FILE.")
	case j.report == "":
		say("No report was written, since the output is no file. To get one, add --report FILE.")
	case publish.IsStream(j.report):
	case o.Held > 0:
		say("Next: settle the held records with `neardup review %s`, or read that report in a spreadsheet.", companion.ShellLine(j.report))
	case o.Dropped > 0:
		say("Nothing needs review. %s lists what was dropped.", j.report)
	case stats.Records > 1 && j.journal == nil:
		say("Nothing matched. `neardup plan` shows what a lower --threshold would find.")
	}
}

func (j *dedupJob) sayDecisions(o *outcome) {
	if j.forgotten != "" {
		say("This run did not follow the decisions in %s. To apply them, add %s.", j.forgotten, companion.ShellLine("--decisions", j.forgotten))
	}
	if j.journal == nil {
		return
	}
	say("Read %s from %s.", count(len(j.journal.Decisions), "decision"), j.decisions)
	for _, line := range o.Torn { // a person's work is lost, which --quiet must not hide
		complain(fmt.Sprintf("%s, line %d: passed over, since it is cut short.", j.decisions, line))
	}
	const shown = 5
	for _, clash := range o.Overruled[:min(len(o.Overruled), shown)] {
		say("%s, line %d: a record was kept, since %s.", j.decisions, clash.Line, clash.Reason)
	}
	if len(o.Overruled) > shown {
		say("%s in all ended that way; --summary lists them.", count(len(o.Overruled), "decision"))
	}
}
