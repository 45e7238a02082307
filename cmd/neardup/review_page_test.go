package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

const cursor = ".pair[aria-current]"

// reviewTab drives the page.
type reviewTab struct {
	reviewSite
	tab tab
}

func (b reviewTab) evaluate(expression string) string {
	b.Helper()
	result, err := b.tab.evaluate(expression)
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
		if time.Since(start) > 15*time.Second {
			b.Fatalf("%s does not show %q. The page reads:\n%s", selector, want, b.evaluate("document.body.innerText"))
		}
	}
}

// settle waits until the page has all its answers.
func (b reviewTab) settle() {
	b.Helper()
	b.see(`body[aria-busy="false"]:not(:has(.bulk > p)) header`, "neardup")
}

func (b reviewTab) open(link string) {
	b.Helper()
	b.check(b.tab.navigate(link))
	b.settle()
}

// press waits for the page after each key, as a person does.
func (b reviewTab) press(keys string) {
	b.Helper()
	for _, key := range keys {
		b.check(b.tab.press(string(key)))
		b.settle()
	}
}

func (b reviewTab) click(selector string, times int) {
	b.Helper()
	var x, y float64
	_, err := fmt.Sscan(b.evaluate(`((r) => (r.x + r.width / 2) + " " + (r.y + r.height / 2))(document.querySelector(`+
		strconv.Quote(selector)+`).getBoundingClientRect())`), &x, &y)
	b.check(err)
	b.check(b.tab.click(x, y, times))
	b.settle()
}

func (b reviewTab) expectDecisions(want int) {
	b.Helper()
	if saved := b.read("clean.txt.decisions.jsonl"); strings.Count(saved, "\n") != want {
		b.Fatalf("want %d decisions, got\n%s", want, saved)
	}
}

// A tunnel stands between the page and its server, and can hold up a request or its answer.
type tunnel struct {
	link              string
	requests, answers sync.RWMutex
}

func newTunnel(t *testing.T, link string) *tunnel {
	server, _ := url.Parse(link)
	slow := new(tunnel)
	pass := func(gate *sync.RWMutex, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/act") {
			gate.RLock()
			defer gate.RUnlock()
		}
	}
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			pass(&slow.requests, r.In)
			r.Out.URL.Scheme, r.Out.URL.Host = server.Scheme, server.Host
		},
		ModifyResponse: func(r *http.Response) error {
			pass(&slow.answers, r.Request)
			return nil
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) {},
	})
	t.Cleanup(proxy.Close)
	slow.link = proxy.URL + server.Path
	return slow
}

func TestReviewPage(t *testing.T) {
	inBrowsers(t, func(t *testing.T, first tab) {
		for _, c := range []struct {
			name string
			test func(b reviewTab)
		}{
			{"a whole review", wholeReview}, {"a lost server", lostServer}, {"columns and a pool", columnsAndPool},
			{"a double click", doubleClick}, {"a stalled connection", stalledConnection}, {"a delayed action", delayedAction},
			{"two tabs", twoTabs}, {"typing a search", typingASearch}, {"the place is kept", placeIsKept}, {"a sample", bySample},
		} {
			t.Run(c.name, func(t *testing.T) { c.test(reviewTab{newReviewSite(t), first}) })
		}
	})
}

func (b reviewTab) start() (link string) {
	_, link = b.serve()
	b.open(link)
	return link
}

func wholeReview(b reviewTab) {
	b.start()
	b.see("h1", "5 records to review")
	b.press(kb.Enter)
	b.see("h1", "the negations differ")
	b.press("D")
	b.see("h1", "±亲")
	b.see(".offer", "drops 2")
	b.press("p")
	b.see("dialog[open]", reviewPool[5])
	b.press(kb.Escape + "D")
	b.see("#notice", "2 kept")
	b.press("uS3")
	b.see(cursor, reviewPool[2])
	b.see(cursor, "with the 1 record dropped for it")
	b.press("m")

	b.see(cursor+" .own .text", hostileLine+" tag")
	if b.evaluate(`document.title + document.querySelectorAll("main script, main img").length`) != "clean.txt.report.csv · neardup0" {
		b.Error("a record was taken for markup")
	}
	b.press("n")
	b.see("h1", "Nothing is left")
	b.press("6o")
	b.see(".left", "1 left")
	b.press("3s")
	b.evaluate(`document.querySelector("header [data-name^=Apply]").click() ?? ""`)
	b.see("dialog[open] .files", "clean.txt (replaced)")
	b.click("dialog .primary", 1)
	b.see("dialog[open]", "Every record ended as the page had shown")
	want := strings.Join([]string{reviewPool[2], reviewPool[3], reviewPool[4], "Polish shoes", hostileLine, ""}, "\n")
	if got := b.read("clean.txt"); got != want || strings.Contains(b.read("clean.txt.report.csv"), ",held,") {
		b.Errorf("the output is\n%swant\n%sand nothing held in\n%s", got, want, b.read("clean.txt.report.csv"))
	}
	b.shell(b.folder, "rm clean.txt", exitDone)
	b.shell(b.TempDir(), b.text(".apply code:not(p code)"), exitDone)
	if got := b.read("clean.txt"); got != want {
		b.Errorf("the page's command wrote\n%s", got)
	}
}

func lostServer(b reviewTab) {
	server, link := b.serve()
	b.open(link)
	b.press("2")
	b.check(server.Process.Kill())
	_ = server.Wait() // reports the kill
	b.press("sl")
	b.see("#alert:not([hidden])", "服务已断开")
	b.see(".left", "剩余 5")
	b.expectDecisions(0)
}

