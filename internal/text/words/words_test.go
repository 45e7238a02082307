package words

import (
	"slices"
	"strings"
	"testing"
)

func cut(text string) (hashes []uint64, words []string) {
	var c Cutter
	c.Cut(text)
	for word, end := range c.Ends {
		words = append(words, text[c.Start(text, word):end])
	}
	return c.Hashes, words
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "",
		" ?! ":                        "",
		"Janet’s 16 eggs, at $2.50":   "Janet s 16 eggs at 2 50",
		"def has_close(xs: List[T]):": "def has close xs List T",
		"花呗3期利率是2.5%吗？DNA":            "花 呗 3 期 利 率 是 2 5 吗 DNA",
		"10kg\x1f한국 어😀x":              "10 kg 한국 어 x",
	} {
		if _, got := cut(text); strings.Join(got, " ") != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestSpellingMakesNoDifference(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{"Ｈｅｌｌｏ，ＷＯＲＬＤ１２", "hello world 12", true},
		{"caf\u00e9 ﬁne", "cafe\u0301 fine", true},
		{"co\u00adop\u200beration", "cooperation", true},
		{"這個⼭", "这 个 山", true},
		{"𝐀𝐁 x²", "ab x^2", true},
		{"Straße κόσμος ışık", "STRASSE ΚΌΣΜΟΣ IŞIK", true},
		{"ab", "ba", false},
		{"ab", "a b", false},
		{"12", "21", false},
	} {
		for range 2 { // the second time, the characters are known
			a, _ := cut(c.a)
			b, _ := cut(c.b)
			if slices.Equal(a, b) != c.equal {
				t.Errorf("%q and %q: want equal to be %v", c.a, c.b, c.equal)
			}
		}
	}
}

func TestWordsMayCrossBlocks(t *testing.T) {
	const sentence = "some 汉字 and ﬁne 123é㍿ "
	once, _ := cut(sentence)
	for padding := range len(sentence) {
		got, _ := cut(strings.Repeat(" ", padding) + strings.Repeat(sentence, 500))
		if !slices.Equal(got, slices.Repeat(once, 500)) {
			t.Fatalf("the words differ after %d spaces", padding)
		}
	}
}
