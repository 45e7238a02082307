package difference

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/text/normalize"
)

func decode(s string) normalize.Text {
	text, _ := normalize.New(normalize.Options{Verbatim: true}).Text(nil, s)
	return text
}

func TestDescribe(t *testing.T) {
	var f Finder
	for _, c := range [][3]string{
		{"系统怎么收费", "系统如何收费", "[怎么→如何]"},
		{"多久到账", "请问多久到账呀", "[→请问] [→呀]"},
		{"第10种", "第11种", "[10→11]"},
		{"rate 1.5 now", "rate 1.7 now", "[1.5→1.7]"},
		{"my red car fee", "my reed cart fee", "[red car→reed cart]"},
		{"same", "same", ""},
	} {
		if got := string(f.Describe(nil, decode(c[0]), decode(c[1]), false)); got != c[2] {
			t.Errorf("%q to %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestLongTextsShowWhereTheyDiffer(t *testing.T) {
	filler := strings.Repeat("and so on ", 500)
	a, b := filler+"profits rose sharply "+filler, strings.ToUpper(filler[:9])+filler[9:]+"profits fell sharply "+filler
	got := string(new(Finder).Describe(nil, decode(a), decode(strings.ToLower(b)), true))
	if want := "…d so on profits [rose→fell] sharply and so …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	x, y := Excerpts(a, b, 60)
	if !strings.Contains(x, "rose") || !strings.Contains(y, "fell") || utf8.RuneCountInString(x) != 62 {
		t.Errorf("got %q and %q", x, y)
	}
}

func FuzzEditsTurnOneTextIntoTheOther(f *testing.F) {
	f.Add("it's 1.5 怎么", "its 1.55 如何")
	f.Add("a b c d", "d c\u0301 b a")
	f.Fuzz(func(t *testing.T, x, y string) {
		a, b := decode(x), decode(y)
		edits, whole := new(Finder).Edits(a, b, 1000)
		var got normalize.Text
		at := 0
		for _, e := range edits {
			got, at = slices.Concat(got, a[at:e.A.From], b[e.B.From:e.B.To]), e.A.To
		}
		got = append(got, a[at:]...)
		if whole && !slices.Equal(got, b) {
			t.Fatalf("edits %v turn %q into %q, want %q", edits, a, got, b)
		}
	})
}