func columnsAndPool(b reviewTab) {
	b.shell(b.folder, `printf '题目,A,B,答案\n会员到期以后怎么续费,网页,门店,A\n' > pool.csv && sed 's/会员/视频会员/;s/,A$/,B/' pool.csv > new.csv &&
		neardup dedup new.csv --against pool.csv -o clean.csv --report clean.txt.report.csv`, exitDone)
	b.start()
	b.press("3")
	b.see(cursor+" .fields", "题目会员到期以后怎么续费视频会员到期以后怎么续费A网页网页B门店门店答案AB")
	b.see(cursor+" .lost .name", "答案")
	b.press("m")
	b.see("#notice", "which always stays")
}

func doubleClick(b reviewTab) {
	b.start()
	b.press("2")
	b.click(".offer .same", 2)
	b.expectDecisions(1)
	b.press(" " + kb.Enter) // neither may press the button that was clicked
	b.expectDecisions(1)
}

func stalledConnection(b reviewTab) {
	_, link := b.serve()
	slow := newTunnel(b.T, link)
	b.open(slow.link)
	b.press("2")
	slow.answers.Lock()
	b.check(b.tab.press("ssdS"))
	b.see("#notice", "ignored")
	time.Sleep(400 * time.Millisecond)
	sign := b.evaluate(`getComputedStyle(document.querySelector("#busy")).visibility`)
	slow.answers.Unlock()
	b.settle()
	b.expectDecisions(1)
	if sign != "visible" {
		b.Errorf("the busy sign was %s", sign)
	}
}

func (b reviewTab) secondTab(link string) reviewTab {
	second, err := b.tab.another()
	b.check(err)
	other := reviewTab{b.reviewSite, second}
	other.open(link)
	return other
}

func delayedAction(b reviewTab) {
	_, link := b.serve()
	slow := newTunnel(b.T, link)
	b.open(slow.link)
	b.press("2")
	slow.requests.Lock()
	b.check(b.tab.press("s"))
	b.secondTab(link).press("2d")
	slow.requests.Unlock()
	b.see("#alert", "Nothing was saved")
	b.see(cursor, "Different")
	b.expectDecisions(1)
}

func twoTabs(b reviewTab) {
	other := b.secondTab(b.start())
	b.press("2")
	other.press("2")
	b.press("d")
	other.press("S")
	other.see("#alert", "has changed")
	other.see(".offer", "drops 1")
	other.press("u")
	other.see("#notice", "Nothing to undo")
	b.expectDecisions(1)
}

func typingASearch(b reviewTab) {
	b.start()
	b.press("2/" + kb.Backspace) // one driver types the slash although the page declines it
	b.evaluate(`(() => {
		const box = document.activeElement, send = (Type, name, details) => box.dispatchEvent(new Type(name, { bubbles: true, ...details }));
		send(CompositionEvent, "compositionstart");
		box.value = "fapiao";
		send(InputEvent, "input", { isComposing: true });
		send(KeyboardEvent, "keydown", { key: "Escape", isComposing: true });
		box.value = "发票";
		send(CompositionEvent, "compositionend");
		send(KeyboardEvent, "keydown", { key: "Escape", keyCode: 229 });
		send(KeyboardEvent, "keydown", { key: "Enter", keyCode: 229 });
		document.body.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, key: "s", keyCode: 229 }));
		return "";
	})()`)
	b.see(".offer", "The 1 open pair here")
	b.press(kb.Enter + "sdn")
	b.expectDecisions(0)
	b.press(strings.Repeat(kb.Backspace, 5) + "#8" + kb.Escape)
	b.see(cursor, "Restore #8")
	b.press("d")
	b.see(cursor, "stays, as new")
	if typed := b.evaluate(`document.querySelector("input").value`); typed != "#8" {
		b.Errorf("the box holds %q", typed)
	}
}

func placeIsKept(b reviewTab) {
	b.start()
	b.press("2jj")
	place := b.text("h1") + b.text(cursor)
	for name, leaveAndReturn := range map[string]func(){
		"a group": func() { b.press(kb.Enter + kb.Escape) },
		"a tab":   func() { b.press("12") },
		"Back":    func() { b.press("6"); b.evaluate(`history.back() ?? ""`) },
		"reload": func() {
			b.evaluate(`(document.body.replaceChildren(), location.reload()) ?? ""`)
			time.Sleep(time.Second)
		},
	} {
		leaveAndReturn()
		b.see(".tab[aria-current]", "By difference")
		if got := b.text("h1") + b.text(cursor); got != place {
			b.Errorf("after %s, the page shows %q, want %q", name, got, place)
		}
	}
	b.press("r")
	b.see("h1", "±亲")
}

func bySample(b reviewTab) {
	b.shell(b.folder, `for i in $(seq 40); do n=$((i * i * 7919 + 100000)); echo "订单$n$n能退吗"; echo "订单$n$n能退吗急"; done > orders.txt &&
		neardup dedup orders.txt -o clean.txt --threshold 0.85`, exitDone)
	b.start()
	b.press("5")
	b.click(".panel:first-child .stretch:last-child button", 1)
	b.press("  d")
	b.see("#notice", "out of sight")
	b.press("d" + strings.Repeat("s", 28) + "S")
	b.expectDecisions(29)
	b.press("s")
	b.see("h2", "1 of 30 were different. Settling the other 10 alike gets at most 2 wrong")
	b.press("S")
	b.see("#notice", "10 dropped")
	b.press("u")
	b.see(".left", "10 left")
}
