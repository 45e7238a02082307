package main

import (
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
)

// sayDecontaminated gives the closing lines of decontaminate.
func sayDecontaminated(r job.DecontaminateResult, spec *job.DecontaminateSpec) {
	sayFilesRead(r.Run, r.Records, r.Against, r.Malformed)
	for _, b := range r.Benchmarks {
		sayBenchmark(b)
	}
	dropped, kept, output := phrase.Number(r.Dropped), phrase.Number(r.Kept), outputName(spec.Output)
	switch {
	case !r.Written:
		say("Would drop %s and keep %s. No records were written.", dropped, kept)
	case spec.Annotate:
		say("Marked %s as dropped, and wrote every record to %s.", dropped, output)
	default:
		say("Dropped %s%s, and wrote %s to %s.", dropped, "", kept, output)
	}
	if spec.CleanTest != "" {
		say("The items that were not found are in %s.", outputName(spec.CleanTest))
	}
	if r.Settings.Threshold == 0 {
		say("Settings: shingle %s, and any shared run is enough.", r.Settings.Shingle)
	} else {
		say("Settings: shingle %s, coverage of at least %v.", r.Settings.Shingle, r.Settings.Threshold)
	}
	if r.Report != "" && r.Dropped > 0 {
		say("The item and the passage for each are in %s.", outputName(r.Report))
	}
}

func sayBenchmark(b job.BenchmarkTally) {
	share := 100 * float64(b.Found) / float64(max(b.Items, 1))
	say("%s: found %s of %s (%.1f%%), in %s.",
		outputName(b.Path), phrase.Number(b.Found), counted(b.Items, "item"), share, counted(b.Records, "record"))
	if b.Short > 0 {
		say("  Too short to search for, and so matched only against a whole field or turn: %s.", phrase.Number(b.Short))
	}
	if b.WholeOnly > 0 {
		say("  With few words of their own, and so found only if unchanged: %s.", phrase.Number(b.WholeOnly))
	}
	if b.Empty > 0 {
		say("  With no words to search for: %s.", phrase.Number(b.Empty))
	}
}
