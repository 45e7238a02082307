package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const hostileLine = `<script>document.title="hit"</script><img src=x onerror="document.title='hit'"> what is this`

var reviewPool = []string{
	"会员卡丢了在门店可以补办吗",
	"亲会员卡丢了在门店可以补办吗",
	"会员卡丢了在门店可以补办吗急",
	"会员卡丢了在门店不可以补办吗",
	"电子发票开错了能重新开具吗",
	"亲电子发票开错了能重新开具吗",
	"Polish shoes",
	"polish shoes",
	hostileLine,
	hostileLine + " tag",
}

// reviewSite is a folder with a pool and the report on it, under names that a
// shell must be given in quotes. TestMain has put neardup on the PATH.
type reviewSite struct {
	*testing.T
	folder string
}

func newReviewSite(t *testing.T) reviewSite {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	s := reviewSite{t, filepath.Join(t.TempDir(), "it's $HOME")}
	s.check(os.Mkdir(s.folder, 0o700))
	s.check(os.WriteFile(filepath.Join(s.folder, "a pool;.txt"), []byte(strings.Join(reviewPool, "\n")+"\n"), 0o600))
	s.shell(s.folder, "neardup dedup 'a pool;.txt' -o clean.txt --preset question", exitDone)
	return s
}

func (s reviewSite) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s reviewSite) shell(folder, line string, status int) (output string) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	cmd.Dir, cmd.WaitDelay = folder, time.Second
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		s.Fatalf("%s: %v, want status %d\n%s", line, err, status, out)
	}
	return string(out)
}

func (s reviewSite) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.folder, name))
	s.check(err)
	return string(data)
}

// serve starts a review from another folder than that of the run.
func (s reviewSite) serve() (server *exec.Cmd, link string) {
	var messages bytes.Buffer
	server = exec.CommandContext(s.Context(), "neardup", "review", filepath.Join(s.folder, "clean.txt.report.csv"))
	server.Stderr = &messages
	out, err := server.StdoutPipe()
	s.check(errors.Join(err, server.Start()))
	s.Cleanup(func() { _ = server.Wait() }) // it ends by a signal
	link, err = bufio.NewReader(out).ReadString('\n')
	if err != nil {
		s.Fatalf("no link: %v\n%s", server.Wait(), &messages)
	}
	return server, strings.TrimSpace(link)
}

func TestReviewCommandLine(t *testing.T) {
	s := newReviewSite(t)
	server, link := s.serve()
	port := strings.Split(strings.TrimPrefix(link, "http://127.0.0.1:"), "/")[0]
	for _, c := range []struct {
		flags  string
		status int
		says   string
	}{
		{"--decisions clean.txt.report.csv", exitUsage, "the input clean.txt.report.csv"},
		{"--decisions ./clean.txt.report.csv.neardup", exitUsage, "the input clean.txt.report.csv.neardup"},
		{"--decisions /dev/null", exitUsage, "a file that lasts"},
		{"--decisions missing/d.jsonl", exitFailed, "missing/d.jsonl"},
		{"--decisions clean.txt", exitFailed, "clean.txt, line 1"},
		{"--port " + port, exitFailed, "is in use"},
		{"--encoding gbk", exitUsage, "needs --import"},
		{"--import --port 1", exitUsage, "no --port"},
		{"--import", exitDone, "no decisions"},
	} {
		if got := s.shell(s.folder, "exec neardup review clean.txt.report.csv "+c.flags, c.status); !strings.Contains(got, c.says) {
			t.Errorf("%s: got %q, want %q", c.flags, got, c.says)
		}
	}
	s.check(server.Process.Signal(os.Interrupt))
	if err := server.Wait(); server.ProcessState.ExitCode() != exitInterrupted || !strings.Contains(fmt.Sprint(server.Stderr), "has ended") {
		t.Errorf("an interrupt gave %v: %s", err, server.Stderr)
	}
}
