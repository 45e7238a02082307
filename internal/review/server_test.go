package review

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func serve(t testing.TB, s *Server) *Server {
	done := make(chan error)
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

func TestGuards(t *testing.T) {
	f := openLines(t, shop...)
	link := serve(t, f.Server).Link()
	host := must(url.Parse(link))(t).Host
	request, _, _ := f.request(f.find(byGroup, 2, 1), callSame)
	own, act := "http://"+host, string(must(json.Marshal(request))(t))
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
		{"no such pair", link + "act", host, own, strings.Replace(act, `"pair":`, `"pair":99`, 1), 400},
		{"no such action", link + "act", host, own, strings.Replace(act, "same", "maybe", 1), 409},
		{"no such card", link + "screen", host, own, strings.Replace(act, "{", `{"cards":[-1],`, 1), 400},
		{"no such stretch", link + "draw", host, own, `{"percent":1000,"size":30}`, 400},
		{"a run that was not offered", link + "apply", host, own, "{}", 409},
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
	f := openLines(t, shop...)
	s, damage := serve(t, f.Server), []byte("not a decision\n")
	if err := os.WriteFile(f.spec.Decisions, damage, 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		response, body := send(t, s.Link()+"act", "localhost", "http://localhost", "{}")
		if response.StatusCode != 500 || !bytes.Contains(body, []byte("line 1")) || !bytes.Equal(must(os.ReadFile(f.spec.Decisions))(t), damage) {
			t.Errorf("status %d: %s", response.StatusCode, body)
		}
	}
}
