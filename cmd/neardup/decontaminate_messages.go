package main

import (
	"fmt"

	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
)

// sayDecontaminated gives the closing lines of decontaminate.
func sayDecontaminated(r job.DecontaminateResult, spec *job.DecontaminateSpec) {
	sayFilesRead(r.Run, r.Records, r.Against, r.Malformed)
	sayBenchmarks(r.Benchmarks, r.Dropped)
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

// sayBenchmarks leaves out those without a find if they are many. The total still counts them.
func sayBenchmarks(benchmarks []job.BenchmarkTally, dropped int) {
	const mostInFull = 10
	total := job.BenchmarkTally{Records: dropped}
	for _, b := range benchmarks {
		if b.Found > 0 || len(benchmarks) <= mostInFull {
			sayBenchmark(outputName(b.Path), b)
		}
		total.Items += b.Items
		total.Found += b.Found
		total.Short += b.Short
		total.WholeOnly += b.WholeOnly
		total.Empty += b.Empty
		total.Alike += b.Alike
	}
	if len(benchmarks) > 1 {
		sayBenchmark(fmt.Sprintf(translate("All %s benchmarks"), phrase.Number(len(benchmarks))), total)
	}
}

func sayBenchmark(name string, b job.BenchmarkTally) {
	share := 100 * float64(b.Found) / float64(max(b.Items, 1))
	say("%s: found %s of %s (%.1f%%), in %s.",
		name, phrase.Number(b.Found), counted(b.Items, "item"), share, counted(b.Records, "record"))
	if b.Short > 0 {
		say("  Too short to search for, and so matched only against a whole field or turn: %s.", phrase.Number(b.Short))
	}
	if b.WholeOnly > 0 {
		say("  With few words of their own, and so found only if unchanged: %s.", phrase.Number(b.WholeOnly))
	}
	if b.Alike > 0 {
		say("  Different from other items only in symbols, and so never found: %s.", phrase.Number(b.Alike))
	}
	if b.Empty > 0 {
		say("  With no words to search for: %s.", phrase.Number(b.Empty))
	}
}
