package engine_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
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

func TestVariantCases(t *testing.T) {
	data, err := os.ReadFile("testdata/variants.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct{ A, B, Verdict, Why string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		for _, texts := range [][]string{{c.A, c.B}, {c.B, c.A}} {
			got, found := verdictOf(t, texts[0], texts[1], engine.Options{}), engine.NoMatch
			for _, f := range dedupOf(t, texts, engine.Options{Recall: sure}).Findings {
				found = f.Verdict
			}
			holds := got.String() == c.Verdict || c.Verdict == "any" && got != engine.NoMatch || c.Verdict == "not same or reworded" && got < engine.Reworded
			if !holds || got != found {
				t.Errorf("%s: %q is %s, and %s in a run; want %s", c.Why, texts, got, found, c.Verdict)
			}
		}
	}
}

type questions struct{ engine.Records }

func (questions) HasOptions() bool { return true }

func TestOptionsInAnotherOrder(t *testing.T) {
	const metals, shuffled = "铜|硫|碳|氧", "碳|铜|硫|氧"
	for _, c := range []struct {
		options, answers [2]string
		want             engine.Verdict
	}{
		{[2]string{metals, shuffled}, [2]string{}, engine.Reworded},
		{[2]string{metals, shuffled}, [2]string{"A", "Ｂ"}, engine.Reworded},
		{[2]string{metals, shuffled}, [2]string{"A", "A"}, engine.Conflict},
		{[2]string{metals, shuffled}, [2]string{"铜", "铜"}, engine.Reworded},
		{[2]string{metals, shuffled}, [2]string{"AC", "A,B"}, engine.Reworded},
		{[2]string{metals, shuffled}, [2]string{"CA", "BA"}, engine.Conflict}, // an order
		{[2]string{metals, shuffled}, [2]string{"0", "1"}, engine.Reworded},
		{[2]string{metals, shuffled}, [2]string{"2", "3"}, engine.Conflict}, // it may count from 0 or from 1
		{[2]string{metals, shuffled}, [2]string{"", "B"}, engine.Conflict},
		{[2]string{metals, shuffled}, [2]string{"1,2", "1,2"}, engine.Conflict},
		{[2]string{metals, shuffled}, [2]string{"选项A", "选项A"}, engine.Conflict},
		{[2]string{metals, shuffled}, [2]string{"①", "①"}, engine.Conflict},
		{[2]string{metals, shuffled}, [2]string{"option_a", "option_a"}, engine.Conflict},
		{[2]string{metals, shuffled}, [2]string{"1 │ 0 │ 0 │ 0", "1 │ 0 │ 0 │ 0"}, engine.Conflict},
		{[2]string{"12|35|70", "70|12|35"}, [2]string{"35", "35"}, engine.Reworded},
		{[2]string{"铜|硫|A对B错", "硫|铜|A对B错"}, [2]string{}, engine.Conflict},
		{[2]string{"tin|iron|a and b", "iron|tin|a and b"}, [2]string{}, engine.Conflict},
		{[2]string{metals, metals}, [2]string{"A", "B"}, engine.Conflict},
		{[2]string{"1|2|30", "30|1|2"}, [2]string{"A", "B"}, engine.Reworded},
		{[2]string{"A|B|O", "B|A|O"}, [2]string{"A", "B"}, engine.Conflict}, // it may be the option's own text
		{[2]string{"铜|硫|以上都对", "硫|铜|以上都对"}, [2]string{}, engine.Conflict},
		{[2]string{"tin|iron|both A and B", "iron|both A and B|tin"}, [2]string{}, engine.Conflict},
		{[2]string{"铜|硫|两者都是|氧", "铜|氧|两者都是|硫"}, [2]string{"C", "C"}, engine.Conflict},
		{[2]string{"tin|iron|Both|air", "tin|air|Both|iron"}, [2]string{"C", "C"}, engine.Conflict},
		{[2]string{"18岁以上|维生素A", "维生素A|18岁以上"}, [2]string{}, engine.Reworded},
	} {
		var table questions
		for k, options := range c.options {
			text := strings.ReplaceAll("下列哪项属于金属|"+options, "|", "\x1f")
			table.Records = append(table.Records, engine.Record{Text: text, Content: engine.ContentOf(map[string]string{"答案": c.answers[k]})})
		}
		if got := dedupTable(t, table, engine.Options{}).Findings; len(got) != 1 || got[0].Verdict != c.want {
			t.Errorf("%v: got %+v", c, got)
		}
		for _, f := range dedupTable(t, table.Records, engine.Options{}).Findings {
			if f.Verdict == engine.Reworded {
				t.Errorf("%v: columns that are no options were sorted", c)
			}
		}
	}
}

func TestStemsThatGoByTheOrderOfOptions(t *testing.T) {
	for _, c := range []struct {
		stem, answer string
		want         engine.Verdict
	}{
		{"请将下列步骤排序", "ABC", engine.Conflict},
		{"Arrange these steps", "ABC", engine.Conflict},
		{"A项的下一步是什么", "C", engine.Conflict},
		{"哪些是做饭的步骤", "ABC", engine.Reworded},
	} {
		var table questions
		for _, options := range []string{"\x1f淘米\x1f加水\x1f通电", "\x1f加水\x1f淘米\x1f通电"} {
			table.Records = append(table.Records, engine.Record{Text: c.stem + options, Content: engine.ContentOf(map[string]string{"答案": c.answer})})
		}
		if got := dedupTable(t, table, engine.Options{}).Findings; len(got) != 1 || got[0].Verdict != c.want {
			t.Errorf("%v: got %+v", c, got)
		}
	}
}

