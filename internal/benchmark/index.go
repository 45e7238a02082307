//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/neardup/neardup/engine"
)

// An index's row has the time to build it, and in its notes what follows from askedFile.
const (
	ownIndex  = "engine.Index"
	ownServer = "serve"

	askedFile = "out.asked"
)

// What an index must reach, besides its goal.
const (
	slowestMedian = 20 * time.Microsecond
	slowestTail   = time.Millisecond
	fewestAnswers = 10_000 // a second, from the server
	leastLead     = 5      // over a peer
)

var indexing = &contest{command: ownIndex + " %s", lead: leastLead}

func indexJobs() []job {
	jobs := []job{
		{command: ownIndex + " zh-questions.txt", goal: goal{units: 2, mebibytes: 400}},
		{command: ownServer + " zh-questions.txt"},
	}
	for _, name := range []string{
		"en-questions", "endings", "numbered", "near-misses", "long-numbers", "sums-200000", "links-200000",
	} {
		jobs = append(jobs, job{command: ownIndex + " " + name + ".txt"})
	}
	return slices.Concat(jobs, indexing.on("zh-100000.txt", quick), indexing.on("zh-questions.txt", slowest)[1:])
}

func indexArguments(peer string) func(peerTask) []string {
	return func(t peerTask) []string { return append([]string{peer}, t.listingArguments()...) }
}

// asked is how an index has answered. The peers' driver writes the same fields.
type asked struct {
	Median    time.Duration `json:"median"`
	Tail      time.Duration `json:"tail"`       // the 99th percentile
	OfCopies  time.Duration `json:"of_copies"`  // the median for texts that are in the pool
	PerSecond float64       `json:"per_second"` // only of the server
}

// holdOut takes every hundredth line out of a pool, to be asked about. It reuses the memory of lines.
func holdOut(lines []string) (pool, questions []string) {
	const every = 100
	pool = lines[:0]
	for i, line := range lines {
		if i%every == every-1 {
			questions = append(questions, line)
		} else {
			pool = append(pool, line)
		}
	}
	return pool, questions
}

// timeIndex builds an index of a file's lines, and asks it about one at a time.
func timeIndex(path string) error {
	lines, err := readLines(path)
	if err != nil {
		return err
	}
	pool, questions := holdOut(lines)
	start := time.Now()
	index, err := engine.NewIndex(context.Background(), engine.Slice(pool), engine.Options{})
	if err != nil {
		return err
	}
	built := time.Since(start)

	var copies []string
	for i := range questions {
		copies = append(copies, pool[i*len(pool)/len(questions)])
	}
	times, err := timeMatches(index, questions)
	timesOfCopies, copiesErr := timeMatches(index, copies)
	if err := errors.Join(err, copiesErr); err != nil {
		return err
	}
	answered := asked{Median: percentile(times, 50), Tail: percentile(times, 99)}
	answered.OfCopies = percentile(timesOfCopies, 50)
	return answered.write(built)
}

func timeMatches(index *engine.Index, texts []string) (times []time.Duration, _ error) {
	for _, text := range texts {
		start := time.Now()
		_, _, err := index.Match(context.Background(), engine.Record{Text: text})
		if err != nil {
			return nil, err
		}
		times = append(times, time.Since(start))
	}
	return times, nil
}

func percentile(times []time.Duration, p int) time.Duration {
	slices.Sort(times)
	return times[len(times)*p/100]
}

func (a asked) write(built time.Duration) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(askedFile, data, 0o666), os.WriteFile(elapsedFile, []byte(built.String()), 0o666))
}

// readAsked returns nil if the job that has just run is no index.
func readAsked(space *workspace) (*asked, error) {
	data, err := os.ReadFile(space.path(askedFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	a := new(asked)
	return a, errors.Join(err, json.Unmarshal(data, a))
}

// indexNotes go by the run of median time. A bound that is missed is in bold.
func (r *results) indexNotes(j job) []string {
	o := r.outcomes[j.command]
	a := o.median().asked
	median, tail := "median "+microseconds(a.Median), "99% in "+microseconds(a.Tail)
	own := r.outcomes[j.baseline()]
	switch {
	case j.program() == ownServer:
		rate := fmt.Sprintf("%.0f matches a second", a.PerSecond)
		return []string{boldIf(a.PerSecond < fewestAnswers, rate), median, tail}
	case own != nil && own.timed():
		matching := float64(a.Median) / float64(own.median().asked.Median)
		return []string{
			median, tail, "copies " + microseconds(a.OfCopies),
			"builds in " + figure(o.over(own)) + " × neardup",
			boldIf(matching < leastLead, "matches in "+figure(matching)+" × neardup"),
		}
	}
	return []string{
		boldIf(a.Median > slowestMedian, median), boldIf(a.Tail > slowestTail, tail),
		"copies " + microseconds(a.OfCopies),
	}
}

func microseconds(d time.Duration) string { return figure(d.Seconds()*1e6) + " µs" }

func boldIf(isMissed bool, note string) string {
	if isMissed {
		return "**" + note + ": missed**"
	}
	return note
}
