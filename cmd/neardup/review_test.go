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
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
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

// reviewTab drives the page in Chromium.
type reviewTab struct {
	reviewSite
	ctx context.Context
}

func newReviewTab(t *testing.T) reviewTab {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium on the PATH")
	}
	site := newReviewSite(t)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("accept-lang", "en"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return reviewTab{site, ctx}
}

// press types keys as fast as it can: the page must take them in order.
func (b reviewTab) press(keys ...string) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, chromedp.KeyEvent(strings.Join(keys, ""))))
}

func (b reviewTab) evaluate(expression string) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression))
	b.check(err)
	return result
}

func (b reviewTab) text(selector string) string {
	return b.evaluate("document.querySelector(" + strconv.Quote(selector) + ")?.textContent ?? ''")
}

// see waits until an element holds a text.
func (b reviewTab) see(selector, want string) {
	b.Helper()
	for start := time.Now(); !strings.Contains(b.text(selector), want); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			b.Fatalf("%s does not show %q. The page reads:\n%s", selector, want, b.evaluate("document.body.innerText"))
		}
	}
}

func TestColumnsAndPoolInChromium(t *testing.T) {
	const cursor = ".pair[aria-current]"
	b := newReviewTab(t)
	b.shell(b.folder, `printf '题目,A,B\n会员到期以后怎么续费,网页,门店\n' > pool.csv && sed s/会员/视频会员/ pool.csv > new.csv &&
		neardup dedup new.csv --against pool.csv -o clean.csv --report clean.txt.report.csv`, exitDone)
	_, link := b.serve()
	b.check(chromedp.Do(b.ctx, chromedp.Navigate(link)))
	b.see("h1", "1 record to review")
	b.press("3")
	b.see(cursor+" .own .text", "续费 网页 门店")
	b.see(cursor+" .own .divider", " ")
	if page := b.text("body"); strings.Contains(page, "\x1f") || strings.Contains(b.text(cursor), "Make keeper") {
		t.Errorf("the page reads %q", page)
	}
	b.press("m")
	b.see("body", "which always stays")
}

func TestReviewInChromium(t *testing.T) {
	const cursor = ".pair[aria-current]"
	b := newReviewTab(t)
	server, link := b.serve()
	b.check(chromedp.Do(b.ctx, chromedp.Navigate(link)))
	b.see("h1", "5 records to review")

	b.press(kb.Enter)
	b.see("h1", "±亲")
	b.press("d")
	b.see(".left", "3 left")
	b.press("u")
	b.see(".left", "5 left")
	b.press("s3")
	b.see(cursor, reviewPool[2])
	b.press("m")
	b.see("h1", reviewPool[2])
	b.see(cursor+" .own", reviewPool[3])
	b.press("d")
	b.see(".left", "1 left")

	b.see(cursor+" .own .text", hostileLine+" tag")
	b.see(cursor+" .own mark", "tag")
	if b.evaluate(`document.title + document.querySelectorAll("main script, main img").length`) != "clean.txt.report.csv · neardup0" {
		t.Error("a record was taken for markup")
	}

	saved := b.read("clean.txt.decisions.jsonl")
	b.check(server.Process.Kill())
	_ = server.Wait() // reports the kill
	b.press("sl")
	b.see("#alert:not([hidden])", "服务已断开")
	if b.text(".left") != "剩余 1" || b.text(".pair .state") != "" || b.read("clean.txt.decisions.jsonl") != saved {
		t.Errorf("without a server, the page shows %q", b.text("body"))
	}

	_, link = b.serve()
	b.check(chromedp.Do(b.ctx, chromedp.Navigate(link)))
	b.see("h1", "1 record to review")
	b.press("/", kb.Backspace, "POLISH", kb.Enter) // chromedp types the slash although the page declines it
	b.see("h1", "Nothing here")
	b.press("tt")
	b.see(cursor, "Restore")
	b.press("d")
	b.see(cursor, "Different · kept")
	b.press("1", kb.Enter, "s")
	b.see("h1", "Nothing is left")

	b.shell(t.TempDir(), b.text(".command code"), exitDone)
	want := strings.Join([]string{reviewPool[2], reviewPool[3], reviewPool[4], "Polish shoes", "polish shoes", hostileLine, ""}, "\n")
	if got := b.read("clean.txt"); got != want || strings.Contains(b.read("clean.txt.report.csv"), ",held,") {
		t.Errorf("the output is\n%swant\n%sand nothing held in\n%s", got, want, b.read("clean.txt.report.csv"))
	}
}
