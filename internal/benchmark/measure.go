//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	enough       = 25 * time.Second // for one job, after which it is not run again
	unitInterval = 3 * time.Second  // between two timings of U
)

// An outcome is all that is known of one job.
type outcome struct {
	costs  []cost
	score  score
	output output // only of a job under a memory limit, and of its twin
	lacks  string // why the job is skipped
	err    error
}

func (o *outcome) timed() bool { return o.err == nil && len(o.costs) > 0 }

type results struct {
	unit     outcome
	outcomes map[string]*outcome // by command
}

// measure lets the jobs take turns, so that a machine whose speed drifts treats all alike.
func measure(ctx context.Context, space *workspace, jobs []job, runs int) (*results, error) {
	r := &results{outcomes: map[string]*outcome{}}
	twinned := map[string]bool{}
	for _, j := range jobs {
		r.outcomes[j.command] = &outcome{lacks: space.lacks(j)}
		if j.isLimited() {
			twinned[j.command], twinned[j.baseline()] = true, true
		}
	}
	for round := range max(runs, 1) {
		var lastUnit time.Time
		if round > 0 { // a job runs slower after one that has left the memory cold
			jobs = slices.Clone(jobs)
			rand.New(rand.NewPCG(uint64(round), 0)).Shuffle(len(jobs), func(a, b int) {
				jobs[a], jobs[b] = jobs[b], jobs[a]
			})
		}
		for _, j := range jobs {
			o := r.outcomes[j.command]
			if o.lacks != "" || round > 0 && (!o.timed() || time.Duration(len(o.costs))*o.costs[0].elapsed > enough) {
				continue
			}
			if time.Since(lastUnit) > unitInterval {
				spent, err := execute(ctx, space.scratch, nil, "sort", "-u", unitInput)
				if err != nil {
					return nil, err
				}
				r.unit.costs, lastUnit = append(r.unit.costs, spent), time.Now()
			}
			log.Printf("run %d: %s", round+1, j.command)
			o.err = o.runOnce(ctx, space, j, twinned[j.command])
			if round == 0 && o.err == nil {
				o.err = r.check(ctx, space, j)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

func (o *outcome) runOnce(ctx context.Context, space *workspace, j job, twinned bool) error {
	if err := space.warm(j); err != nil {
		return err
	}
	commandLine := space.commandLine(j)
	if twinned {
		commandLine = append(commandLine, "--summary", summaryFile)
	}
	spent, err := space.run(ctx, commandLine...)
	if err != nil {
		return err
	}
	o.costs = append(o.costs, spent)
	if twinned && len(o.costs) == 1 {
		o.output, err = readOutput(space, j)
	}
	return err
}

// check looks at what a job has just written.
func (r *results) check(ctx context.Context, space *workspace, j job) (err error) {
	o := r.outcomes[j.command]
	if !j.isLimited() {
		o.score, err = measureScore(ctx, space, j)
		return err
	}
	twin := r.outcomes[j.baseline()]
	o.score = twin.score
	if o.output.digest != twin.output.digest {
		return errors.New("the output or the report differs from that of the run in memory")
	}
	return nil
}

// median is the run of median time, with the highest peak of all runs.
func (o *outcome) median() cost {
	byTime := slices.SortedFunc(slices.Values(o.costs), func(a, b cost) int {
		return cmp.Compare(a.elapsed, b.elapsed)
	})
	highest := slices.MaxFunc(o.costs, func(a, b cost) int { return cmp.Compare(a.peak, b.peak) })
	highest.elapsed, highest.asked = byTime[len(byTime)/2].elapsed, byTime[len(byTime)/2].asked
	return highest
}

// over is the outcome's time as a multiple of another's.
func (o *outcome) over(other *outcome) float64 {
	return o.median().elapsed.Seconds() / other.median().elapsed.Seconds()
}

func (r *results) failures(jobs []job) (all error) {
	for _, j := range jobs {
		if err := r.outcomes[j.command].err; err != nil {
			all = errors.Join(all, fmt.Errorf("%s: %w", j.command, err))
		}
	}
	return all
}
