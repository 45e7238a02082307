package contain

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/text/normalize"
)

// wholes has the spellings that are found only whole, by their hash. They are those of the
// items that are not searched for by runs, and any other that is shorter than a run.
type wholes struct {
	latest  map[uint64]int32 // the entry, from 1
	entries []whole

	// windows has the lengths of those that may stand anywhere, by the hash of their first run.
	windows map[uint64][]window
	// longestField is the most words of those that have to fill fields.
	longestField int
}

type whole struct {
	item, earlier int32  // earlier is the entry with the same hash, from 1
	operators     string // see operatorsOf
}

// A wholeSpelling is what the threads find out about a whole, for one of them to enter.
type wholeSpelling struct {
	whole
	hash, firstRun uint64
	words          int
}

func (x *Index) addWholes(ctx context.Context, threads int, texts []string) error {
	spellers := make([]*speller, threads)
	found := make([][]wholeSpelling, len(texts)/itemsPerTask+1)
	err := parallel.Ranges(ctx, threads, len(texts), itemsPerTask, func(worker, from, to int) error {
		if spellers[worker] == nil {
			spellers[worker] = newSpeller(x.cutsCharacters())
		}
		for number := from; number < to; number++ {
			if way := x.Way(number); way == Whole || way == AsField || way == ByRuns && x.items[number].hasShort {
				task := from / itemsPerTask
				found[task] = x.appendSpellings(found[task], spellers[worker], number, texts[number])
			}
		}
		return nil
	})
	all := slices.Concat(found...)
	x.wholes = wholes{latest: make(map[uint64]int32, len(all)), windows: map[uint64][]window{}}
	for _, s := range all {
		x.addWhole(s)
	}
	return err
}

func (x *Index) appendSpellings(found []wholeSpelling, s *speller, number int, text string) []wholeSpelling {
	entry := whole{item: int32(number), operators: operatorsOf(text)}
	for _, spelled := range s.spell(text) {
		next := wholeSpelling{whole: entry, hash: spelled.prefixes.whole(), words: len(spelled.words)}
		if next.words >= x.window.words {
			if x.Way(number) == ByRuns {
				continue
			}
			next.firstRun = x.window.at(spelled.prefixes, 0)
		}
		found = append(found, next)
	}
	return found
}

func (x *Index) addWhole(s wholeSpelling) {
	w := &x.wholes
	s.earlier = w.latest[s.hash]
	w.entries = append(w.entries, s.whole)
	w.latest[s.hash] = int32(len(w.entries))
	if x.Way(int(s.item)) == AsField || s.words < x.window.words { // a joined spelling may be that short
		w.longestField = max(w.longestField, s.words)
		return
	}
	if !slices.ContainsFunc(w.windows[s.firstRun], func(known window) bool { return known.words == s.words }) {
		w.windows[s.firstRun] = append(w.windows[s.firstRun], windowOf(s.words))
	}
}

// findAnywhere finds the wholes that start with the run at a word.
func (s *Searcher) findAnywhere(firstRun uint64, at int) {
	for _, w := range s.wholes.windows[firstRun] {
		if at+w.words <= s.prefixes.words() {
			s.findWhole(w, at, false)
		}
	}
}

// findFields finds the wholes that fill one field of the text, or several in a row.
func (s *Searcher) findFields() {
	s.fields = append(s.fields[:0], 0)
	for at, isLast := 0, false; !isLast; at++ {
		size := strings.IndexByte(s.text[at:], normalize.ColumnSeparator)
		isLast = size < 0
		if isLast {
			size = len(s.text) - at
		}
		at += size
		words, _ := slices.BinarySearch(s.cutter.Ends, uint32(at+1))
		if words > s.fields[len(s.fields)-1] {
			s.fields = append(s.fields, words)
		}
	}
	for k, from := range s.fields {
		for _, to := range s.fields[k+1:] {
			if to-from > s.wholes.longestField {
				break
			}
			s.findWhole(windowOf(to-from), from, true)
		}
	}
}

// A meeting is all that decides which wholes stand at a place in a text.
type meeting struct {
	hash        uint64
	fillsFields bool
	operators   string
}

func (s *Searcher) findWhole(w window, at int, fillsFields bool) {
	m := meeting{hash: w.at(s.prefixes, at), fillsFields: fillsFields}
	next := s.wholes.latest[m.hash]
	if next == 0 {
		return
	}
	hit := s.hitOf(0, 1, at, at+w.words)
	if fillsFields {
		m.operators = operatorsOf(s.text[hit.From:hit.To])
	}
	if s.met[m] { // else each repeat in the text would give a hit for each copy of the item
		return
	}
	s.met[m] = true
	for next > 0 {
		entry := &s.wholes.entries[next-1]
		next, hit.Item = entry.earlier, int(entry.item)
		if s.Way(hit.Item) != AsField || fillsFields && entry.operators == m.operators {
			s.hits = append(s.hits, hit)
		}
	}
}

// operatorsOf returns the signs that stand between two numbers. A short item has so few
// words that these are much of what it says: 3 + 4 is not 3 - 4.
func operatorsOf(text string) string {
	var operators, pending []byte
	afterNumber := false
	for _, r := range text {
		switch {
		case unicode.IsNumber(r):
			operators, pending, afterNumber = append(operators, pending...), pending[:0], true
		case unicode.IsLetter(r):
			pending, afterNumber = pending[:0], false
		case afterNumber:
			pending = append(pending, operatorOf(r)...)
		}
	}
	return string(operators)
}

// operatorOf spells a sign in one way, however it is typed. It is empty for any other character.
func operatorOf(r rune) string {
	for _, forms := range [...]string{"+＋", "-－−–", "*＊×", "/／÷", "^＾", "<＜", ">＞"} {
		if strings.ContainsRune(forms, r) {
			return forms[:1]
		}
	}
	return ""
}
