package normalize

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func normal(t testing.TB, n *Normalizer, s string) string {
	t.Helper()
	text, err := n.Text(nil, s)
	if err != nil {
		t.Fatalf("%q: %v", s, err)
	}
	return text.String()
}

func TestSpellingsMerge(t *testing.T) {
	n := New(Options{})
	for want, spellings := range map[string][]string{
		"vip会员怎么续费":                 {"ＶＩＰ 会员，怎么续费？", "Vip会员\u200b怎么续费！！", "「vip」会员怎么续费……"},
		"长江有多长":                     {"⻓江有多⻓", "《长江》有多长？"},
		"first class fee":           {"First  class, fee?", "ﬁrst\tclass fee."},
		"1+2=3对吗":                   {"1 + 2 = 3 对吗", "１＋２＝３，对吗"},
		"1,2,3怎么读":                  {"1，2，3怎么读", "1, 2, 3 怎么读"},
		"月薪3万够吗":                    {"月薪 3 万够吗"},
		"下列正确的是":                    {"下列正确的是（ ）。", "下列正确的是()"},
		"qq怎么登录":                    {"QQ怎么登录"},
		"iphone13pro":               {"iPhone 13 Pro"},
		"aa制是什么":                    {"AA制是什么～～"},
		"c++和wifi":                  {"C++ 和 WiFi"},
		"维生素c和a股":                   {"维生素 C 和 A 股"},
		"4.8修复了什么":                  {"4.8“修复”了什么", "4.8「修复」了什么"},
		"is it a world war ii film": {"Is It a World War II Film?"},
		"i think i can":             {"I think I can", "i think I can"},
		"忘记密码":                      {"：忘记密码", "。忘记密码"},
		"é":                         {"E\u0301"},
		"":                          {" \t", "\u200b\ufeff"},
	} {
		for _, s := range spellings {
			if got := normal(t, n, s); got != want {
				t.Errorf("%q became %q, want %q", s, got, want)
			}
			fold, _ := n.Fold(nil, s)
			if first, _ := n.Fold(nil, spellings[0]); fold.String() != first.String() {
				t.Errorf("%q folds to %q, and so is not found beside %q", s, fold, first)
			}
		}
	}
}

func TestValuesStayApart(t *testing.T) {
	n := New(Options{})
	for _, texts := range [][]string{
		{"税率是.5吗", "税率是5吗", "税率是-5吗", "税率是5%吗", "税率是5‰吗"},
		{"1. 5+3=?", "1.5+3=?", "15+3=?", "1 5+3=?"},
		{"0.333…等于多少", "0.333等于多少"},
		{"求y'的值", "求y''的值", "求y的值"},
		{"n!是多少", "n!!是多少", "n是多少"},
		{"a!=b吗", "a=b吗"},
		{"(a+b)*c", "a+b*c"},
		{"区间(0,1]", "区间[0,1)"},
		{"a:b是什么", "a,b是什么", "a b是什么", "ab是什么"},
		{"AaBb自交", "AABb自交", "AABB自交", "aabb自交"},
		{"Co是什么", "CO是什么"},
		{"5mPa是多大", "5MPa是多大"},
		{"Δ表示什么", "δ表示什么"},
		{".NET好学吗", "NET好学吗"},
		{"“；”怎么用", "“：”怎么用", "怎么用"},
		{"？是什么符号", "！是什么符号"},
		{";-)", ":-)"},
		{"十、五", "十五"},
		{"we're here", "were here"},
		{"print()", "print"},
		{"求AC'与BD所成的角", "求AC与BD'所成的角", "求AC与BD所成的角"},
		{"求AD:DB", "求AD·DB", "求AD，DB"},
		{"数列1,2,3,…的和", "数列1,2,3的和"},
		{"已知a=3，求B", "已知a=3，求b"},
		{"半径R和r，求R/r", "半径R和r，求r/R"},
		{"'A'的编码", "'a'的编码", `"a"的编码`, "a的编码"},
		{`"123"的类型`, "123的类型"},
		{"基因A的频率", "基因a的频率"},
		{"基因型为XBXb", "基因型为XbXb"},
		{"1B是多少位", "1b是多少位"},
		{`\d是什么`, `\D是什么`},
		{"git branch -d", "git branch -D"},
		{"molar mass of CO", "molar mass of Co"},
		{"CoCl2的颜色", "COCl2的颜色"},
		{"bits in a Gb", "bits in a GB"},
		{"求ΔT", "求δt"},
		{"use ; in English", "use : in English", "use :: in English", "use in English"},
		{"C语言中!是什么", "C语言中?是什么"},
		{"JS中??的作用", "JS中?.的作用"},
		{"表达式!a的值", "表达式a的值"},
		{"what is $? in bash", "what is $! in bash"},
		{"while !done", "while done"},
		{"不，要退款", "不要退款"},
		{"标点对吗：他说：“好。”", "标点对吗：他说，“好”。"},
		{`len("Hello world")`, `len("hello world")`, `len("Hello,world")`},
		{"矩阵[1 -2]", "矩阵[1-2]"},
		{"if a:\n  f()\n  g()", "if a:\n  f()\ng()"},
		{"选哪个\x1f，\x1f。", "选哪个\x1f！\x1f？"},
		{"选哪个\x1fNO\x1fA", "选哪个\x1fNo\x1fA", "选哪个\x1fNO\x1fa"},
		{"ab\x1fc", "a\x1fbc"},
	} {
		seen := map[string]string{}
		for _, s := range texts {
			if other, merged := seen[normal(t, n, s)]; merged {
				t.Errorf("%q and %q were merged", other, s)
			}
			seen[normal(t, n, s)] = s
		}
	}
}

