package xlsx

import (
	"encoding/xml"
	"testing"
	"unicode/utf8"
)

func TestDateFormats(t *testing.T) {
	for code, want := range map[string]bool{
		`yyyy"年"m"月"`: true, `[$-409]d/m`: true, `General`: false,
		`[Red]0.0" days"`: false, `0\d`: false, `[h]:mm`: false, `0"`: false,
	} {
		if showsDate(code) != want {
			t.Errorf("%s: got %v", code, !want)
		}
	}
}

func FuzzEscape(f *testing.F) {
	f.Add("_x0041_\x00_x0041\r_x_\uffff")
	f.Fuzz(func(t *testing.T, s string) {
		showsDate(s)
		root, err := parse((&element{name: xml.Name{Local: "t"}, children: []*element{{text: escape(s)}}}).document())
		if err != nil || utf8.ValidString(s) && unescape(root.content()) != s {
			t.Fatalf("%q became %q: %v", s, escape(s), err)
		}
	})
}
