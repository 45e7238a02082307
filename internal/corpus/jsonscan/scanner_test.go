package jsonscan

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/corpus/source"
)

func FuzzJSONAgainstLibrary(f *testing.F) {
	f.Add(`{"a":[1.5e-3,true,{}],"b":"\\\""}`)
	f.Add(`"\ud83d\ude00\ud83d\u00e9\/"`)
	numbered := regexp.MustCompile("\uFFFDd[89a-f][0-9a-f]{2}")
	withoutNumbers := func(text string) string { return numbered.ReplaceAllString(text, source.Replacement) }
	f.Fuzz(func(t *testing.T, data string) {
		s := Scanner{Data: []byte(data)}
		value := s.Value()
		var want any
		if !utf8.ValidString(data) || json.Unmarshal(s.Data, &want) != nil || len(data) > source.MaxNesting {
			return
		}
		if s.Err != nil || string(value) != strings.TrimSpace(data) {
			t.Fatalf("got the value %q and the error %v", value, s.Err)
		}
		if want, ok := want.(string); ok {
			got, err := AppendUnescaped(nil, value[1:len(value)-1])
			if err != nil || withoutNumbers(string(got)) != withoutNumbers(want) {
				t.Fatalf("got the string %q and the error %v, want %q", got, err, want)
			}
		}
	})
}