func TestOptionsThatMustNotMoveTakeLinearWork(t *testing.T) {
	const n = 2000
	random, texts := rand.New(rand.NewPCG(1, 13)), new(countedTexts)
	for range n {
		text := "Which is a metal?"
		for k, option := range random.Perm(9) {
			text += " " + string(rune('A'+k)) + ". " + strings.Fields("tin air oil wax ice tea fog ash mud")[option]
		}
		texts.Slice = append(texts.Slice, text+" J. none of the above")
	}
	texts.Slice = append(texts.Slice, "7. "+texts.Slice[n/2])
	got := dedupTable(t, texts, engine.Options{Drop: engine.Reworded})
	if got.Keeps(n) || got.Dropped > n/100 || texts.calls.Load() > 100*n {
		t.Errorf("dropped %d after %d looks", got.Dropped, texts.calls.Load())
	}
}

func TestOtherColumnsOfOptionsInAnotherOrder(t *testing.T) {
	for _, c := range []struct {
		column string
		cells  [2]string
		want   engine.Verdict
	}{
		{"解析", [2]string{"铜能导电", "铜能导电"}, engine.Reworded},
		{"year", [2]string{"2020", "2020"}, engine.Reworded},
		{"解析", [2]string{"铜能导电，故选A", "铜能导电，故选A"}, engine.Conflict},
		{"车型", [2]string{"A", "B"}, engine.Conflict},
		{"image_a", [2]string{"x.png", "x.png"}, engine.Conflict},
	} {
		var table questions
		for k, text := range []string{"哪项属于金属\x1f铜\x1f硫", "哪项属于金属\x1f硫\x1f铜"} {
			cells := map[string]string{"答案": "AB"[k : k+1], c.column: c.cells[k]}
			table.Records = append(table.Records, engine.Record{Text: text, Content: engine.ContentOf(cells)})
		}
		if got := dedupTable(t, table, engine.Options{}).Findings; len(got) != 1 || got[0].Verdict != c.want {
			t.Errorf("%v: got %+v", c, got)
		}
	}
}

// countedTexts counts how often a text is asked for, since a test takes no timings.
type countedTexts struct {
	engine.Slice
	calls atomic.Int64
}

func (c *countedTexts) Text(i int) string {
	c.calls.Add(1)
	return c.Slice[i]
}

func TestAnagramsAndHomophonesTakeLinearWork(t *testing.T) {
	const n = 10_000
	random := rand.New(rand.NewPCG(1, 12))
	var anagrams, homophones []string
	for range n {
		letters, sounds := []rune("春夏秋冬东南西北风花雪月山川湖海"), []rune(nil)
		random.Shuffle(len(letters), func(i, j int) { letters[i], letters[j] = letters[j], letters[i] })
		for _, alike := range []string{"机鸡积基", "李里礼理", "江将姜浆", "元园原圆", "青清轻倾", "城成程诚", "希西溪锡", "福服浮符"} {
			sounds = append(sounds, []rune(alike)[random.IntN(4)])
		}
		anagrams, homophones = append(anagrams, string(letters)), append(homophones, string(sounds))
	}
	for _, family := range [][]string{anagrams, homophones} {
		for _, pool := range []engine.Slice{nil, family[:n/2]} {
			texts := &countedTexts{Slice: family[n/2:]}
			got := dedupTable(t, texts, engine.Options{Against: pool, Drop: engine.Reworded})
			if got.Held+got.Dropped < n/2-1 || texts.calls.Load() > 30*n {
				t.Errorf("%s: held %d after %d looks", family[0], got.Held, texts.calls.Load())
			}
		}
	}
}

func TestLinksWithOneTextTakeLinearWork(t *testing.T) {
	const n = 1000
	texts := new(countedTexts)
	for i := range n {
		texts.Slice = append(texts.Slice, `see <a href="/p/`+strconv.Itoa(i)+`">this</a> page now`)
	}
	got := dedupTable(t, texts, engine.Options{Drop: engine.Reworded})
	if got.Dropped > 0 || texts.calls.Load() > 100*n {
		t.Errorf("dropped %d after %d looks", got.Dropped, texts.calls.Load())
	}
}

func TestBadRulesNameTheirLine(t *testing.T) {
	for _, text := range []string{"\n怎么 如何", "a = b\nc =", "#\nending:", "\neven out: colour", "\na ~", "\n\xff = a"} {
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
		duplicates := 0
		for v := engine.Same; v > engine.NoMatch; v-- {
			duplicates += pairs[v] - labelledDifferent[v]
		}
		t.Logf("%s: %d duplicates are found", language, duplicates)
		if labelledDifferent[engine.Variant]*pairs[engine.Similar] > labelledDifferent[engine.Similar]*pairs[engine.Variant] {
			t.Errorf("%s: variants are labelled different more often than similar pairs", language)
		}
		if variants := pairs[engine.Variant] - labelledDifferent[engine.Variant]; language == "Chinese" && 10*duplicates < 14*(duplicates-variants) {
			t.Errorf("variants are only %d of the duplicates found", variants)
		}
	}
}

func TestADecisionOnARuleDropsWhatItExplains(t *testing.T) {
	texts := []string{"会员到期以后怎么续费", "会员到期以后如何续费", "请问会员到期以后怎么续费"}
	onRule := engine.Decision{Kind: engine.KindOfRule("怎么 = 如何 = 怎样"), Judgement: engine.JudgedSame}
	if got := outline(dedupOf(t, texts, engine.Options{Decisions: []engine.Decision{onRule}})); got != "1>0 2?0" {
		t.Errorf("got %q", got)
	}
}
