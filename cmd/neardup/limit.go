package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/neardup/neardup/internal/memory"
)

// memoryLimit is the value of --memory, or its default.
type memoryLimit struct {
	memory.Limit
	source limitSource
	aside  int64 // bytes of the room that the list of outputs takes
}

type limitSource uint8

const (
	fromMachine limitSource = iota
	fromFlag
	fromSlurm
)

func (l *memoryLimit) addFlag(flags *pflag.FlagSet) {
	flags.Var(flagValue{"SIZE", l.set}, "memory", "the most that the process may take, such as 512MiB or 8G (default by the container or machine)")
}

// set reads G as GiB, as Slurm and Docker do.
func (l *memoryLimit) set(s string) error {
	parts := regexp.MustCompile(`^(\d+\.?\d*) *([KMGT]?)(I?B?)$`).FindStringSubmatch(strings.ToUpper(strings.TrimSpace(s)))
	if parts == nil {
		return errors.New("must be a size such as 512MiB or 8GiB")
	}
	bytes, _ := strconv.ParseFloat(parts[1], 64)
	base := 1024.0
	if parts[3] == "B" {
		base = 1000
	}
	if parts[2] != "" {
		bytes *= math.Pow(base, float64(strings.Index("KMGT", parts[2])+1))
	}
	l.Limit, l.source = memory.Limit(min(bytes, 1<<60)), fromFlag
	return nil
}

// settle fills in the default.
func (l *memoryLimit) settle() {
	if l.source == fromMachine {
		l.Limit = memory.Available()
	}
}

// inMemory is what a run may take before it turns to the work folder.
func (l *memoryLimit) inMemory() int64 {
	if l.source == fromFlag {
		return l.Unplanned()
	}
	return max(l.Unplanned(), int64(l.Limit)*3/4) // the default has a margin of its own
}

func (l *memoryLimit) room() int { return l.Room() - int(l.aside) }

// check refuses a limit at the start.
func (l *memoryLimit) check(room int64, what string) error {
	if int64(l.room()) >= room {
		return nil
	}
	err := l.explain(&memory.ShortageError{What: what, Bytes: room})
	if l.source == fromFlag {
		return usageError{err}
	}
	return err
}

// explain turns a shortage of room into the size to ask for, and passes other errors on.
func (l *memoryLimit) explain(err error) error {
	shortage, ok := errors.AsType[*memory.ShortageError](err)
	if !ok {
		return err
	}
	needed, needs := memory.LimitFor(shortage.Bytes+l.aside), "needs"
	if shortage.Guessed {
		needs = "needs more; try"
	}
	switch have := size(int64(l.Limit)); l.source {
	case fromFlag:
		return fmt.Errorf("--memory %s is too little: %s %s --memory %dMiB", have, shortage.What, needs, needed>>20)
	case fromSlurm:
		return fmt.Errorf("the %s that Slurm grants are too little: %s %s --sbatch=--mem=%dM", have, shortage.What, needs, needed>>20)
	default:
		return fmt.Errorf("the %s of memory here are too little: %s %s %dMiB", have, shortage.What, needs, needed>>20)
	}
}

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprint(bytes, "B")
	}
	return fmt.Sprint(bytes>>20, "MiB")
}
