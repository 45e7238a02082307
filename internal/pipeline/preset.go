package pipeline

import (
	"slices"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Preset is a set of defaults for one kind of text.
type Preset string

// The presets.
const (
	Auto     Preset = "auto"
	Question Preset = "question"
	Post     Preset = "post"
	Document Preset = "document"
)

// Presets lists them all.
var Presets = []Preset{Auto, Question, Post, Document}

var defaults = map[Preset]Settings{
	Question: {Shingle: shingle.Spec{K: 2}, Threshold: 0.7, Conflicts: true, LongestText: 500},
	Post:     {Shingle: shingle.Spec{K: 5}, Threshold: 0.7, Conflicts: true, LongestText: 20_000},
	Document: {Shingle: shingle.Spec{Words: true, K: 5}, Threshold: 0.8},
}

// A question fits two lines of a page, and a post a paragraph.
const (
	widestQuestion = 160
	widestPost     = 400
)

func presetFor(width int) Preset {
	switch {
	case width <= widestQuestion:
		return Question
	case width <= widestPost:
		return Post
	}
	return Document
}

// typicalWidth is the median width of a fixed sample of the texts, which may be nil. A
// Chinese character is two wide, as on a terminal, which puts both languages on one scale.
func typicalWidth(texts record.Texts, ignoring normalize.Options) int {
	const mostRead = 1 << 14 // bytes: patterns are slow
	if texts == nil {
		return 0
	}
	var widths []int
	for _, i := range record.Sample(texts.Len(), 1024, 0) {
		text := texts.Text(i)
		text = ignoring.Cut(text[:min(len(text), mostRead)])
		if text != "" {
			text = text[:min(len(text), 2*widestPost)]
			widths = append(widths, (len(text)+utf8.RuneCountInString(text))/2)
		}
	}
	if len(widths) == 0 {
		return 0
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}
