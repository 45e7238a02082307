package index

import (
	"slices"
)

// A shortlist always has all the records with a fold, or none. Which of them are copies,
// and which a decision is about, then comes out as in a run on the whole pool.

// findRelatives adds the folds of the variants, and of the records that differ only by settled edits.
func (f *finder) findRelatives() {
	for _, kind := range [...]keyKind{byVariant, byResidue} {
		if f.keys[kind] == 0 {
			continue
		}
		for i := range f.withKey(kind, f.keys[kind]) {
			fold := f.records.keys[byFold][i]
			if fold != f.keys[byFold] && fold != f.folds[len(f.folds)-1] {
				f.folds = append(f.folds, fold)
			}
		}
	}
}

// isRelative is true of most records that findRelatives has found, and of no others.
func (f *finder) isRelative(i uint32) bool {
	return f.records.keys[byFold][i] == f.keys[byFold] || f.records.keys[byVariant][i] == f.keys[byVariant]
}

// fillShortlist lists the records with the folds, in order.
func (f *finder) fillShortlist() {
	slices.Sort(f.folds)
	f.folds = slices.Compact(f.folds)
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
