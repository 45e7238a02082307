package review

import (
	"context"
	"os"

	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/report/companion"
)

// A Runner repeats the dedup that a companion's header describes, with a decisions file.
type Runner interface {
	// Outputs returns what Run would write, with absolute paths.
	Outputs(ctx context.Context, h *companion.Header, decisionsPath string) (job.Outputs, error)
	// Run returns what the command has said. If it fails, so does its error.
	Run(ctx context.Context, h *companion.Header, decisionsPath string) (closingLines string, _ error)
}

// applyOffer is what the page shows before it asks for a run.
type applyOffer struct {
	Files   []outputFile `json:"files"`
	Command string       `json:"command"`
	Drops   int          `json:"drops"`
	Holds   int          `json:"holds"`
	Stamp   stamp        `json:"stamp"`

	report string
}

type outputFile struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}

// offerToApply asks the command itself for its outputs, since a configuration may have changed them.
func (s *Server) offerToApply(ctx context.Context, b *Board) (o applyOffer, _ error) {
	outputs, err := s.runner.Outputs(ctx, &b.header, b.DecisionsPath)
	switch {
	case err != nil:
		return o, failure(cannotApply, err)
	case outputs.UsesStream:
		return o, &refusal{Problem: usesStream}
	}
	o = applyOffer{Command: b.header.Rerun(b.DecisionsPath), Drops: b.Dropped, Holds: b.Held, report: outputs.Report}
	for _, path := range outputs.Files {
		_, err := os.Stat(path)
		o.Files = append(o.Files, outputFile{path, err == nil})
	}
	o.Stamp = stampOf(nil, o.Files, b.edition, len(b.Decisions))
	return o, nil
}

type applyRequest struct {
	Stamp stamp `json:"stamp"`
}

// applied says what a run has changed, from the report before it to its own.
type applied struct {
	Said          string `json:"said"`
	Dropped       int    `json:"dropped"`
	Held          int    `json:"held"`
	NewlyDropped  int    `json:"newlyDropped"`
	Restored      int    `json:"restored"`
	NotAsForecast int    `json:"notAsForecast"` // records with another fate than the page had shown
}

// apply runs the job, and then reviews its report. Meanwhile, no decision is taken.
func (s *Server) apply(ctx context.Context, r applyRequest) (result applied, _ error) {
	var b *Board
	var o applyOffer
	err := s.withBoard(ctx, writes, func(current *Board) (err error) {
		b = current
		o, err = s.offerToApply(ctx, b)
		if err == nil && o.Stamp != r.Stamp {
			err = errChanged
		}
		s.isApplying = err == nil
		return err
	})
	if err != nil {
		return result, err
	}
	ctx = context.WithoutCancel(ctx) // the run goes on even if its page has gone
	next, said, err := s.rerun(ctx, b, o.report)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.isApplying = false
	if err != nil {
		return result, failure(cannotApply, err)
	}
	s.board = next
	result = applied{Said: said, Dropped: next.Dropped, Held: next.Held}
	result.NewlyDropped = next.reported.droppedBeyond(b.reported)
	result.Restored = b.reported.droppedBeyond(next.reported)
	result.NotAsForecast = next.reported.differencesFrom(b.forecastActions())
	return result, nil
}

// rerun uses only those parts of the board that never change.
func (s *Server) rerun(ctx context.Context, b *Board, reportPath string) (_ *Board, said string, _ error) {
	said, err := s.runner.Run(ctx, &b.header, b.DecisionsPath)
	if err != nil {
		return nil, "", err
	}
	next, err := b.reopen(ctx, reportPath)
	return next, said, err
}
