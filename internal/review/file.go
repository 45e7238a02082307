package review

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/report/forecast"
)

// This file keeps the board in step with the decisions file.

// refresh catches up with whoever else wrote to the file: an import, a second
// review, or a person with an editor.
func (b *Board) refresh(ctx context.Context) error {
	if b.isCurrent() {
		return nil
	}
	return b.reread(ctx)
}

func (b *Board) isCurrent() bool {
	now, _ := os.Stat(b.DecisionsPath)
	if now == nil || b.seen == nil {
		return now == nil && b.seen == nil && !b.stale
	}
	return now.Size() == b.seen.Size() && now.ModTime().Equal(b.seen.ModTime()) && !b.stale
}

func (b *Board) reread(ctx context.Context) error {
	b.stale = true
	b.seen, _ = os.Stat(b.DecisionsPath)
	decisions, err := journal.ReadIfAny(ctx, b.DecisionsPath, b.Threads)
	if err != nil {
		return failure(cannotRead, err)
	}
	if err := b.Reset(ctx, decisions); err != nil {
		return err
	}
	b.follow(b.All())
	b.learned = -1
	err = b.learn(ctx)
	b.stale = err != nil
	return err
}

// save puts a trial's decisions on the disk, and only then on the board.
func (b *Board) save(t *forecast.Trial) error {
	if !b.isCurrent() {
		return errChanged
	}
	if err := journal.Append(b.DecisionsPath, t.Pending...); err != nil {
		b.stale = true
		return failure(cannotSave, err)
	}
	b.seen, _ = os.Stat(b.DecisionsPath)
	b.Adopt(t)
	b.follow(t.Records)
	return nil
}

// catchUp also moves on to the report of a later run, such as the nightly one.
func (s *Server) catchUp(ctx context.Context) error {
	b := s.board
	info, err := os.Stat(b.path)
	if err != nil || info.ModTime().Equal(b.written) || s.isApplying {
		return b.refresh(ctx)
	}
	next, err := b.reopen(ctx, strings.TrimSuffix(b.path, companion.Suffix))
	if err == nil {
		s.board = next
	}
	return err
}

// reopen returns a board with the same decisions, on another report or a later one.
func (b *Board) reopen(ctx context.Context, reportPath string) (*Board, error) {
	file, err := companion.Read(ctx, reportPath, b.Threads)
	if err != nil {
		return nil, err
	}
	opts := b.Options
	opts.Report = filepath.Base(reportPath)
	return Open(ctx, file, opts)
}
