package decision

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// side reads "text", or "text=answer".
func side(s string) record.Record {
	text, answer, _ := strings.Cut(s, "=")
	return record.Record{Text: text, Content: content.Of(map[string]string{"answer": answer})}
}

func decide(a string, j Judgement, b string, keep Side) Decision {
	x, y := side(a), side(b)
	return Decision{A: x.Text, B: y.Text, ContentA: x.Content, ContentB: y.Content, Judgement: j, Keep: keep}
}

// describe lists the copies and the rulings, with the records numbered from 0.
func describe(applied *Applied, records int) (lines []string) {
	for i := range records {
		if applied.Original(i) != i {
			lines = append(lines, fmt.Sprint(i, " copies ", applied.Original(i)))
		}
	}
	for _, r := range applied.rulings.All {
		switch {
		case int(max(r.Record, r.Other)) >= records:
		case r.Judgement == Same && r.Stays:
			lines = append(lines, fmt.Sprint(r.Other, " goes for ", r.Record))
		case r.Judgement != Same && r.Record < r.Other:
			lines = append(lines, fmt.Sprint(r.Record, " ", r.Judgement, " ", r.Other))
		}
	}
	return lines
}

func TestWhatADecisionIsAbout(t *testing.T) {
	for _, test := range []struct {
		rule      string
		records   []string
		decisions []Decision
		want      []string
	}{
		{
			"it covers every spelling, in either order",
			[]string{"red wax", "blue wax", "Red wax!"},
			[]Decision{decide("blue wax?", Different, "RED WAX", "")},
			[]string{"2 copies 0", "0 different 1"},
		},
		{
			"the earlier record stays, unless the decision names the other",
			[]string{"red wax", "blue wax", "green wax"},
			[]Decision{decide("blue wax", Same, "red wax", ""), decide("blue wax", Same, "green wax", KeepB)},
			[]string{"1 goes for 0", "1 goes for 2"},
		},
		{
			"the last one counts, even if it only takes one back",
			[]string{"red wax", "blue wax"},
			[]Decision{decide("red wax", Same, "blue wax", ""), decide("blue wax!", Open, "red wax", "")},
			[]string{"0 open 1"},
		},
		{
			"it is about nothing if a text is absent",
			[]string{"red wax", "blue wax"},
			[]Decision{decide("red wax", Same, "green wax", "")},
			nil,
		},
		{
			"two spellings that are told apart stand alone, and the others stay one",
			[]string{"red wax", "red wax?", "red wax!", "red, wax"},
			[]Decision{decide("red wax", Different, "red wax?", "")},
			[]string{"3 copies 2", "0 different 1"},
		},
		{
			"choosing a spelling singles out just that one",
			[]string{"red wax", "red wax?", "red wax!"},
			[]Decision{decide("red wax", Same, "red wax?", KeepB)},
			[]string{"2 copies 0", "0 goes for 1"},
		},
		{
			"a spelling that stands alone has no stand-in, even where it is not at hand",
			[]string{"red wax", "blue wax"},
			[]Decision{decide("red wax?", Different, "red wax", ""), decide("red wax?", Different, "blue wax", "")},
			nil,
		},
		{
			"with content, it is about those very records",
			[]string{"q r=1", "q r=2", "q r=3"},
			[]Decision{decide("q r=1", Same, "q r=3", KeepA)},
			[]string{"2 goes for 0"},
		},
		{
			"without content, it parts all records that have the texts",
			[]string{"q r=1", "q r=2", "s t=1"},
			[]Decision{decide("q r", Different, "s t", "")},
			[]string{"0 different 2", "1 different 2"},
		},
		{
			"without content, it drops only the first that has the text",
			[]string{"s t=1", "q r=1", "q r=2"},
			[]Decision{decide("s t", Same, "q r", KeepA)},
			[]string{"1 goes for 0"},
		},
	} {
		t.Run(test.rule, func(t *testing.T) {
			var records record.List
			for _, s := range test.records {
				records = append(records, side(s))
			}
			reading := &record.Source{Columns: content.NewColumns([]string{"answer"}, nil)}
			applied, err := Apply(t.Context(), reading, 1, records, test.decisions)
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(applied, len(records)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
