package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/journal"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/sheet"
	"github.com/neardup/neardup/internal/staged"
)

// rulesFile is the value of --rules.
type rulesFile struct{ path, text string }

const noRules = "none"

func (f *rulesFile) read() (*engine.Rules, error) {
	switch f.path {
	case "":
		return engine.BuiltInRules(), nil
	case noRules:
		return new(engine.Rules), nil
	}
	text, err := os.ReadFile(f.path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the rules: %w", err)
	}
	f.text = string(text)
	rules, err := engine.BuiltInRules().With(f.text)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", f.path, err)
	}
	return rules, nil
}

func (j *dedupJob) readJudgements(ctx context.Context) (err error) {
	if j.options.Rules, err = j.rules.read(); err != nil {
		return err
	}
	if j.decisions == "" {
		j.forgotten = earlierDecisions(j.report)
		return nil
	}
	if info, err := os.Stat(j.decisions); err == nil && 3*info.Size() > int64(j.limit.room()) {
		return j.limit.check(staged.LeastRoom+11*info.Size(), "following "+j.decisions) // it cannot even be read
	}
	// A mistyped name must not pass for a file without decisions: restored records would be dropped again.
	if j.journal, err = journal.Read(ctx, j.decisions, j.reading.Threads); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no decisions file %s; check the name, or create an empty file to start one", j.decisions)
	} else if err != nil {
		return err
	}
	j.options.Decisions = j.journal.Decisions
	return nil
}

// earlierDecisions returns the file that the last run followed, or that a review
// of its report filled, or else "".
func earlierDecisions(report string) string {
	if report == "" || publish.IsStream(report) {
		return ""
	}
	last, _ := companion.ReadHeader(companion.PathOf(report)) // without one, review's default remains
	path := last.DecisionsPath(report)
	if info, err := os.Stat(path); last.Decisions == "" && (err != nil || info.Size() == 0) {
		return ""
	}
	return path
}

// checkReport guards the decisions that a person has typed into the last report.
func (j *dedupJob) checkReport(ctx context.Context, outputs *publish.Set) error {
	return outputs.Inspect(func() error { return sheet.CheckReplaceable(ctx, j.report, j.decisions, j.reading.Threads) })
}