func TestTheFoldIsBlunt(t *testing.T) {
	n := New(Options{})
	for s, want := range map[string]string{
		"基因型 Aa，５ｍW？":              "基因型aa5mw",
		"We’re  here, (now)!":      "we're here(now)",
		"1.5, 2 3":                 "1.5,2 3",
		"正确的是（ ）。\x1fA, b~":        "正确的是\x1fa b~",
		"？ ！":                      "?!",
		strings.Repeat("Ab, ", 40): strings.TrimSpace(strings.Repeat("ab ", 40)),
	} {
		if got, _ := n.Fold(nil, s); got.String() != want {
			t.Errorf("%q folds to %q, want %q", s, got, want)
		}
	}
}

func TestIgnoreComesFirst(t *testing.T) {
	n := New(Options{Ignore: []*regexp.Regexp{regexp.MustCompile(`^\d+、`), regexp.MustCompile(`Choose one:`)}})
	if got := normal(t, n, "12、Choose one: Why?"); got != "why" {
		t.Errorf("got %q", got)
	}
}

func TestEveryCodePointDecodes(t *testing.T) {
	verbatim, folding := New(Options{Verbatim: true}), New(Options{})
	for r := range rune(0x21000) {
		if s := string(r); normal(t, verbatim, s) != s || !utf8.ValidString(normal(t, folding, s)) {
			t.Fatalf("%U was changed or broken", r)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, s := range []string{"", "f'(x) = 5! , .5", "“a”，Ｂ…ﬃ", "\xe4\xb8", "\xe4\xb8a", "e\u0301 Aa 5mW", "1,...\x1f'A' ~"} {
		f.Add(s)
	}
	n := New(Options{})
	digits := func(s string) (n int) {
		for _, r := range s {
			if unicode.IsDigit(r) {
				n++
			}
		}
		return n
	}
	f.Fuzz(func(t *testing.T, s string) {
		text, err := n.Text(nil, s)
		if errors.Is(err, ErrInvalidUTF8) == utf8.ValidString(s) {
			t.Fatalf("%q: %v", s, err)
		}
		if fold, _ := n.Fold(nil, s); err == nil && (digits(fold.String()) != digits(s) || (len(fold) == 0) != (len(text) == 0)) {
			t.Fatalf("%q folds to %q", s, fold)
		}
		if err == nil {
			n.MarkBetween(new([2]Text), Written{Text: s}, Written{Text: text.String()}) // it must not panic
		}
		if err == nil && digits(text.String()) != digits(s) {
			t.Fatalf("%q lost a digit in %q", s, text)
		}
	})
}

func TestNoNumeralHidesAnother(t *testing.T) {
	text, _ := New(Options{}).Text(nil, Numerals)
	for _, c := range text {
		if _, ok := NumeralValue(c); !ok {
			t.Errorf("%c is no numeral", c.Rune())
		}
	}
}

// The kernels take 64 characters at a time, so each gap is tried at every place among those, and at many lengths.
func TestAGapFoldsAlikeWhereverItStands(t *testing.T) {
	n := New(Options{})
	for _, test := range []struct{ before, gap, after, want string }{
		{"a", ", ", "b", "a b"}, {"a", "'", "b", "a'b"}, {"a", "' ", "b", "a b"}, {"ก\u0e31", " ", "b", "ก\u0e31 b"},
		{"1", " .,", "2", "1.2"}, {"1", "\t", "2", "1 2"}, {"1", ".", "a", "1a"}, {"中", " ", "b", "中b"}, {"a", "!", "", "a"},
	} {
		for place := range 130 {
			for _, spaces := range []int{0, 1, 62, 63, 64, 200} {
				start, want := strings.Repeat("+", place), test.want
				if spaces > 0 {
					want = strings.Replace(want, "'", " ", 1)
				}
				s := start + test.before + strings.Repeat(" ", spaces) + test.gap + test.after
				if got, _ := n.Fold(nil, s); got.String() != start+want {
					t.Fatalf("%q: got %q, want %q", s, got, start+want)
				}
			}
		}
	}
}
