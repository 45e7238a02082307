package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/report/sheet"
	"github.com/neardup/neardup/internal/text/wording"
)

// ReadRules returns the built-in wording rules, and those in a file unless its path is "".
func ReadRules(path string) (*engine.Rules, error) {
	switch path {
	case "":
		return engine.BuiltInRules(), nil
	case wording.NoRules:
		return new(engine.Rules), nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the rules: %w", err)
	}
	rules, err := engine.BuiltInRules().With(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	return rules, nil
}

func (j *dedupJob) readJudgements(ctx context.Context) (err error) {
	j.Options.Rules, err = ReadRules(j.spec.Rules)
	if err != nil {
		return err
	}
	path := j.spec.Decisions
	if path == "" {
		j.forgotten = earlierDecisions(j.report)
		return nil
	}
	const toRead, toFollow = 3, 11 // bytes of memory for each of the file
	info, err := os.Stat(path)
	if err == nil && toRead*info.Size() > int64(j.limit.room()) {
		return j.limit.check(disk.LeastRoom+toFollow*info.Size(), "following "+path)
	}
	j.journal, err = journal.Read(ctx, path, j.Reading.Threads)
	// A mistyped name must not pass for a file without decisions: restored records would be dropped again.
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no decisions file %s; check the name, or create an empty file to start one", path)
	}
	if err == nil {
		j.Options.Decisions = j.journal.Decisions
	}
	return err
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
	return outputs.Inspect(func() error {
		return sheet.CheckReplaceable(ctx, j.report, j.spec.Decisions, j.Reading.Threads)
	})
}
