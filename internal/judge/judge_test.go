package judge

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/text/wording"
)

// newJudge has the columns answer and picture, of which the pool has the first.
func newJudge(conflicts bool) *Judge {
	reading := record.Source{
		Shingle: shingle.Spec{K: 2},
		Wording: wording.NewMethod(wording.BuiltIn(), false, true),
	}
	reading.Kernel, reading.Columns = asm.Best(), content.NewColumns([]string{"answer", "picture"}, []string{"答案"})
	return New(&reading, Policy{Threshold: 0.7, Conflicts: conflicts})
}

func with(text string, cells ...string) record.Record {
	values := map[string]string{}
	for k := 0; k < len(cells); k += 2 {
		values[cells[k]] = cells[k+1]
	}
	return record.Record{Text: text, Content: content.Of(values)}
}

// The pairs in testdata are model-labelled. They hold as texts, and as answers.
func TestSpellingAndMeaning(t *testing.T) {
	j := newJudge(true)
	for _, name := range []string{"spelling", "meaning"} {
		data, err := os.ReadFile("testdata/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c struct {
				A, B, Why string
				Same      bool
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			for _, pair := range [][2]record.Record{
				{with(c.A), with(c.B)},
				{with(c.B), with(c.A)},
				{with("问题", "answer", c.A), with("问题", "answer", c.B)},
			} {
				if got := j.Pair(pair[0], pair[1]); (got.Verdict == verdict.Same) != c.Same {
					t.Errorf("%s: %+v is %+v", c.Why, pair, got)
				}
			}
		}
	}
}

func TestMarks(t *testing.T) {
	j := newJudge(true)
	for _, c := range []struct {
		a, b string
		want normalize.Meaning
	}{
		{"What does Polish mean?", "What does polish mean?", normalize.OfCapital},
		{"Polish", "polish", normalize.OfCapital},
		{"请问Ist das Ihre Tasche", "Ist das ihre Tasche", normalize.OfCapital},
		{"Why? It is late", "Why? it is late", ""},
		{"Can I pay by card?", "Can i pay by card?", ""},
		{"Does Home Insurance Cover Fire?", "Does home insurance cover fire?", ""},
		{"Which one is INCORRECT?", "Which one is incorrect?", ""},
		{"TCP/IP是什么", "tcp/ip是什么", ""},
		{"write to Ann.Lee@example.org", "write to ann.lee@example.org", normalize.OfAddress},
		{"open /srv/Data now", "open /srv/data now", normalize.OfAddress},
		{"see example.org/a?bc", "see example.org/a.bc", normalize.OfAddress},
		{"see https://example.org/a.", "See https://example.org/a", ""},
		{"我开通不了。", "我开通不了？", normalize.OfQuestion},
		{"我开通不了", "我开通不了？", ""},
		{"Is it open.", "Is it open?", ""},
		{"下列正确的是。", "下列正确的是？", ""},
		{"不要，退款", "不要退款", normalize.OfComma},
		{"不要，退款", "不要 退款", ""},
		{"Let us eat, Grandma, now", "Let us eat Grandma, now", normalize.OfComma},
		{"Well, then", "Well then", ""},
		{"学而时“习”之的读音", "学而“时”习之的读音", normalize.OfQuotes},
		{"学而时“习”之的读音", "学而时「习」之的读音", ""},
		{"花呗\t怎么还款", "花呗怎么\t还款", normalize.OfBlank},
		{"花呗\t怎么还款", "花呗怎么还款", ""},
		{"git add .", "git add", normalize.OfMark},
		{"he left .", "he left.", ""},
		{"1 2\n3 4", "1 2 3 4", normalize.OfLineBreak},
		{"wrapped\nanew at http://example.org and\nhere", "wrapped anew at http://example.org and here", ""},
		{"基因型Aa的后代", "基因型AA的后代", normalize.OfMark},
	} {
		for _, got := range []Result{j.Pair(with(c.a), with(c.b)), j.Pair(with(c.b), with(c.a))} {
			if got.TextConflict != string(c.want) || (got.Verdict == verdict.Same) != (c.want == "") {
				t.Errorf("%q and %q: got %+v, want %q", c.a, c.b, got, c.want)
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	const q, reworded, similar = "会员到期以后怎么续费", "会员到期以后如何续费", "视频会员到期以后怎么续费"
	inPool := func(r record.Record) record.Record {
		r.InPool = true
		return r
	}
	for _, c := range []struct {
		keeper, own record.Record
		want        verdict.Verdict
		reason      string
	}{
		{with(""), with(""), verdict.None, "no match"},
		{with(q, "answer", "A"), with("别的问题", "answer", "B"), verdict.None, "no match"},
		{with(q, "answer", "在设置里"), with(q+"？", "answer", "在设置里。"), verdict.Same, "equal but for spelling"},
		{with(q, "answer", "true"), with(q, "answer", "TRUE"), verdict.Same, "equal but for spelling"},
		{with(q, "answer", "A"), with(q), verdict.Same, "equal but for spelling"},
		{with(q), with(q, "answer", "A"), verdict.Conflict, "other content in answer"},
		{with(q, "picture", "a.png"), with(q, "picture", "A.png"), verdict.Conflict, "other content in picture"},
		{with(q, "picture", "\xff1"), with(q, "picture", "\xff2"), verdict.Conflict, "other content in picture"},
		{with(q, "answer", "A"), with(reworded, "answer", "A"), verdict.Reworded, "equal after the wording rules"},
		{with(q, "answer", "A"), with(similar, "answer", "A"), verdict.Similar, "reaches the threshold"},
		{with(q, "answer", "A"), with(similar, "answer", "B"), verdict.Conflict, "other content in answer"},
		{inPool(with(q, "答案", "A")), with(q, "answer", "A", "picture", "a.png"), verdict.Same, "equal but for spelling"},
		{inPool(with(q)), with(q, "answer", "A"), verdict.Conflict, "other content in answer"},
	} {
		// Content conflicts whatever the setting.
		for _, conflicts := range []bool{true, false} {
			if got := newJudge(conflicts).Pair(c.keeper, c.own); got.Verdict != c.want || got.Reason() != c.reason {
				t.Errorf("%+v for %+v: got %+v", c.own, c.keeper, got)
			}
		}
	}
	if got := newJudge(false).Pair(with("Who is WHO?"), with("Who is who?")); got.Verdict != verdict.Similar {
		t.Errorf("without conflicts, a capital makes %+v", got)
	}
}

func TestASimplifiedTextIsNotCalledTraditional(t *testing.T) {
	got := newJudge(true).Pair(with("哪部是儒家著作？A.论语 B.庄子"), with("哪部是儒家著作？A.庄子 B.论语"))
	if got.Reason() != "the options stand in another order" {
		t.Errorf("got %q", got.Reason())
	}
}
