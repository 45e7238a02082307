package wording

import (
	"slices"
	"testing"

	"github.com/neardup/neardup/internal/text/normalize"
)

func FuzzRulesRewriteWithoutHarm(f *testing.F) {
	f.Add("a = b c = 咋\nopening: hi，请\nending：x # y", "hi 请问咋办 b c x")
	f.Add("三 = 叁\r\n？ = ！", "十三叁")
	n := normalize.New(normalize.Options{})
	f.Fuzz(func(t *testing.T, file, s string) {
		rules, rulesErr := BuiltIn().With(file)
		text, textErr := n.Text(nil, s)
		if rulesErr != nil || textErr != nil {
			return
		}
		before := slices.Clone(text)
		got, changed := newRewriter(rules, nil, n.Text).Rewrite(new(normalize.Text), text)
		if !slices.Equal(text, before) || !changed && !slices.Equal(got, text) || len(got) == 0 && len(text) > 0 {
			t.Fatalf("%q became %q (changed: %v), and is now %q", before, got, changed, text)
		}
	})
}
