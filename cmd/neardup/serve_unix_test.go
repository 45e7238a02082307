//go:build unix

package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/neardup/neardup/internal/text/synthetic"
)

// served is a neardup serve that has printed its line.
type served struct {
	ready
	t        *testing.T
	cmd      *exec.Cmd
	stdin    io.Closer
	messages *bufio.Reader
}

func startServing(t *testing.T, args ...string) *served {
	t.Helper()
	s := &served{t: t, cmd: exec.CommandContext(t.Context(), "neardup", append([]string{"serve", "--listen=127.0.0.1:0"}, args...)...)}
	var err error
	s.stdin, err = s.cmd.StdinPipe()
	check(t, err)
	output, err := s.cmd.StdoutPipe()
	check(t, err)
	messages, err := s.cmd.StderrPipe()
	check(t, err)
	s.messages = bufio.NewReader(messages)
	check(t, s.cmd.Start())
	if err := json.NewDecoder(output).Decode(&s.ready); err != nil {
		t.Fatal(err, s.wait())
	}
	return s
}

// wait wants the status 0, and returns the rest of the messages.
func (s *served) wait() string {
	s.t.Helper()
	messages, _ := io.ReadAll(s.messages)
	if err := s.cmd.Wait(); err != nil {
		s.t.Fatalf("%v\n%s", err, messages)
	}
	return string(messages)
}

// outline returns the action and the match of a text, as a report has them.
func (s *served) outline(text string) string {
	s.t.Helper()
	body, err := json.Marshal(map[string]string{"text": text})
	check(s.t, err)
	request, err := http.NewRequest(http.MethodPost, s.URL+"/v1/match", strings.NewReader(string(body)))
	check(s.t, err)
	request.Header.Set("Authorization", "Bearer "+string(s.Token))
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer response.Body.Close()
	var reply struct {
		Results []struct {
			Action  string
			Matches []struct{ ID, Verdict, Reason string }
		}
	}
	check(s.t, json.NewDecoder(response.Body).Decode(&reply))
	if len(reply.Results) != 1 {
		s.t.Fatalf("got %s", response.Status)
	}
	return fmt.Sprint(reply.Results[0].Action, reply.Results[0].Matches)
}

func TestServeAnswersAsDedupReports(t *testing.T) {
	t.Chdir(t.TempDir())
	texts := synthetic.Mutants(rand.New(rand.NewPCG(3, 18)), 60, 3, 12, 3)
	writeLines(t, "pool.txt", texts[10:])
	writeLines(t, "rules.txt", []string{"还 = 款"})
	flags := []string{"--rules=rules.txt", "--drop=reworded", "--threshold=0.6"}
	s := startServing(t, append(flags, "pool.txt", "--stop-with-stdin", "--quiet")...)
	for _, text := range texts[:10] {
		writeLines(t, "new.txt", []string{text})
		succeed(t, "neardup", append([]string{"dedup", "new.txt", "--against=pool.txt", "--method=exact", "-o", "out.txt"}, flags...)...)
		rows, err := csv.NewReader(strings.NewReader(strings.Join(readLines(t, "out.txt.report.csv")[1:], "\n"))).ReadAll()
		check(t, err)
		want := "kept[]"
		for _, row := range rows {
			want = fmt.Sprintf("%s[{%s %s %s}]", row[3], row[1], row[2], row[9])
		}
		if got := s.outline(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	check(t, s.stdin.Close())
	if messages := s.wait(); messages != "" {
		t.Errorf("it said %q", messages)
	}
}

func TestServeReloadsOnSIGHUPAndStopsOnSIGTERM(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "pool.txt", nil)
	writeLines(t, "token.txt", []string{"sixteen-or-more-characters"})
	s := startServing(t, "pool.txt", "--token-file=token.txt")
	if s.Token != "" {
		t.Errorf("it printed the token that it was given")
	}
	s.Token = "sixteen-or-more-characters"
	before := s.outline("会员怎么续费")
	writeLines(t, "pool.txt", []string{"会员怎么续费"})
	check(t, s.cmd.Process.Signal(syscall.SIGHUP))
	var said string
	for !strings.Contains(said, "reloaded 1 record") {
		line, err := s.messages.ReadString('\n')
		check(t, err)
		said += line
	}
	if after := s.outline("会员怎么续费"); before != "kept[]" || !strings.HasPrefix(after, "dropped[{pool.txt:1 same") {
		t.Errorf("got %s and then %s", before, after)
	}
	check(t, s.cmd.Process.Signal(syscall.SIGTERM))
	if said += s.wait(); !strings.Contains(said, "in memory only") || strings.Contains(said, "会员") {
		t.Errorf("it said %q", said)
	}
}

func TestServeRefusesAPipe(t *testing.T) {
	for _, argument := range []string{"/dev/stdin", "--rules=/dev/stdin", "--decisions=/dev/stdin"} {
		args := []string{"serve", "--listen=127.0.0.1:0", "--stop-with-stdin", argument}
		cmd := exec.CommandContext(t.Context(), "neardup", args...)
		cmd.Stdin = strings.NewReader("") // which the command gets as a pipe
		messages, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(messages), "/dev/stdin is a pipe") {
			t.Errorf("%s: got %v\n%s", argument, cmd.ProcessState, messages)
		}
	}
}

func TestServeExample(t *testing.T) {
	for _, program := range []string{"curl", "openssl"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs " + program)
		}
	}
	commands, shown := blocks(t, "docs/serve.md", "sh"), blocks(t, "docs/serve.md", "json")[0]
	t.Chdir(t.TempDir())
	setUp, arguments, _ := strings.Cut(commands[0], "neardup serve ")
	t.Setenv(tokenVariable, succeed(t, "sh", "-c", setUp+`printf %s "$NEARDUP_TOKEN"`))
	s := startServing(t, strings.Fields(strings.TrimSuffix(arguments, "&\n"))...)
	reply := succeed(t, "sh", "-c", strings.ReplaceAll(commands[1], "http://127.0.0.1:8377", "--noproxy '*' "+s.URL))
	var got, want any
	check(t, json.Unmarshal([]byte(reply), &got))
	check(t, json.Unmarshal([]byte(shown), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %s", reply)
	}
	check(t, s.cmd.Process.Signal(os.Interrupt))
	s.wait()
}
