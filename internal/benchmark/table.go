//go:build linux

package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
)

const legend = `
Times are medians and peaks are maxima; a job is not run again once it has taken %v.
Threads: %d, but one for datasketch and the reference.
Python's time is from frame to frame; its memory is that of the larger of its two processes.
Recall is the share of the pairs of --method exact that a row lists, copies included; for the peers, with
--normalize none. ≈ marks the estimate of --audit in an untimed run, copies aside. It is blank where no pairs
are listed, and for the 4 GB.
Where records are dropped, a drop is wrong if --method exact gives the record no partner at the threshold. Recall is
the right drops, as a share of those and of the kept records that still match an earlier kept one. The measure is
neardup's, so a rival that cuts words otherwise is wrong near the threshold, but hardly below 0.5. In decontamination,
recall is the share of the planted records that a row removes. A rival's memory is that of its largest process.
The library's time is that of the call alone; its memory includes the slice.
An index's time is that of building it from 99 lines in 100. It is then asked about the others, one at a time, and
about as many copies of its own. The server's load comes from 16 connections on the same cores.
`

// table lays the results out in Markdown.
func table(groups []group, r *results) string {
	var b strings.Builder
	row := func(cells ...string) { fmt.Fprintf(&b, "| %s |\n", strings.Join(cells, " | ")) }
	row("Command", "ms", "U", "MiB", "Recall", "Must reach", "Notes")
	b.WriteString("|---|--:|--:|--:|--:|---|---|\n")
	row(code("sort -u "+unitInput), figure(r.unit.median().elapsed.Seconds()*1000), "1", "", "", "", "")
	for _, g := range groups {
		row("**"+g.title+"**", "", "", "", "", "", "")
		for _, j := range g.jobs {
			row(r.cells(j)...)
		}
	}
	fmt.Fprintf(&b, legend, enough, runtime.GOMAXPROCS(0))
	return b.String()
}

func (r *results) cells(j job) []string {
	o := r.outcomes[j.command]
	if o.lacks != "" {
		return []string{code(j.command), "", "", "", "", "", "skipped: " + o.lacks}
	} else if o.err != nil {
		return []string{code(j.command), "", "", "", "", "", "**failed**"}
	}
	spent, units, ratio := o.median(), o.over(&r.unit), 0.0
	if baseline := r.outcomes[j.baseline()]; baseline != nil && baseline.timed() {
		ratio = o.over(baseline)
	}
	mebibytes := float64(spent.peak) / (1 << 20)
	peak := fmt.Sprintf("%.0f", mebibytes)
	if spent.inherited {
		peak = "≤ " + peak
	}
	noted := notes(j, o, ratio)
	if spent.asked != nil {
		noted = strings.Join(r.indexNotes(j), ", ")
	}
	return []string{
		code(j.command), fmt.Sprintf("%.0f", spent.elapsed.Seconds()*1000), figure(units), peak, o.score.Recall,
		j.goal.judge(units, ratio, mebibytes), noted,
	}
}

func notes(j job, o *outcome, ratio float64) string {
	var notes []string
	switch {
	case ratio == 0:
	case j.isRival():
		notes = append(notes, figure(ratio)+" × neardup")
	case j.isLimited():
		notes = append(notes, figure(ratio)+" × in memory", "same bytes")
	default:
		notes = append(notes, figure(ratio)+" × "+code(j.baseline()))
	}
	notes = append(notes, o.score.Note)
	if r := j.rival(); r != nil && r.note != nil {
		notes = append(notes, r.note(peerTaskFor(j.input())))
	}
	// Either spoils the comparison with a twin.
	if j.isLimited() && !o.output.spilled {
		notes = append(notes, "did not spill")
	} else if !j.isLimited() && o.output.spilled {
		notes = append(notes, "**spilled**")
	}
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")
}

func code(command string) string { return "`" + strings.ReplaceAll(command, "|", `\|`) + "`" }

// figure keeps three digits, with at most three after the point.
func figure(x float64) string {
	decimals := 2 - int(math.Floor(math.Log10(x)))
	return fmt.Sprintf("%.*f", min(max(decimals, 0), 3), x)
}
