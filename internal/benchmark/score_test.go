//go:build linux

package main

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func keptOf(n int, dropped ...int) []bool {
	kept := make([]bool, n+1)
	for id := 1; id <= n; id++ {
		kept[id] = true
	}
	for _, id := range dropped {
		kept[id] = false
	}
	return kept
}

func TestScoreDrops(t *testing.T) {
	// 1, 2 and 3 are copies, which 4 matches. 5, 6 and 7 are a chain. 8 is a near miss, and 9 stands alone.
	pairs := []pair{{1, 2, 1}, {1, 3, 1}, {1, 4, 0.8}, {5, 6, 0.7}, {5, 8, 0.6}, {6, 7, 0.7}}
	for name, c := range map[string]struct {
		dropped []int
		want    score
	}{
		"the first stay":       {[]int{2, 3, 4, 6}, score{"1.00000", "4 drops, 0 wrong"}},
		"the last stay":        {[]int{1, 2, 3, 5, 6}, score{"1.00000", "5 drops, 0 wrong"}},
		"nothing goes":         {nil, score{"0.00000", "0 drops, 0 wrong"}},
		"only originals go":    {[]int{1, 6}, score{"0.50000", "2 drops, 0 wrong"}},
		"the unmatched go too": {[]int{2, 3, 4, 6, 8, 9}, score{"1.00000", "6 drops, 2 wrong (1 below 0.5)"}},
	} {
		if got := scoreDrops(keptOf(9, c.dropped...), pairs, 0.7); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestScorePlants(t *testing.T) {
	got := scorePlants(keptOf(60, 1, 10, 30, 60))
	want := score{"0.50000", "removes 2 of 2 verbatim, 1 of 2 with an answer, 0 of 2 changed, 1 of 54 untouched"}
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneWordInTwentyIsChanged(t *testing.T) {
	for language, s := range scripts {
		item := strings.Repeat("字"+s.space, 39) + "字"
		if got := s.disguise(rand.New(rand.NewPCG(1, 0)), item, changed); strings.Count(got, s.strangeWord) != 2 {
			t.Errorf("%s: got %q", language, got)
		}
	}
}

func TestARivalIsSkippedUnlessItIsAtHand(t *testing.T) {
	t.Setenv("PATH", "")
	for _, r := range rivals {
		if r.tool != (tool{}) {
			t.Setenv(r.tool.variable, "")
		}
	}
	t.Setenv("DECON", self)
	tools, err := findTools()
	if err != nil {
		t.Fatal(err)
	}
	space := workspace{tools: tools}
	remedies := map[string]string{"decon": "", "rensa": "set `RIVALS_PYTHON`", minhashLSH: "", "dedup": ""}
	for program, want := range remedies {
		if got := space.lacks(job{command: program + " input"}); got != want {
			t.Errorf("%s lacks %q, want %q", program, got, want)
		}
	}
	t.Setenv("DECON", "no-such-program")
	if _, err := findTools(); err == nil {
		t.Error("a variable that names no program passed")
	}
}
