package review

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/report/companion"
)

// must(f())(t) returns f's result, or ends the test with its error.
func must[T any](result T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

type silent struct{}

func (silent) Searching([]string)       {}
func (silent) Searched()                {}
func (silent) Loaded(int)               {}
func (silent) Progress(string, float64) {}
func (silent) OnDisk(job.Folder)        {}
func (silent) OnSlurm(string, int)      {}
func (silent) Notice(string, ...any)    {}
func (silent) Warning(error)            {}
func (silent) OnInterrupt(func())       {}

// site is a job in a folder of its own, and a server on its report. It is that server's Runner.
type site struct {
	testing.TB
	*Server
	folder string
	spec   job.DedupSpec
}

func (s *site) path(name string) string { return filepath.Join(s.folder, name) }

func (s *site) write(name string, lines []string) string {
	must(0, os.WriteFile(s.path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))(s)
	return s.path(name)
}

func (s *site) Outputs(context.Context, *companion.Header, string) (job.Outputs, error) {
	return job.DedupOutputs(s.spec)
}

func (s *site) Run(ctx context.Context, _ *companion.Header, _ string) (string, error) {
	_, err := job.Dedup(ctx, s.spec, silent{})
	return "done", err
}

// newSite has not run its job yet. The input's name tells its format.
func newSite(t testing.TB, name string, lines ...string) *site {
	s := &site{TB: t, folder: t.TempDir()}
	s.spec = job.DedupSpec{Decisions: s.path("decisions.jsonl")}
	s.spec.Output, s.spec.Report = s.path("clean-"+name), s.path("report.csv")
	s.spec.Inputs, s.spec.Options.Preset = []string{s.write(name, lines)}, engine.Question
	must(0, journal.Append(s.spec.Decisions))(t)
	return s
}

func openLines(t testing.TB, lines ...string) *site { return newSite(t, "in.txt", lines...).start() }

func (s *site) start() *site {
	must(s.Run(s.Context(), nil, ""))(s)
	s.reopen()
	return s
}

func (s *site) reopen() {
	file := must(companion.Read(s.Context(), s.spec.Report, 2))(s)
	b := must(Open(s.Context(), file, Options{"report.csv", s.spec.Decisions, runtime.GOMAXPROCS(0)}))(s)
	b.random = rand.New(rand.NewPCG(1, 2))
	server := must(Listen(b, s, 0))(s)
	s.Server = server
	s.Cleanup(func() { _ = server.Close() })
}

func (s *site) written() []decision.Decision {
	return must(journal.Read(s.Context(), s.spec.Decisions, 1))(s).Decisions
}

// try makes a request as the page does, and returns why it was refused, or "".
func try[Response any](s *site, name string, request any) (response Response, _ problem) {
	s.Helper()
	r := httptest.NewRequest(http.MethodPost, s.Link()+name, bytes.NewReader(must(json.Marshal(request))(s)))
	r.Header.Set("Origin", "http://"+r.Host)
	w := httptest.NewRecorder()
	s.guard(w, r)
	if w.Code == http.StatusOK {
		must(0, json.Unmarshal(w.Body.Bytes(), &response))(s)
		return response, ""
	}
	var refused refusal
	must(0, json.Unmarshal(w.Body.Bytes(), &refused))(s)
	s.Log(name, refused)
	return response, refused.Problem
}

func ask[Response any](s *site, name string, request any) Response {
	s.Helper()
	response, refused := try[Response](s, name, request)
	if refused != "" {
		s.Fatalf("%s %+v was refused: %s", name, request, refused)
	}
	return response
}

func (s *site) places(v view, f filter) (places []place) {
	l := ask[listing](s, "list", query{v, f})
	for _, item := range l.Items {
		places = append(places, place{l.Edition, v, item, -1, f})
	}
	return places
}

func (s *site) screenAt(at place) screen { return ask[screen](s, "screen", screenRequest{place: at}) }

func (s *site) rowsAt(at place) (rows []row) {
	for at.Pair = -1; ; {
		first := s.screenAt(at)
		rows = append(rows, ask[screen](s, "screen", screenRequest{place: at, Move: len(rows) - first.At}).Rows...)
		if len(rows) >= first.Count {
			return rows
		}
	}
}

// find returns the place of the pair of two lines.
func (s *site) find(v view, own, match int) place {
	s.Helper()
	for _, at := range s.places(v, filter{}) {
		for _, r := range s.rowsAt(at) {
			if r.Own.ID == strconv.Itoa(own) && r.Match.ID == strconv.Itoa(match) {
				at.Pair = r.Pair
				return at
			}
		}
	}
	s.Fatalf("no item of the view %s has the lines %d and %d", v, own, match)
	return place{}
}

// offersAt returns those on the pair, and then those on the item.
func (s *site) offersAt(at place) (offers []bulkOffer) {
	for _, o := range s.screenAt(at).Offers {
		offers = append(offers, bulkOffer{offer: o})
	}
	return append(offers, ask[bulkOffers](s, "bulk", at).Offers...)
}

func (s *site) request(at place, a action) (_ actRequest, _ bulkOffer, isOffered bool) {
	at.Pair = s.screenAt(at).Pair
	offers := s.offersAt(at)
	k := slices.IndexFunc(offers, func(o bulkOffer) bool { return o.Action == a })
	if k < 0 {
		return actRequest{}, bulkOffer{}, false
	}
	return actRequest{place: at, Action: a, Stamp: offers[k].Stamp}, offers[k], true
}

func (s *site) do(at place, a action) outcome {
	s.Helper()
	r, _, isOffered := s.request(at, a)
	if !isOffered {
		s.Fatalf("%s is not offered", a)
	}
	return ask[outcome](s, "act", r)
}

func (s *site) progressOf(tab string) progress { return ask[progress](s, "progress", tabRequest{tab}) }

func (s *site) undoIn(tab string) problem {
	p := s.progressOf(tab)
	_, refused := try[outcome](s, "undo", undoRequest{p.Edition, tab, p.Undoable})
	return refused
}

func (s *site) applyAll() applied {
	s.Helper()
	return ask[applied](s, "apply", applyRequest{ask[applyOffer](s, "outputs", struct{}{}).Stamp})
}

// shown is what the page says of each record that is dropped or held, as "dropped 3".
func (s *site) shown() map[string]string {
	labels := map[string]string{}
	for _, at := range s.places(byGroup, filter{}) {
		for _, r := range s.rowsAt(at) {
			for _, id := range s.board.Records[s.board.pairs[r.Pair].own].IDs {
				if r.Own.For != "" {
					labels[id] = r.Own.Action + " " + r.Own.For
				}
			}
		}
	}
	return labels
}

// next is shown for what the next dedup does.
func (s *site) next() map[string]string {
	spec := s.spec
	spec.DryRun, spec.Report = true, s.path("next.csv")
	must(job.Dedup(s.Context(), spec, silent{}))(s)
	labels := map[string]string{}
	for _, r := range must(companion.Read(s.Context(), spec.Report, 1))(s).Rows {
		labels[r.ID] = map[bool]string{true: "dropped ", false: "held "}[r.Dropped] + r.MatchID
	}
	return labels
}

func (s *site) expectTruth() map[string]string {
	s.Helper()
	shown, next := s.shown(), s.next()
	for _, side := range []map[string]string{shown, next} {
		for id := range side {
			if shown[id] != next[id] {
				s.Fatalf("#%s is shown as %q, but the next run says %q, after %+v", id, shown[id], next[id], s.written())
			}
		}
	}
	return shown
}

// expect takes an outline such as "2>1 3?1": line 2 is dropped for line 1, and 3 is held against it.
func (s *site) expect(want string) {
	s.Helper()
	var parts []string
	for id, label := range s.expectTruth() {
		parts = append(parts, id+strings.NewReplacer("dropped ", ">", "held ", "?").Replace(label))
	}
	slices.Sort(parts)
	if got := strings.Join(parts, " "); got != want {
		s.Fatalf("got %q, want %q", got, want)
	}
}
