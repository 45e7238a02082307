package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/testutil/property"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func TestListing(t *testing.T) {
	f := newFixture(t, shop...)
	f.do(3, onePair, decision.Same)
	for _, c := range []struct {
		query query
		want  string // the line at which each item is entered
	}{
		{query{byDifference, filter{Status: "open"}}, "[2 4]"},
		{query{byDifference, filter{Status: "settled"}}, "[3]"},
		{query{byDifference, filter{Verdict: "conflict"}}, "[4]"},
		{query{byGroup, filter{Status: "open"}}, "[2 8]"},
		{query{byGroup, filter{Status: "dropped", Verdict: "same"}}, "[5]"},
		{query{byGroup, filter{Search: " 电子，发票 "}}, "[8]"},
		{query{byGroup, filter{Search: "4"}}, "[4]"},
		{query{byGroup, filter{Bin: new(binOf(f.line(4).rows[0]))}}, "[4]"},
		{query{byGroup, filter{Search: "退货"}}, "[]"},
	} {
		var lines []string
		for _, id := range must(f.list(c.query))(t).Members {
			lines = append(lines, f.members[id].recordID())
		}
		if got := fmt.Sprint(lines); got != c.want {
			t.Errorf("%+v lists %s, want %s", c.query, got, c.want)
		}
	}
}

func TestOverviewCountsRecords(t *testing.T) {
	f := newFixture(t, append(slices.Clone(shop), shop[0])...)
	f.do(3, onePair, decision.Same)
	o := must(f.overview(struct{}{}))(t)
	equal, similar := o.Verdicts[verdict.Same], o.Verdicts[verdict.Similar]
	if equal.Dropped != 3 || equal.Histogram != [bins]int{} || similar.Held != 3 || similar.Left != 2 || similar.Histogram[46] != 3 {
		t.Errorf("same: %+v, similar: %+v", equal, similar)
	}
	if top := o.Groups[0]; top.Records != 6 || top.Left != 2 || top.Keeper.Text != shop[0] {
		t.Errorf("the largest group is %+v", top)
	}
	if top := o.Differences[0].Difference; *top != (differenceLabel{Greater: "亲", Opening: true}) {
		t.Errorf("the commonest difference is %+v", top)
	}
}

func TestScreenShowsOnlyMeasuredSimilarities(t *testing.T) {
	f := newFixture(t, shop...)
	shown := func(line int) pair {
		s := must(f.screen(screenRequest{place: place{byGroup, f.line(line).id}}))(t)
		return s.Pairs[slices.Index(s.Order, f.line(line).id)]
	}
	if p := shown(4); p.Reason != "the negations differ" || p.KeeperID != "1" {
		t.Errorf("the conflict is shown as %+v", p)
	}
	f.do(2, newKeeper, decision.Same)
	if p := shown(4); p.Verdict != "" || p.KeeperID != "2" {
		t.Errorf("a pair that the run never measured is shown as %+v", p)
	}
	if p := shown(1); !p.Fixed || p.Similarity != f.line(2).rows[0].Similarity {
		t.Errorf("the old keeper is shown as %+v", p)
	}
}

func TestScreenHasThePageOfTheCursor(t *testing.T) {
	f := newFixture(t, synthetic.Numbered.Lines(pairsPerPage+4)...)
	last := f.groups[0].members[pairsPerPage+3]
	s := must(f.screen(screenRequest{place: place{byGroup, last.id}}))(t)
	if len(s.Order) != pairsPerPage+3 || len(s.Pairs) != 3 || s.Pairs[2].Member != last.id {
		t.Errorf("%d members, and a page of %+v", len(s.Order), s.Pairs)
	}
}

func drawn(pieces []piece, changedAs, nearAs string) (text string) {
	for _, p := range pieces {
		text += strings.Replace(map[pieceKind]string{common: "_", changed: changedAs, near: nearAs, gap: "…"}[p.Kind], "_", p.Text, 1)
	}
	return text
}

func TestMarks(t *testing.T) {
	long, kept := strings.Repeat("长", 4*contextLength), strings.Repeat("长", contextLength)
	for _, c := range [][4]string{
		{"今天几号？", "请问明天几号", "[今]天几号[？]", "[请问明]天几号"},
		{"the colour red", "the color red", "the (colo)[u](r) red", "the (colo)(r) red"},
		{"a b", "a\nb", "a[ ]b", "a[\n]b"},
		{"a b c d", "a\nb c e", "a b c [d]", "a\nb c [e]"},
		{"cafe\u0301", "cafe", "(caf)[e\u0301]", "(caf)[e]"},
		{long + "甲", long + "乙", kept + "…" + kept + "[甲]", kept + "…" + kept + "[乙]"},
	} {
		m := newMarker().mark(c[0], c[1], false)
		if a, b := drawn(m.Keeper, "[_]", "(_)"), drawn(m.Text, "[_]", "(_)"); a != c[2] || b != c[3] || m.Shortened != strings.Contains(a, "…") {
			t.Errorf("got %s and %s, want %s and %s", a, b, c[2], c[3])
		}
	}
}

func TestMarksKeepTheTexts(t *testing.T) {
	k, text := newMarker(), rapid.StringOf(rapid.SampledFrom([]rune("ab1 .天\u0301😀")))
	property.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		m := k.mark(a, b, true)
		if drawn(m.Keeper, "_", "_") != a || drawn(m.Text, "_", "_") != b || drawn(m.Keeper, "", "_") != drawn(m.Text, "", "_") && !strings.Contains(a+b, " ") {
			t.Fatalf("got %+v", m)
		}
	})
}
