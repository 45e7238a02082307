package engine

import (
	"slices"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/record"
)

// Preset is a set of defaults for one kind of text.
type Preset string

// The presets.
const (
	Auto     Preset = "auto"     // one of the others, by the typical length of the texts
	Question Preset = "question" // Chars(2) at 0.7
	Post     Preset = "post"     // Chars(5) at 0.7
	Document Preset = "document" // Words(5) at 0.8, without conflicts
)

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

// typicalWidth is the median width of a fixed sample of the texts. A Chinese
// character is two wide, as on a terminal, which puts both languages on one scale.
func typicalWidth(texts Texts, ignoring normalize.Options) int {
	var widths []int
	for _, i := range record.Sample(texts.Len(), 1024, 0) {
		const mostRead = 1 << 14 // bytes: patterns are slow
		text := texts.Text(i)
		if text = ignoring.Cut(text[:min(len(text), mostRead)]); text != "" {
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
