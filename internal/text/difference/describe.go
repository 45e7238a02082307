package difference

import (
	"github.com/neardup/neardup/internal/text/normalize"
)

const (
	wordsDescribed = 400
	mostEdits      = 6
	longestSide    = 60 // characters shown of either side of an edit
	contextLength  = 16
	ellipsis       = "…"
)

// Describe appends the edits from a to b in one line: [怎么→如何] [→呀].
// With context, each stands between some words of a, to be found in a long text.
func (f *Finder) Describe(dst []byte, a, b normalize.Text, context bool) []byte {
	edits, whole := f.Edits(a, b, wordsDescribed)
	shown := 0 // how much of a is written
	for i, e := range edits[:min(len(edits), mostEdits)] {
		if context {
			dst = appendBetween(dst, a[shown:e.A.From], i > 0, true)
		} else if i > 0 {
			dst = append(dst, ' ')
		}
		dst = appendSide(append(dst, '['), a[e.A.From:e.A.To])
		dst = appendSide(append(dst, "→"...), b[e.B.From:e.B.To])
		dst, shown = append(dst, ']'), e.A.To
	}
	switch {
	case !whole || len(edits) > mostEdits:
		return append(dst, " and more"...)
	case context && len(edits) > 0:
		return appendBetween(dst, a[shown:], true, false)
	}
	return dst
}

func appendSide(dst []byte, side normalize.Text) []byte {
	if len(side) <= longestSide {
		return side.AppendUTF8(dst)
	}
	return append(side[:longestSide].AppendUTF8(dst), ellipsis...)
}

// appendBetween shortens unchanged text to the ends that touch an edit.
func appendBetween(dst []byte, text normalize.Text, afterEdit, beforeEdit bool) []byte {
	if len(text) <= 2*contextLength {
		return text.AppendUTF8(dst)
	}
	if afterEdit {
		dst = text[:contextLength].AppendUTF8(dst)
	}
	dst = append(dst, ellipsis...)
	if beforeEdit {
		dst = text[len(text)-contextLength:].AppendUTF8(dst)
	}
	return dst
}

// AppendCell appends how a record's cell differs from its keeper's: 答案: [A→B].
// It shows short values whole, since an answer makes no sense in parts.
func AppendCell(dst []byte, column, kept, own string) []byte {
	if len(dst) > 0 {
		dst = append(dst, ' ')
	}
	kept, own = Excerpts(kept, own, longestSide)
	return append(dst, column+": ["+kept+"→"+own+"]"...)
}
