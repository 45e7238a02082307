//go:build linux

package main

import (
	"fmt"
	"math"
	"runtime"
	"strings"
)

const legend = `
Times are medians and peaks are maxima; a job is not run again once it has taken %v.
Threads: %d, but one for datasketch and the reference.
Recall is the share of the pairs of --method exact that a row lists, copies included; for the peers, with
--normalize none. ≈ marks the estimate of --audit in an untimed run, copies aside. It is blank where no pairs
are listed, and for the 4 GB.
The library's time is that of the call alone; its memory includes the slice.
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
	if o.skipped {
		return []string{code(j.command), "", "", "", "", "", "skipped: set `DATASKETCH_PYTHON`"}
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
	return []string{
		code(j.command), fmt.Sprintf("%.0f", spent.elapsed.Seconds()*1000), figure(units), peak, o.recall,
		j.goal.judge(units, ratio, mebibytes), notes(j, o, ratio),
	}
}

func notes(j job, o *outcome, ratio float64) string {
	var notes []string
	if ratio > 0 && j.isRival() {
		notes = append(notes, figure(ratio)+" × neardup")
	} else if ratio > 0 && j.isLimited() {
		notes = append(notes, figure(ratio)+" × in memory", "same bytes")
	} else if ratio > 0 {
		notes = append(notes, figure(ratio)+" × "+code(j.baseline()))
	}
	if j.isPeer() {
		notes = append(notes, fmt.Sprintf("%d bands of %d", peerTaskFor(j.input()).bands(), peerRows))
	}
	// Either spoils the comparison with a twin.
	if j.isLimited() && !o.output.spilled {
		notes = append(notes, "did not spill")
	} else if !j.isLimited() && o.output.spilled {
		notes = append(notes, "**spilled**")
	}
	return strings.Join(notes, ", ")
}

func code(command string) string { return "`" + strings.ReplaceAll(command, "|", `\|`) + "`" }

// figure keeps three digits, with at most three after the point.
func figure(x float64) string {
	decimals := 2 - int(math.Floor(math.Log10(x)))
	return fmt.Sprintf("%.*f", min(max(decimals, 0), 3), x)
}
