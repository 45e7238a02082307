package review

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/testutil/corpora"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func serve(t testing.TB, b *Board) *Server {
	s, done := must(Listen(b, 0))(t), make(chan error)
	go func() { done <- s.Serve() }()
	t.Cleanup(func() {
		_ = s.Close() // Serve reports what goes wrong
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return s
}

// send posts a body, or gets the link if there is none.
func send(t testing.TB, link, host, origin, body string) (*http.Response, []byte) {
	request := must(http.NewRequest(http.MethodGet, link, strings.NewReader(body)))(t)
	request.Host = host
	if body != "" {
		request.Method = http.MethodPost
	}
	if origin != "" {
		request.Header.Set("Origin", origin)
	}
	response := must(http.DefaultClient.Do(request))(t)
	defer response.Body.Close()
	return response, must(io.ReadAll(response.Body))(t)
}

// ask calls the server as the page does.
func ask[Response any](t testing.TB, s *Server, name string, request any) (response Response) {
	host := s.listener.Addr().String()
	_, body := send(t, s.Link()+name, host, "http://"+host, string(must(json.Marshal(request))(t)))
	if err := json.Unmarshal(body, &response); err != nil {
		t.Fatalf("%s answered %s", name, body)
	}
	return response
}

func TestGuards(t *testing.T) {
	f := newFixture(t, shop...)
	link := serve(t, f.Board).Link()
	host := must(url.Parse(link))(t).Host
	own, act := "http://"+host, `{"view":"groups","member":1,"reach":"pair","judgement":"same"}`
	for _, c := range []struct {
		name, link, host, origin, body string
		want                           int
	}{
		{"the page", link, host, "", "", 200},
		{"the link without its slash", strings.TrimSuffix(link, "/"), host, "", "", 200},
		{"a tunnel", link + "overview", "localhost:9", "http://localhost:9", "{}", 200},
		{"no token", own + "/", host, "", "", 403},
		{"no token for a script", own + "/main.js", host, "", "", 403},
		{"a wrong token", own + "/" + strings.Repeat("A", 26) + "/act", host, own, act, 403},
		{"a foreign host", link + "act", "localhost.example", "http://localhost.example", act, 403},
		{"a foreign origin", link + "act", host, "http://example.test", act, 403},
		{"another port's origin", link + "act", host, "http://127.0.0.1:9", act, 403},
		{"no origin", link + "act", host, "", act, 403},
		{"an action by GET", link + "undo", host, "", "", 404},
		{"bad JSON", link + "act", host, own, "{", 400},
		{"a huge request", link + "list", host, own, strings.Repeat(" ", largestRequest) + "{}", 400},
		{"no such member", link + "act", host, own, strings.Replace(act, "1", "99", 1), 400},
		{"no such judgement", link + "act", host, own, strings.Replace(act, "same", "maybe", 1), 400},
		{"no such card", link + "screen", host, own, `{"view":"groups","cards":[-1]}`, 400},
		{"a keeper has no difference", link + "screen", host, own, `{"view":"differences"}`, 400},
	} {
		response, body := send(t, c.link, c.host, c.origin, c.body)
		if response.StatusCode != c.want || response.Header.Get("Content-Security-Policy") != contentPolicy {
			t.Errorf("%s: status %d, want %d; %v %s", c.name, response.StatusCode, c.want, response.Header, body)
		}
	}
	if !strings.HasPrefix(host, "127.0.0.1:") || len(f.written()) > 0 {
		t.Errorf("listening on %s, with the decisions %v", host, f.written())
	}
	send(t, link+"act", host, own, act)
	if len(f.written()) != 1 {
		t.Error("the page's own request was not recorded")
	}
}

func TestDamagedFileIsNotAddedTo(t *testing.T) {
	f := newFixture(t, shop...)
	s, damage := serve(t, f.Board), []byte("not a decision\n")
	if err := os.WriteFile(f.Decisions, damage, 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		response, body := send(t, s.Link()+"act", "localhost", "http://localhost", `{"view":"groups","member":1,"reach":"pair","judgement":"same"}`)
		if response.StatusCode != 500 || !bytes.Contains(body, []byte("line 1")) || !bytes.Equal(must(os.ReadFile(f.Decisions))(t), damage) {
			t.Errorf("status %d: %s", response.StatusCode, body)
		}
	}
}

// BenchmarkPage makes the page's requests over HTTP, on the report of a million
// questions: real ones if they are at hand. A key includes the sync of the disk.
func BenchmarkPage(b *testing.B) {
	pool, err := corpora.Lines("corpora/zh-questions.txt.gz")
	if err != nil {
		b.Log("the questions are made up; for real ones, set NEARDUP_SHARED")
		pool = synthetic.Questions(1_000_000, 1)
	}
	f, ctx := newFixture(b, pool...), context.Background()
	path := filepath.Join(b.TempDir(), "report.csv")
	beside := must(os.Create(companion.PathOf(path)))(b)
	defer beside.Close()
	if err := companion.Write(ctx, beside, f.header, 1, report.Rows{Count: len(f.file.Rows)}, func(_, i int) report.Entry { return f.file.Rows[i] }); err != nil {
		b.Fatal(err)
	}
	type skimmed struct{} // a response that is parsed and dropped

	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			file := must(companion.Read(ctx, path, f.Threads))(b)
			b.ReportMetric(float64(len(file.Rows)), "rows")
			ask[skimmed](b, serve(b, must(Open(ctx, file, f.Options))(b)), "overview", skimmed{})
		}
	})
	s := serve(b, f.Board)
	for _, c := range []struct {
		view  view
		reach reach
	}{{byDifference, alike}, {byGroup, onePair}, {byGroup, newKeeper}} {
		// The first item is the largest. Each key has something to change.
		members := ask[listing](b, s, "list", query{c.view, filter{Status: "open"}}).Members[:40]
		at, keys := place{c.view, members[0]}, 0
		b.Run(fmt.Sprint("key/", c.reach), func(b *testing.B) {
			for b.Loop() {
				keys++
				a := action{place: at, Reach: c.reach, Judgement: []decision.Judgement{decision.Different, decision.Same}[keys%2]}
				if c.reach == newKeeper && keys%2 == 0 {
					a.Member = f.members[at.Member].group.origin.id
				}
				if !ask[outcome](b, s, "act", a).Saved {
					b.Fatal("nothing was saved")
				}
				ask[skimmed](b, s, "screen", screenRequest{place: at, Cards: members})
			}
		})
	}
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			ask[skimmed](b, s, "list", query{byGroup, filter{Search: "怎么"}})
		}
	})
}
