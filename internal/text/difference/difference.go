// Package difference shows where two texts differ.
package difference

import "github.com/neardup/neardup/internal/text/normalize"

// Span is the characters of a text from From up to To.
type Span struct{ From, To int }

// Edit replaces a span of the first text by a span of the second. Either may be empty.
type Edit struct{ A, B Span }

// Finder holds one goroutine's scratch memory.
type Finder struct {
	edits  []Edit
	a, b   words
	common commonWords
}

// words is a stretch of text with a hash standing for each word.
type words struct {
	hashes []uint64
	starts []int // of each word, and the end
}

// Edits returns the edits that turn a into b, word by word, valid until the
// next call. It looks at no more than limit words from the first difference on,
// which bounds its time; whole reports whether that was all.
func (f *Finder) Edits(a, b normalize.Text, limit int) (edits []Edit, whole bool) {
	from, fromEnd := CommonEnds(a, b)
	a, b = a[:len(a)-fromEnd], b[:len(b)-fromEnd]
	f.edits = f.edits[:0]
	if from == len(a) || from == len(b) {
		if len(a) != len(b) {
			f.edits = append(f.edits, Edit{Span{from, len(a)}, Span{from, len(b)}})
		}
		return f.edits, true
	}

	wholeA, wholeB := f.a.read(a, from, limit), f.b.read(b, from, limit)
	f.common.measure(f.a.hashes, f.b.hashes)
	open, spaces := false, 0 // an edit may go on after the words since it
	for i, j := 0, 0; i < len(f.a.hashes) || j < len(f.b.hashes); {
		if i < len(f.a.hashes) && j < len(f.b.hashes) && f.a.hashes[i] == f.b.hashes[j] {
			// A space alone does not part two edits.
			spaces++
			open = open && spaces == 1 && f.a.starts[i+1] == f.a.starts[i]+1 && a[f.a.starts[i]].Rune() == ' '
			i, j = i+1, j+1
			continue
		}
		if !open {
			f.edits = append(f.edits, Edit{Span{From: f.a.starts[i]}, Span{From: f.b.starts[j]}})
		}
		if f.common.canSpare(i, j) {
			i++
		} else {
			j++
		}
		last := &f.edits[len(f.edits)-1]
		last.A.To, last.B.To = f.a.starts[i], f.b.starts[j]
		open, spaces = true, 0
	}
	whole = wholeA && wholeB
	if !whole && open && len(f.edits) > 1 {
		f.edits = f.edits[:len(f.edits)-1] // made by the limit, not by the texts
	}
	return f.edits, whole
}

// CommonEnds measures what a and b share at the start and at the end, in whole words.
func CommonEnds(a, b normalize.Text) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for insideWord(a, start) || insideWord(b, start) {
		start--
	}
	for end < shorter-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	for end > 0 && (insideWord(a, len(a)-end) || insideWord(b, len(b)-end)) {
		end--
	}
	return start, end
}

func insideWord(text normalize.Text, i int) bool {
	return 0 < i && i < len(text) && text[:min(i+2, len(text))].WordEnd(i-1) > i ||
		1 < i && i < len(text) && text[i-1].Is(normalize.Punctuation) && text[:i+1].WordEnd(i-2) > i
}

func (w *words) read(text normalize.Text, from, limit int) (whole bool) {
	w.hashes, w.starts = w.hashes[:0], append(w.starts[:0], from)
	for from < len(text) && len(w.hashes) < limit {
		to := text.WordEnd(from)
		w.hashes, w.starts = append(w.hashes, text[from:to].Hash()), append(w.starts, to)
		from = to
	}
	return from == len(text)
}
