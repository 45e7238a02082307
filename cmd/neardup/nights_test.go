package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func weekOfQuestions() (all []string, nights [][]string) {
	all = synthetic.Questions(7*400, 7)
	return all, slices.Collect(slices.Chunk(all, 400))
}

// playNight adds to the pool what dedup accepts of the arrivals.
func playNight(t *testing.T, pool, arrivals []string, flags ...string) []string {
	t.Helper()
	writeLines(t, "pool.txt", pool)
	writeLines(t, "new.txt", arrivals)
	succeed(t, "neardup", append([]string{"dedup", "new.txt", "--against", "pool.txt", "-o", "accepted.txt"}, flags...)...)
	if !slices.Equal(readLines(t, "pool.txt"), pool) {
		t.Fatal("the pool changed")
	}
	return slices.Concat(pool, readLines(t, "accepted.txt"))
}

func TestSevenNightsEqualOneRun(t *testing.T) {
	t.Chdir(t.TempDir())
	all, nights := weekOfQuestions()
	for _, drop := range []string{"--drop=same", "--drop=similar"} {
		var pool []string
		for _, arrivals := range nights {
			pool = playNight(t, pool, arrivals, drop)
		}
		writeLines(t, "all.txt", all)
		succeed(t, "neardup", "dedup", "all.txt", "-o", "once.txt", drop)
		if once := readLines(t, "once.txt"); !slices.Equal(pool, once) || len(pool) == len(all) {
			t.Errorf("%s: the nights kept %d of %d, and one run %d", drop, len(pool), len(all), len(once))
		}
	}
}

func TestSevenNightsWithReview(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "decisions.jsonl", nil)
	flags := []string{"--held", "held.txt", "--decisions", "decisions.jsonl"}
	_, nights := weekOfQuestions()
	random := rand.New(rand.NewPCG(1, 2))
	var pool, held []string
	var judged []decision.Decision
	joined, gone := 0, 0
	for night, arrivals := range nights {
		pool = playNight(t, pool, slices.Concat(held, arrivals), flags...)
		held = readLines(t, "held.txt")
		for _, d := range judged {
			switch inPool, stillHeld := slices.Contains(pool, d.B), slices.Contains(held, d.B); {
			case d.Judgement == decision.Same && !inPool && !stillHeld:
				gone++
			case d.Judgement == decision.Different && inPool:
				joined++
			case d.Judgement == decision.Same || !stillHeld: // it may be held against another record now
				t.Fatalf("night %d: after %+v, in the pool is %v and held is %v", night, d, inPool, stillHeld)
			}
		}

		report, err := companion.Read(t.Context(), "accepted.txt.report.csv", 1)
		check(t, err)
		if again := playNight(t, pool, slices.Concat(held, arrivals), flags...); len(again) != len(pool) {
			t.Fatalf("night %d, repeated, added %q", night, again[len(pool):])
		}
		judged = nil
		for _, row := range report.Rows {
			if choice := random.IntN(3); !row.Dropped && choice < 2 { // the rest wait for another day
				judged = append(judged, new(companion.Header).Decision(&row, []decision.Judgement{decision.Same, decision.Different}[choice]))
			}
		}
		check(t, journal.Append("decisions.jsonl", judged...))
	}
	if joined < 10 || gone < 10 {
		t.Errorf("only %d held records joined the pool, and %d went", joined, gone)
	}
}
