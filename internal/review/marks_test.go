package review

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/neardup/neardup/internal/testutil/property"
)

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
