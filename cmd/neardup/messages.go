package main

import (
	"cmp"
	"math"
	"strconv"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
)

// sayRead opens the closing lines with what was read.
func sayRead(r job.Result) {
	sayFilesRead(r.Run, r.Records, r.Against, r.Malformed)
	if r.Empty > 0 {
		say("Passed over %s with no text to compare.", counted(r.Empty, "record"))
	}
	if stats := r.Stats; stats.TooLong > 0 {
		say("Checked %s of over %s characters for copies only: too long for the %s preset. To compare them, "+
			"run with --preset document.",
			counted(stats.TooLong, "record"), phrase.Number(stats.Settings.LongestText), stats.Settings.Preset)
	}
}

func sayFilesRead(r job.Run, records, inPool, malformed int) {
	against := ""
	if r.PoolPaths != nil {
		against = words(", against %s from %s", phrase.Number(inPool), describeFiles(r.PoolPaths))
	}
	say("Read %s from %s%s; the run took %s.",
		counted(records, "record"), describeFiles(r.InputPaths), against, duration(r.Took))
	for _, note := range r.Notes {
		say("%s", translateNote(note))
	}
	for _, path := range r.CutShort {
		say("The reader of %s left before the end. The other outputs are complete.", outputName(path))
	}
	if malformed > 0 {
		say("Passed over %s.", counted(malformed, "malformed record"))
	}
}

func outputName(path string) string {
	if path == "-" {
		return translate("standard output")
	}
	return path
}

func describeFiles(paths []string) string {
	switch {
	case len(paths) != 1:
		return counted(len(paths), "file")
	case paths[0] == "-":
		return translate("standard input")
	default:
		return paths[0]
	}
}

func saySettings(options engine.Options, stats engine.Stats) {
	say("Settings: %s.", describeMatch(options, stats.Settings))
	say("Recall: %s.", describeSearch(stats.Settings))
	switch a := stats.Audit; {
	case a == nil:
	case a.Pairs == 0:
		say("Audit: none of the %s sampled has a partner, so there was no recall to measure.",
			counted(a.Sampled, "record"))
	default:
		say("Audit: the run found %s of the %s that an exact search finds for %s: recall %s, "+
			"between %s and %s with 99%% confidence.",
			phrase.Number(a.Found), counted(a.Pairs, "pair"), counted(a.Sampled, "record"), chance(a.Recall),
			chance(a.Low), chance(a.High))
	}
}

func describeMatch(o engine.Options, s engine.Settings) string {
	preset := words("preset %s", s.Preset)
	if cmp.Or(o.Preset, engine.Auto) == engine.Auto {
		preset += translate(" (by typical length)")
	}
	if s.Verbatim {
		preset += translate(", no normalising")
	}
	return words("%s, shingle %s, threshold %v", preset, s.Shingle, s.Threshold)
}

func describeSearch(s engine.Settings) string {
	if s.Method == engine.Exact {
		return translate("the exact method finds every pair")
	}
	return words("%s of %s find a pair at the threshold with chance %s",
		counted(s.Bands, "band"), counted(s.Rows, "row"), chance(s.Recall))
}

// chance rounds down, so that a near certainty is never shown as 1.
func chance(p float64) string { return strconv.FormatFloat(math.Floor(p*1e4)/1e4, 'f', 4, 64) }

func mebibytes(n int64) string { return phrase.Number((n+1<<19)>>20) + " MiB" }
