package main

import (
	"cmp"
	"context"
	"runtime"
	"strings"

	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/report/sheet"
)

// importSheet records the decisions that were filled into a report.
func importSheet(ctx context.Context, run *companion.File, reportPath, decisionsPath, encoding string) error {
	result, err := sheet.Import(ctx, run, reportPath, decisionsPath, encoding, runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	for _, line := range describeImport(result, reportPath, decisionsPath) {
		say("%s", line)
	}
	return nil
}

func describeImport(r sheet.Result, reportPath, decisionsPath string) []string {
	if cmp.Or(r.Recorded, r.Known, r.Overruled, r.Futile) == 0 {
		return []string{"Found no decisions in " + reportPath +
			". Write same, different or new in its decision column, save it, and import it again."}
	}
	recorded := "Recorded " + phrase.Count(r.Recorded, "decision") + " in " + decisionsPath
	if r.Known > 0 {
		recorded += ", which had " + phrase.Number(r.Known) + " already"
	}
	lines := []string{recorded + "."}
	add := func(verb string, rows int, rest string) {
		if rows > 0 {
			lines = append(lines, verb+" "+phrase.Count(rows, "row")+" "+rest)
		}
	}
	if len(r.Reversing) > 0 {
		const mostShown = 10
		lines = append(lines, "Of those, "+phrase.Number(len(r.Reversing))+" reversed an earlier decision: "+
			strings.Join(r.Reversing[:min(len(r.Reversing), mostShown)], "; ")+".")
	}
	add("Passed over", r.Repeated, "with the same texts and decision as an earlier row.")
	add("Passed over", r.Overruled, "imported before and decided otherwise since. The later decision stands.")
	add("Passed over", r.Futile, `with "different" for identical texts, the first at `+r.FirstFutile+
		". No decision keeps an exact copy; change its text in the input.")
	add("Left", r.Undecided, "open, as marked.")
	add("Added", r.Following, "whose keeper the sheet drops, as the same as that keeper's own.")
	add("Took", r.Unchecked, "by the ids alone, as there were no texts to show that the sheet is from the latest run.")
	if cmp.Or(r.Recorded, r.Known, r.Overruled) > 0 {
		lines = append(lines, "Next, apply the decisions: "+r.Run.Rerun(decisionsPath))
	}
	return lines
}
