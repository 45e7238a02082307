package review

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/normalize"
)

// How much is shown of long texts, unless the user asks for all.
const (
	wordsCompared = 1500
	editsShown    = 8
	contextLength = 70 // characters kept at either end of a long stretch
)

// marks is two texts, cut up by how they differ.
type marks struct {
	Keeper []piece `json:"keeper"`
	Text   []piece `json:"text"`
	// Shortened is set if part of the texts is left out, and Unmarked if there
	// may be differences past the last one shown.
	Shortened bool `json:"shortened"`
	Unmarked  bool `json:"unmarked"`
}

type piece struct {
	Kind pieceKind `json:"kind"`
	Text string    `json:"text"`
}

type pieceKind string

const (
	common  pieceKind = "common"
	near    pieceKind = "near" // the unchanged part of a changed word
	changed pieceKind = "changed"
	gap     pieceKind = "gap" // stands for what is left out
)

// marker holds scratch memory for comparing texts.
type marker struct {
	difference.Finder
	verbatim *normalize.Normalizer
	texts    [2]normalize.Text
}

func newMarker() *marker { return &marker{verbatim: normalize.New(normalize.Options{Verbatim: true})} }

// mark compares the texts as they are spelled, which is how they are shown.
func (k *marker) mark(keeper, text string, whole bool) marks {
	a, _ := k.verbatim.Text(k.texts[0], keeper) // both come from JSON, and so are valid
	b, _ := k.verbatim.Text(k.texts[1], text)
	k.texts = [2]normalize.Text{a, b}
	limit := wordsCompared
	if whole {
		limit *= 10
	}
	edits, complete := k.Edits(a, b, limit)
	// Lines that are wrapped anew would crowd out the differences that matter.
	blank := func(t normalize.Text) bool { return len(t) > 0 && strings.TrimSpace(t.String()) == "" }
	respaces := func(e difference.Edit) bool { return blank(a[e.A.From:e.A.To]) && blank(b[e.B.From:e.B.To]) }
	if others := slices.DeleteFunc(slices.Clone(edits), respaces); len(others) > 0 {
		edits = others
	}
	if !whole && len(edits) > editsShown && max(len(a), len(b)) > 4*contextLength {
		edits, complete = edits[:editsShown], false
	}
	x, y := cutter{text: a, whole: whole}, cutter{text: b, whole: whole}
	for _, e := range edits {
		from, to := a[e.A.From:e.A.To], b[e.B.From:e.B.To]
		start, end := 0, 0
		for start < min(len(from), len(to)) && from[start] == to[start] {
			start++
		}
		// A mark cannot be drawn apart from the letter that it sits on.
		for start > 0 && (from.At(start) | to.At(start)).Is(normalize.Mark) {
			start--
		}
		for end < min(len(from), len(to))-start && from[len(from)-1-end] == to[len(to)-1-end] {
			end++
		}
		for end > 0 && from[len(from)-end].Is(normalize.Mark) {
			end--
		}
		x.edit(e.A, start, end)
		y.edit(e.B, start, end)
	}
	x.upTo(len(a), common)
	y.upTo(len(b), common)
	return marks{x.pieces, y.pieces, x.shortened || y.shortened, !complete}
}

// cutter cuts a text into pieces, from its start on.
type cutter struct {
	text             normalize.Text
	at               int
	whole, shortened bool
	pieces           []piece
}

func (c *cutter) edit(span difference.Span, commonStart, commonEnd int) {
	c.upTo(span.From, common)
	c.upTo(span.From+commonStart, near)
	c.upTo(span.To-commonEnd, changed)
	c.upTo(span.To, near)
}

func (c *cutter) upTo(end int, kind pieceKind) {
	part := c.text[c.at:end]
	switch {
	case !c.whole && len(part) > 3*contextLength:
		from, to := wordBreak(part, contextLength), wordBreak(part, len(part)-contextLength)
		c.pieces = append(c.pieces, piece{kind, part[:from].String()}, piece{Kind: gap},
			piece{kind, part[to:].String()})
		c.shortened = true
	case len(part) > 0:
		c.pieces = append(c.pieces, piece{kind, part.String()})
	}
	c.at = end
}

// wordBreak moves a cut to the end of the word that it falls in, unless that is far.
func wordBreak(text normalize.Text, at int) int {
	return text[:at+contextLength/3].WordEnd(at - 1)
}
