// Package difference shows where two texts differ.
package difference

import (
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/neardup/neardup/internal/text/normalize"
)

// Span is the characters of a text from From up to To.
type Span struct{ From, To int }

// Edit replaces a span of the first text by a span of the second. Either may be empty.
type Edit struct{ A, B Span }

// Finder holds one goroutine's scratch memory.
type Finder struct {
	edits []Edit
	codes map[string]rune // of the words that are longer than a character
	a, b  words
}

// words is a stretch of text with one code point standing for each word.
type words struct {
	codes  []rune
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

	clear(f.codes)
	wholeA, wholeB := f.read(&f.a, a, from, limit), f.read(&f.b, b, from, limit)
	if !slices.ContainsFunc(f.a.codes, func(code rune) bool { return slices.Contains(f.b.codes, code) }) {
		all := Edit{Span{from, f.a.starts[len(f.a.codes)]}, Span{from, f.b.starts[len(f.b.codes)]}}
		return append(f.edits, all), wholeA && wholeB
	}
	i, j, open := 0, 0, false
	// The zero value has no time limit, which would make the result depend on the load.
	for _, step := range new(diffmatchpatch.DiffMatchPatch).DiffMainRunes(f.a.codes, f.b.codes, false) {
		changed := step.Type != diffmatchpatch.DiffEqual
		if changed && !open {
			f.edits = append(f.edits, Edit{Span{From: f.a.starts[i]}, Span{From: f.b.starts[j]}})
		}
		n := utf8.RuneCountInString(step.Text)
		if step.Type != diffmatchpatch.DiffInsert {
			i += n
		}
		if step.Type != diffmatchpatch.DiffDelete {
			j += n
		}
		if changed {
			last := &f.edits[len(f.edits)-1]
			last.A.To, last.B.To = f.a.starts[i], f.b.starts[j]
		}
		// A space alone does not part two edits.
		open = changed || open && step.Text == " "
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

func (f *Finder) read(w *words, text normalize.Text, from, limit int) (whole bool) {
	const firstWordCode = 0x100000 // a private-use plane
	w.codes, w.starts = w.codes[:0], append(w.starts[:0], from)
	for from < len(text) && len(w.codes) < limit {
		to, code := text.WordEnd(from), text[from].Rune()
		if to > from+1 || code >= firstWordCode {
			word := text[from:to].Bytes()
			code = f.codes[string(word)]
			if code == 0 {
				if f.codes == nil {
					f.codes = map[string]rune{}
				}
				code = firstWordCode + rune(len(f.codes))
				f.codes[string(word)] = code
			}
		}
		w.codes, w.starts, from = append(w.codes, code), append(w.starts, to), to
	}
	return from == len(text)
}
