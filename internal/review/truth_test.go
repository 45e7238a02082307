package review

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// randomSite has, by chance, content columns, a pool, --held, another keep order, and its first run on disk.
func randomSite(t *testing.T, random *rand.Rand, records int) *site {
	pick := random.IntN
	texts, hasContent := synthetic.Mutants(random, records, 1+pick(3), 14, 2), pick(2) == 0
	var lines []string
	for _, row := range synthetic.Table(random, texts) {
		cells := map[string]string{"text": row.Text}
		if hasContent {
			maps.Copy(cells, row.Cells)
		}
		lines = append(lines, string(must(json.Marshal(cells, json.Deterministic(true)))(t)))
	}
	pool := pick(2) * (1 + pick(records/2))
	s := newSite(t, "in.jsonl", lines[pool:]...)
	if pool > 0 {
		s.spec.Against = []string{s.write("pool.jsonl", lines[:pool])}
		s.spec.Options.OnlyAgainst = pool%3 == 0
	}
	if pick(2) == 0 {
		s.spec.Held = s.path("held.jsonl")
	}
	must(0, s.spec.Keep.Set([]string{"first", "first", "last", "longest"}[pick(4)]))(t)
	s.spec.Options.Drop = []engine.Verdict{engine.Same, engine.Same, engine.Reworded, engine.Similar}[pick(4)]
	s.spec.Options.Recall = []float64{0, 0.6}[pick(2)] // a low one shows whether the page finds just the same pairs
	if pick(5) == 0 {
		s.spec.WorkDir = s.path("work")
	}
	s.start()
	s.spec.WorkDir = ""
	return s
}

func randomOf[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }

// actAtRandom takes one of the offers at some place, and checks that it did as it said.
func (s *site) actAtRandom(random *rand.Rand, before map[string]string) (acted bool) {
	f := filter{Status: randomOf(random, []status{"open", "open", "all"}), Anywhere: random.IntN(2) == 0}
	if random.IntN(5) == 0 {
		f.Search = randomOf(random, []string{"花", "1", "pay"})
	}
	v := randomOf(random, []view{byGroup, byGroup, byDifference, byDifference, byKind})
	places := s.places(v, f)
	if len(places) == 0 {
		return false
	}
	at := randomOf(random, places)
	at.Pair = randomOf(random, s.rowsAt(at)).Pair
	offers := s.offersAt(at)
	if len(offers) == 0 {
		return false
	}
	o := randomOf(random, offers)
	r := actRequest{place: at, Action: o.Action, Stamp: o.Stamp}
	result, refused := try[outcome](s, "act", r)
	if refused != "" {
		if refused != clash {
			s.Fatalf("%+v: %s", r, refused)
		}
		return false
	}
	drops := 0
	for id, label := range s.expectTruth() {
		if strings.HasPrefix(label, "dropped") && !strings.HasPrefix(before[id], "dropped") {
			drops++
		}
	}
	if drops != result.Reach.Drops || strings.HasPrefix(string(o.Action), "all") && o.Reach != result.Reach {
		s.Fatalf("%s dropped %d, but announced %+v and reported %+v", o.Action, drops, o.Reach, result.Reach)
	}
	if _, refused := try[outcome](s, "act", r); refused != hasChanged {
		s.Fatalf("the same request again gave %q: %+v, at %+v after %+v", refused, r, s.screenAt(at), s.written())
	}
	return true
}

func (s *site) withdrawAtRandom(random *rand.Rand) {
	r := decisionsRequest{At: random.IntN(1 + ask[decisionsPage](s, "decisions", decisionsRequest{}).Count)}
	if page := ask[decisionsPage](s, "decisions", r); page.Count > 0 {
		r.At = page.At
		ask[outcome](s, "withdraw", withdrawRequest{r, page.Entries[page.At%page.PageSize].Stamp})
	}
}

// settleAll answers whatever is shown as open.
func (s *site) settleAll(random *rand.Rand) {
	for steps := 0; s.progressOf("").Left > 0; steps++ {
		at := s.places(byGroup, filter{Status: "open"})[0]
		r, _, isOffered := s.request(at, randomOf(random, []action{callSame, callDifferent, callNew, allDifferent}))
		if _, refused := try[outcome](s, "act", r); !isOffered || refused != "" && refused != clash || steps > 2000 {
			s.Fatalf("step %d, %+v: %q, at %+v after %+v", steps, r, refused, s.screenAt(at), s.written())
		}
	}
}

func TestThePageShowsWhatTheNextRunDoes(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 15))
			s := randomSite(t, random, 12+random.IntN(30))
			for range 3 {
				for range 12 {
					before := s.expectTruth()
					if random.IntN(8) == 0 {
						s.withdrawAtRandom(random)
					} else if s.actAtRandom(random, before) && random.IntN(5) == 0 {
						if refused := s.undoIn(""); refused != "" || !maps.Equal(s.shown(), before) {
							t.Fatalf("%q: the undo left %v, want %v, after %+v", refused, s.shown(), before, s.written())
						}
					}
				}
				if random.IntN(3) == 0 {
					s.reopen()
					s.expectTruth()
				}
				if result := s.applyAll(); result.NotAsForecast > 0 {
					t.Fatalf("got %+v", result)
				}
			}
			s.settleAll(random)
			s.expectTruth()
			result := s.applyAll()
			kept, _ := os.ReadFile(s.spec.Output)
			if result.Held > 0 || strings.Count(string(kept), "\n") != s.board.header.Records-result.Dropped {
				t.Fatalf("nothing was left, but the run gave %+v and\n%s", result, kept)
			}
		})
	}
}

func TestThePageShowsWhatTheNextRunDoesInAFamily(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 16))
		s := newSite(t, "in.txt", synthetic.Mutants(random, 400, 1, 24, 2)...)
		s.spec.Options.Recall = 1 - 1e-9
		s.start()
		for range 8 {
			s.actAtRandom(random, s.shown())
		}
	}
}
