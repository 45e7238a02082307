package index

import (
	"slices"
)

// A shortlist always has all the records with a fold, or none. Which of them are copies,
// and which a decision is about, then comes out as in a run on the whole pool.

// addRelatives adds the folds of the records that share the wording, or differ only by
// settled edits. It sets the variants aside, since they are many and seldom the best match.
func (f *finder) addRelatives() {
	f.variants = f.variants[:0]
	var wording uint32
	for i := range f.withKey(byVariant, f.keys[byVariant]) {
		if f.records.keys[byFold][i] == f.keys[byFold] {
			continue
		}
		if wording == 0 {
			wording = f.describer.wordingKey(0)
		}
		if f.pool.wordingKey(int(i)) == wording {
			f.folds = append(f.folds, f.records.keys[byFold][i])
		} else {
			f.variants = append(f.variants, f.records.keys[byFold][i])
		}
	}
	if f.wide.HasEdits() {
		for i := range f.withKey(byResidue, f.keys[byResidue]) {
			f.folds = append(f.folds, f.records.keys[byFold][i])
		}
	}
}

// isListed reports whether the shortlist that was judged last has a record's fold.
func (f *finder) isListed(i uint32) bool {
	_, found := slices.BinarySearch(f.folds, f.records.keys[byFold][i])
	return found
}

// fillShortlist lists the records with the folds, in order.
func (f *finder) fillShortlist() {
	f.shortlist = f.shortlist[:0]
	for _, fold := range f.folds {
		if fold == 0 {
			continue
		}
		for i := range f.withKey(byFold, fold) {
			if !f.isTaken(i) {
				f.shortlist = append(f.shortlist, i)
			}
		}
	}
	slices.Sort(f.shortlist)
	f.shortlist = slices.Compact(f.shortlist)
	f.thinOut()
}

// thinOut is for one stem with thousands of pictures. Of the records with one text that lack some
// of the content, only the first can be the match, unless a decision tells them apart.
func (f *finder) thinOut() {
	const few = 16
	if len(f.shortlist) <= few || f.cells == 0 || len(f.decisions.among(f.folds)) > 0 {
		return
	}
	needed := f.bindingCells
	if f.wide != nil && f.wide.HasDifferentColumn {
		needed = f.partingCells
	}
	met := map[string]bool{}
	previous := ""
	f.shortlist = slices.DeleteFunc(f.shortlist, func(i uint32) bool {
		text := f.records.Text(int(i))
		isFirst := text != previous && !met[text]
		if isFirst {
			met[text] = true
		}
		previous = text
		return !isFirst && f.records.cells[i].lacksAnyOf(needed)
	})
}
