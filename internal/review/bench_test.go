package review

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/testutil/corpora"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// BenchmarkPage makes the page's requests over HTTP, on the report of a million
// questions: real ones if they are at hand. A key is the decision, with the sync of the
// disk, and then the next screen with the reach of its buttons.
func BenchmarkPage(b *testing.B) {
	pool, err := corpora.Lines("corpora/zh-questions.txt.gz")
	if err != nil {
		b.Log("the questions are made up; for real ones, set NEARDUP_SHARED")
		pool = synthetic.Questions(1_000_000, 1)
	}
	s := openLines(b, pool...)
	post := func(name string, request, response any) {
		host := s.listener.Addr().String()
		reply, body := send(b, s.Link()+name, host, "http://"+host, string(must(json.Marshal(request))(b)))
		if err := json.Unmarshal(body, response); err != nil || reply.StatusCode != 200 {
			b.Fatalf("%s answered %s", name, body)
		}
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			_ = s.Close()
			s.reopen()
			serve(s.TB, s.Server)
			post("overview", struct{}{}, new(overview))
		}
	})
	// Each goes down its list from the top, where the largest items are.
	for _, c := range []struct {
		view     view
		action   action
		anywhere bool
	}{{byGroup, callDifferent, false}, {byGroup, makeKeeper, false}, {byDifference, allSame, false}, {byDifference, allSame, true}, {byKind, allDifferent, false}} {
		b.Run(fmt.Sprint("key/", c.view, "/", c.action, "/", c.anywhere), func(b *testing.B) {
			var l listing
			f := filter{Status: "open", Anywhere: c.anywhere}
			post("list", query{c.view, f}, &l)
			var offers []offer
			at, keys, slowest := place{l.Edition, c.view, 0, -1, f}, 0, time.Duration(0)
			show := func() {
				var shown screen
				var bulk bulkOffers
				at.Item, at.Pair = l.Items[keys%len(l.Items)], -1
				post("screen", screenRequest{place: at, Cards: l.Items[:min(len(l.Items), 40)]}, &shown)
				post("bulk", at, &bulk)
				at.Pair, offers = shown.Pair, shown.Offers
				for _, o := range bulk.Offers {
					offers = append(offers, o.offer)
				}
			}
			show()
			for b.Loop() {
				start := time.Now()
				if k := slices.IndexFunc(offers, func(o offer) bool { return o.Action == c.action }); k >= 0 {
					post("act", actRequest{place: at, Action: c.action, Stamp: offers[k].Stamp}, new(outcome))
				}
				keys++
				show()
				slowest = max(slowest, time.Since(start))
			}
			b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
		})
	}
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			post("list", query{byGroup, filter{Search: "怎么"}}, new(listing))
		}
	})
}
