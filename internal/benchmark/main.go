//go:build linux

// Command benchmark times the neardup binary and its peers, file to file, beside
// `LC_ALL=C sort -u` on a million questions. That time, U, is the unit which
// makes runs on different machines comparable. `make bench` runs it.
//
// It prints a Markdown table. A missed goal is only marked there, but a job that
// fails, lists a false pair, or writes other bytes under a memory limit fails
// the benchmark.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
)

type options struct {
	binary, peers       string
	folder, chart, only string
	full                bool
	runs                int
}

// subcommands are what the benchmark runs in a process of its own. Each takes a file.
var subcommands = map[string]func(string) error{
	"make-input":   makeInput,
	"excelize":     copyWorkbook,
	"engine.Pairs": timePairs,
	"engine.Dedup": timeDedup,

	"engine.Decontaminate": timeDecontaminate,
	scoreDropsCommand:      printDropsScore,
	scorePlantsCommand:     printPlantsScore,
	ownIndex:               timeIndex,
	ownServer:              timeServer,
}

func main() {
	log.SetFlags(0)
	var opts options
	flag.StringVar(&opts.binary, "binary", "./neardup", "the program to time")
	flag.StringVar(&opts.peers, "peers", "internal/benchmark/peers", "the folder of the peers' drivers")
	flag.StringVar(&opts.folder, "dir", filepath.Join(os.TempDir(), "neardup-bench"),
		"where the inputs are made and kept")
	flag.StringVar(&opts.chart, "chart", "", "draw neardup beside its peers in this SVG file")
	flag.StringVar(&opts.only, "only", "",
		"time the jobs that match this regular expression, however slow, and their baselines")
	flag.BoolVar(&opts.full, "full", false, "add the slow jobs")
	flag.IntVar(&opts.runs, "runs", 3, "runs of each short job, of which the median counts")
	flag.Parse()

	var err error
	if subcommand := subcommands[flag.Arg(0)]; subcommand != nil {
		err = subcommand(flag.Arg(1))
	} else {
		err = run(opts)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(opts options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	chosen, err := opts.groups()
	if err != nil {
		return err
	}
	jobs := flatten(chosen)
	space, err := newWorkspace(opts)
	if err != nil {
		return err
	}
	defer os.RemoveAll(space.scratch)
	if err := space.prepare(ctx, jobs); err != nil {
		return err
	}
	measured, err := measure(ctx, space, jobs, opts.runs)
	if err != nil {
		return err
	}
	fmt.Print(table(chosen, measured))
	if opts.chart != "" {
		err = writeChart(opts.chart, jobs, measured)
	}
	return errors.Join(err, measured.failures(jobs))
}

func (o options) groups() ([]group, error) {
	only, err := regexp.Compile(o.only)
	if err != nil {
		return nil, err
	}
	upTo := quick
	if o.only != "" {
		upTo = slowest
	} else if o.full {
		upTo = slow
	}
	chosen := choose(only, upTo)
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no job matches %q", o.only)
	}
	return chosen, nil
}
