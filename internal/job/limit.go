package job

import (
	"errors"
	"fmt"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/disk"
)

// How a job divides its memory, outside the stages.
const (
	// defaultInMemory is what a search in memory may take of a default limit, which has a margin of its own.
	defaultInMemory memory.Share = 3.0 / 4
	// loadedRecords is what the records may take of that.
	loadedRecords memory.Share = 3.0 / 4

	// These are of the room of a job on disk, while it writes.
	outputRows   memory.Share = 3.0 / 4
	outputTexts  memory.Share = 1.0 / 8 // within outputRows
	outputGroups memory.Share = 3.0 / 8 // beside half as many rows, once the report is written
	besideReport memory.Share = 1.0 / 4
)

// limit is the memory that the process may take.
type limit struct {
	memory.Limit
	source limitSource
	aside  int64 // bytes of the room that the list of outputs and the test sets take
}

type limitSource uint8

const (
	fromMachine limitSource = iota
	fromOption
	fromSlurm
)

func limitOf(given *memory.Limit) limit {
	if given == nil {
		return limit{Limit: memory.Available(), source: fromMachine}
	}
	return limit{Limit: *given, source: fromOption}
}

func (l limit) String() string { return phrase.Size(int64(l.Limit)) }

// inMemory is what a search may take before it turns to the work folder.
func (l limit) inMemory() int64 {
	if l.source == fromOption {
		return l.Unplanned()
	}
	return max(l.Unplanned(), int64(defaultInMemory.Of(int(l.Limit))))
}

func (l limit) room() int { return l.Room() - int(l.aside) }

func (l *limit) setAsideForOutputs(outputs, inputs int) error {
	const bytesPerOutput, bytesPerInput, few = 700, 1 << 10, 100
	if outputs <= few {
		return nil
	}
	l.aside += int64(outputs-few) * bytesPerOutput
	return l.check(disk.LeastRoom+int64(inputs)*bytesPerInput, "a run with "+phrase.Count(outputs, "output"))
}

// check refuses a limit at the start.
func (l limit) check(room int64, what string) error {
	if int64(l.room()) >= room {
		return nil
	}
	err := l.explain(&memory.ShortageError{What: what, Bytes: room})
	if l.source == fromOption {
		return &option.UsageError{Err: err}
	}
	return err
}

// explain turns a shortage of room into a LimitError, and passes other errors on.
func (l limit) explain(err error) error {
	shortage, ok := errors.AsType[*memory.ShortageError](err)
	if !ok {
		return err
	}
	return &LimitError{shortage.What, memory.LimitFor(shortage.Bytes + l.aside), shortage.Guessed, l}
}

// LimitError says that a job needs more memory than it may take.
type LimitError struct {
	What    string
	Needs   memory.Limit
	Guessed bool // Needs is only worth a try
	has     limit
}

func (e *LimitError) Error() string {
	needs, mebibytes := e.What+" needs", int64(e.Needs>>20)
	if e.Guessed {
		needs += " more; try"
	}
	switch e.has.source {
	case fromOption:
		return fmt.Sprintf("%s %s is too little: %s %s %dMiB", option.Memory, e.has, needs, option.Memory, mebibytes)
	case fromSlurm:
		return fmt.Sprintf("the %s that Slurm grants are too little: %s %s=--mem=%dM",
			e.has, needs, option.Sbatch, mebibytes)
	default:
		return fmt.Sprintf("the %s of memory here are too little: %s %dMiB", e.has, needs, mebibytes)
	}
}
