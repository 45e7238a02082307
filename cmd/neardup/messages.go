package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
)

// sayRead opens the closing lines with what was read.
func sayRead(r job.Result) {
	source, stats := describeFiles(r.InputPaths), r.Stats
	if r.PoolPaths != nil {
		source += fmt.Sprintf(", against %s from %s", phrase.Number(r.Against), describeFiles(r.PoolPaths))
	}
	say("Read %s from %s; the run took %s.", phrase.Count(r.Records, "record"), source, phrase.Duration(r.Took))
	for _, note := range r.Notes {
		say("%s", note)
	}
	for _, path := range r.CutShort {
		say("The reader of %s left before the end. The other outputs are complete.", outputName(path))
	}
	if r.Malformed > 0 {
		say("Passed over %s.", phrase.Count(r.Malformed, "malformed record"))
	}
	if r.Empty > 0 {
		say("Passed over %s with no text to compare.", phrase.Count(r.Empty, "record"))
	}
	if stats.TooLong > 0 {
		say("Checked %s of over %s characters for copies only: too long for the %s preset. To compare them, "+
			"run with --preset document.",
			phrase.Count(stats.TooLong, "record"), phrase.Number(stats.Settings.LongestText), stats.Settings.Preset)
	}
}

func outputName(path string) string {
	if path == "-" {
		return "standard output"
	}
	return path
}

func describeFiles(paths []string) string {
	switch {
	case len(paths) != 1:
		return phrase.Count(len(paths), "file")
	case paths[0] == "-":
		return "standard input"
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
			phrase.Count(a.Sampled, "record"))
	default:
		say("Audit: the run found %s of the %s that an exact search finds for %s: recall %s, "+
			"between %s and %s with 99%% confidence.",
			phrase.Number(a.Found), phrase.Count(a.Pairs, "pair"), phrase.Count(a.Sampled, "record"), chance(a.Recall),
			chance(a.Low), chance(a.High))
	}
}

func describeMatch(o engine.Options, s engine.Settings) string {
	preset := "preset " + string(s.Preset)
	if cmp.Or(o.Preset, engine.Auto) == engine.Auto {
		preset += " (by typical length)"
	}
	if s.Verbatim {
		preset += ", no normalising"
	}
	return fmt.Sprintf("%s, shingle %s, threshold %v", preset, s.Shingle, s.Threshold)
}

func describeSearch(s engine.Settings) string {
	if s.Method == engine.Exact {
		return "the exact method finds every pair"
	}
	return fmt.Sprintf("%s of %s find a pair at the threshold with chance %s",
		phrase.Count(s.Bands, "band"), phrase.Count(s.Rows, "row"), chance(s.Recall))
}

// chance rounds down, so that a near certainty is never shown as 1.
func chance(p float64) string { return strconv.FormatFloat(math.Floor(p*1e4)/1e4, 'f', 4, 64) }

func mebibytes(n int64) string { return phrase.Number((n+1<<19)>>20) + " MiB" }
