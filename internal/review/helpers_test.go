package review

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
)

// failer is what tests, benchmarks and property tests have in common.
type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

// must(f())(t) returns f's result, or ends the test with its error.
func must[T any](result T, err error) func(failer) T {
	return func(t failer) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// fixture is a pool, a run on it, and a board of that run's report.
type fixture struct {
	*Board
	t       failer
	pool    []string
	options engine.Options
	file    *companion.File
}

func newFixture(t testing.TB, pool ...string) *fixture {
	return nightly(t, filepath.Join(t.TempDir(), "decisions.jsonl"), engine.Options{}, pool)
}

// nightly runs the engine with the decisions so far, and opens its report.
func nightly(t failer, decisions string, options engine.Options, pool []string) *fixture {
	t.Helper()
	if err := journal.Append(decisions); err != nil {
		t.Fatal(err)
	}
	f := &fixture{Board: &Board{Options: Options{"report.csv", decisions, runtime.GOMAXPROCS(0)}}, t: t, pool: pool, options: options}
	result := f.dedup()
	f.file = &companion.File{Header: companion.Header{Records: len(pool), Preset: string(result.Settings.Preset)}}
	for _, found := range result.Findings {
		f.file.Rows = append(f.file.Rows, report.Entry{
			ID: strconv.Itoa(found.Record + 1), MatchID: strconv.Itoa(found.Match + 1),
			Verdict: found.Verdict, Dropped: found.Dropped, Decided: found.Decided, Similarity: found.Similarity,
			Text: pool[found.Record], MatchText: pool[found.Match],
		})
	}
	f.Board = f.reopen()
	return f
}

func (f *fixture) reopen() *Board { return must(Open(context.Background(), f.file, f.Options))(f.t) }

func (f *fixture) written() []decision.Decision {
	return must(journal.Read(context.Background(), f.Decisions, 1))(f.t).Decisions
}

func (f *fixture) dedup() *engine.DedupResult {
	options := f.options
	options.Preset, options.Decisions = cmp.Or(options.Preset, engine.Question), f.written()
	return must(engine.Dedup(context.Background(), engine.Slice(f.pool), options))(f.t)
}

// line returns the member that a line of the pool is, where it matches another.
func (f *fixture) line(n int) *member {
	for _, origins := range []bool{false, true} {
		for _, m := range f.members {
			if m.recordID() == strconv.Itoa(n) && (m == m.group.origin) == origins {
				return m
			}
		}
	}
	f.t.Fatalf("the report does not have line %d", n)
	return nil
}

func (f *fixture) do(line int, r reach, j decision.Judgement) outcome {
	return must(f.act(action{place: place{byGroup, f.line(line).id}, Reach: r, Judgement: j}))(f.t)
}

func statesOf(b *Board) (all []state) {
	for _, m := range b.members {
		all = append(all, m.state)
	}
	return all
}
