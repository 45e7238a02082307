//go:build linux

package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/neardup/neardup/engine"
)

// A contest is a job that neardup and some rivals all do.
type contest struct {
	command string // neardup's, with %s for the input
	recall  recallSource
	lead    float64 // how many times as long as neardup a rival must take
}

// keptFolder is where a contestant that removes records leaves the others, as JSON Lines with their ids.
const keptFolder = "out.kept"

var (
	// The drivers of these do the job of `neardup pairs --normalize none`.
	listing = &contest{command: "pairs %s"}
	// The rivals know neither wordings nor conflicts, and drop whatever is similar.
	deduplicating = &contest{
		command: "dedup %s -o " + keptFolder + "/ --drop similar --conflicts off --rules none",
		recall:  byDrops,
		lead:    5,
	}
	decontaminating = &contest{
		command: "decontaminate %s --against " + testSet + " -o " + keptFolder + "/",
		recall:  byPlants,
		lead:    5,
	}
)

// on returns neardup's job on an input, and then the rivals'.
func (c *contest) on(input string, t tier) []job {
	ours := job{command: fmt.Sprintf(c.command, input), tier: t, recall: c.recall}
	jobs := []job{ours}
	for _, r := range rivals {
		if r.does == c {
			jobs = append(jobs, job{
				command: r.name + " " + input,
				tier:    t,
				recall:  c.recall,
				goal:    goal{lead: c.lead},
				versus:  ours.command,
			})
		}
	}
	return jobs
}

// listersOn has the reference in the place of neardup's own row, which stands in another group.
func listersOn(input string, t tier) []job {
	jobs := listing.on(input, t)
	jobs[0].versus = jobs[0].command
	jobs[0].command += byReference
	return jobs
}

const byReference = " --method reference"

// Left to themselves, the peers that list pairs weigh a missed pair like a wasted comparison,
// and miss half of the pairs at the threshold. They get a banding with neardup's recall.
const (
	peerRecall = 0.999
	peerRows   = 4
)

// A peerTask spells out for a rival the preset that neardup picks for an input.
type peerTask struct {
	input     string
	preset    engine.Preset
	unit      string // of a shingle
	length    int
	threshold float64
}

func peerTaskFor(input string) peerTask {
	if strings.Contains(input, "docs") {
		return peerTask{input, engine.Document, "word", 5, 0.8}
	}
	return peerTask{input, engine.Question, "char", 2, 0.7}
}

func (t peerTask) language() string { return t.input[:2] }
func (t peerTask) isChinese() bool  { return t.language() == "zh" }
func (t peerTask) shingle() string  { return fmt.Sprint(t.unit, ":", t.length) }
func (t peerTask) banding() string  { return fmt.Sprintf("%d bands of %d", t.bands(), peerRows) }

func (t peerTask) bands() int {
	return int(math.Ceil(math.Log(1-peerRecall) / math.Log(1-math.Pow(t.threshold, peerRows))))
}

// listingArguments are FILE SHINGLE THRESHOLD BANDS ROWS.
func (t peerTask) listingArguments() []string {
	return []string{t.input, t.shingle(), fmt.Sprint(t.threshold), fmt.Sprint(t.bands()), fmt.Sprint(peerRows)}
}

// driverArguments are SHARDS KEPT LANGUAGE SHINGLE THRESHOLD.
func (t peerTask) driverArguments() []string {
	return []string{t.input, keptFolder, t.language(), t.shingle(), fmt.Sprint(t.threshold)}
}

// testSetArguments are SHARDS KEPT LANGUAGE TESTS.
func (t peerTask) testSetArguments() []string {
	return []string{t.input, keptFolder, t.language(), testSet}
}
