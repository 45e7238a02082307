package engine_test

import (
	"strings"
	"testing"

	"github.com/neardup/neardup/engine"
)

func verdictOf(t *testing.T, a, b string, opts engine.Options) engine.Verdict {
	t.Helper()
	c, err := engine.Compare(a, b, opts)
	if err != nil {
		t.Fatal(err)
	}
	return c.Verdict
}

func TestWordingRules(t *testing.T) {
	own, err := engine.BuiltInRules().With("\ufeff# ours\r\n咋＝如何\r\nOpening: Please, hi # polite\r\nending：谢谢\r\nc# = csharp\r\nfee = charge")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		a, b     string
		rules    *engine.Rules
		reworded bool
	}{
		{"GEO系统怎么收费", "GEO系统如何收费", nil, true},
		{"多久给一次报告", "你好，请问多久给一次报告呀？", nil, true},
		{"应该选啥套餐", "应当选什么套餐", nil, true},
		{"GEO系统怎么收费", "GEO系统如何收费", new(engine.Rules), false},
		{"支持私有部署", "支持私有部署吗", nil, false},
		{"怎么还花呗", "怎么还花", nil, false},
		{"你好的英文是什么", "您好的英文是什么", nil, false},
		{"你好用英语怎么说", "请问用英语怎么说", nil, false},
		{"你好吗", "吗", nil, false},
		{"系统咋收费，谢谢", "系统怎么收费", own, true},
		{"Please, is there a fee for C#?", "is there a charge for csharp", own, true},
		{"history of tea", "story of tea", own, false},
		{"feel the heat", "chargel the heat", own, false},
	} {
		if got := verdictOf(t, c.a, c.b, engine.Options{Rules: c.rules}); (got == engine.Reworded) != c.reworded {
			t.Errorf("%s and %s: got %s", c.a, c.b, got)
		}
	}
}

func TestBadRulesNameTheirLine(t *testing.T) {
	for _, text := range []string{"\n怎么 如何", "a = b\nc =", "#\nending:", "\n\xff = a"} {
		if _, err := new(engine.Rules).With(text); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// With -v this prints the rates that the manual gives.
func TestVerdictsOnLabelledPairs(t *testing.T) {
	for language, files := range map[string][]string{
		"Chinese": {"afqmc-dev", "afqmc-train", "atec", "bq-dev", "bq-test", "oppo-dev"}, "English": {"quora"},
	} {
		var pairs, labelledDifferent [engine.Same + 1]int
		seen := map[string]bool{}
		for _, file := range files {
			for _, line := range realTexts(t, "corpora/labelled/"+file+".tsv.gz") {
				row := strings.Split(line, "\t")
				if seen[line] || len(row) != 3 {
					continue
				}
				seen[line] = true
				v := verdictOf(t, row[0], row[1], engine.Options{Preset: engine.Question})
				pairs[v]++
				if row[2] == "0" {
					labelledDifferent[v]++
				}
			}
		}
		for v := engine.Same; v > engine.NoMatch; v-- {
			t.Logf("%s, %s: %d of %d are labelled different", language, v, labelledDifferent[v], pairs[v])
			// The labels have noise of their own: they part two identical texts, two
			// that differ by a space, and 怎么开通指纹支付 from 如何开通指纹支付.
			if noise, strict := map[engine.Verdict]int{engine.Same: 2, engine.Reworded: 1}[v]; strict && language == "Chinese" && labelledDifferent[v] > noise {
				t.Errorf("the labels speak against the verdict %s", v)
			}
		}
	}
}
