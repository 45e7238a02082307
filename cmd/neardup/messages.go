package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
)

// sayRead opens the closing lines with what was read.
func (j *job) sayRead(stats engine.Stats) {
	source := describeFiles(j.inputs)
	if j.pool != nil {
		source += fmt.Sprintf(", against %s from %s", number(stats.Against), describeFiles(j.poolInputs))
	}
	say("Read %s from %s; the run took %s.", count(stats.Records, "record"), source, duration(time.Since(j.start)))
	for _, note := range j.notes {
		say("%s", note)
	}
	for _, path := range j.cutShort {
		say("The reader of %s left before the end. The other outputs are complete.", outputName(path))
	}
	if malformed := j.records.Malformed(); malformed > 0 {
		say("Passed over %s.", count(malformed, "malformed record"))
	}
	if empty := stats.Empty - j.records.Malformed(); empty > 0 {
		say("Passed over %s with no text to compare.", count(empty, "record"))
	}
	if stats.TooLong > 0 {
		say("Checked %s of over %s characters for copies only: too long for the %s preset. To compare them, run with --preset document.",
			count(stats.TooLong, "record"), number(stats.Settings.LongestText), stats.Settings.Preset)
	}
}

func outputName(path string) string {
	if path == "-" {
		return "standard output"
	}
	return path
}

func describeFiles(in *corpus.Inputs) string {
	switch paths := in.Paths(); {
	case len(paths) != 1:
		return count(len(paths), "file")
	case paths[0] == "-":
		return "standard input"
	default:
		return paths[0]
	}
}

func (j *job) saySettings(stats engine.Stats) {
	say("Settings: %s.", describeMatch(j.options, stats.Settings))
	say("Recall: %s.", describeSearch(stats.Settings))
	switch a := stats.Audit; {
	case a == nil:
	case a.Pairs == 0:
		say("Audit: none of the %s sampled has a partner, so there was no recall to measure.", count(a.Sampled, "record"))
	default:
		say("Audit: the run found %s of the %s that an exact search finds for %s: recall %s, between %s and %s with 99%% confidence.",
			number(a.Found), count(a.Pairs, "pair"), count(a.Sampled, "record"), chance(a.Recall), chance(a.Low), chance(a.High))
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
	return fmt.Sprintf("%s of %s find a pair at the threshold with chance %s", count(s.Bands, "band"), count(s.Rows, "row"), chance(s.Recall))
}

// chance rounds down, so that a near certainty is never shown as 1.
func chance(p float64) string { return strconv.FormatFloat(math.Floor(p*1e4)/1e4, 'f', 4, 64) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// number groups the digits of a count in threes.
func number[T int | int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func duration(d time.Duration) string {
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", 1000*d.Seconds())
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func mebibytes(n int64) string { return number((n+1<<19)>>20) + " MiB" }
