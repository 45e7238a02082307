package corpus

import (
	"cmp"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/store"
)

// This file shares out the reading among tasks.
//
// A large file is split: each of several tasks reads a portion of it. How a record is read may
// depend on all the others, so a later task checks that the portions agree. If they do not, or
// one has failed, it reads the whole file again, and so gives the very result or error of that.

// A part is what one task reads: some whole files, or a portion of one.
type part struct {
	from, to int // files
	portion  batch.Portion
}

// Tasks names the tasks that read a listing.
type Tasks struct {
	Read   func(part int) work.Task  // which call Store
	Reread func(split int) work.Task // which call StoreAgain
}

// Parts is the number of tasks that Store the files.
func (l *Listing) Parts() int { return len(l.parts()) }

// Splits is the number of files that are split.
func (l *Listing) Splits() int { return len(l.firstPortions()) }

// parts cuts the files into those that are worth a task each.
func (l *Listing) parts() (parts []part) {
	const (
		usualParts = 256 // small files among the split ones can double that
		leastBytes = 256 << 20
		perFile    = 64 << 10 // opening one takes as long as reading that
	)
	worth := max(cmp.Or(l.PartBytes, leastBytes), (l.Bytes()+int64(len(l.Files))*perFile)/usualParts+1)
	size := worth // of the last part so far; from worth on, the next file starts another
	for i, f := range l.Files {
		switch count := int(f.Unpacked / worth); {
		case f.MaySplit && count > 1:
			for index := range count {
				parts = append(parts, part{i, i + 1, batch.Portion{Index: index, Count: count}})
			}
			size = worth
		case size >= worth:
			parts = append(parts, part{from: i, to: i + 1})
			size = f.Unpacked + perFile
		default:
			parts[len(parts)-1].to++
			size += f.Unpacked + perFile
		}
	}
	return parts
}

// firstPortions has the number of the first part of each split file.
func (l *Listing) firstPortions() (firsts []int) {
	for k, p := range l.parts() {
		if !p.portion.IsWhole() && p.portion.Index == 0 {
			firsts = append(firsts, k)
		}
	}
	return firsts
}

// entriesOf returns those in the pieces of so many tasks, from one on.
func entriesOf(folder *work.Folder, task func(int) work.Task, first, count int) (entries []store.Entry, _ error) {
	for k := range count {
		var index []store.Entry
		piece, err := folder.Open(task(first+k), &index)
		if err != nil {
			return nil, err
		}
		for i := range index {
			index[i].Locate(piece)
		}
		entries = append(entries, index...)
	}
	return entries, nil
}

// joinPortions returns the one entry of a split file whose portions were found to agree.
func joinPortions(folder *work.Folder, tasks Tasks, firstPart, count, split int) ([]store.Entry, error) {
	portions, err := entriesOf(folder, tasks.Read, firstPart, count)
	if err != nil {
		return nil, err
	}
	if len(portions) < count { // one has been read anew since, and has failed
		folder.Discard(tasks.Reread(split))
		return nil, &work.DamagedError{Task: tasks.Reread(split)}
	}
	return []store.Entry{store.Join(portions)}, nil
}

// entries returns that of each file.
func (l *Listing) entries(folder *work.Folder, tasks Tasks) (all []store.Entry, err error) {
	splits := 0
	for k, p := range l.parts() {
		var entries []store.Entry
		switch {
		case p.portion.IsWhole():
			entries, err = entriesOf(folder, tasks.Read, k, 1)
		case p.portion.Index == 0:
			entries, err = entriesOf(folder, tasks.Reread, splits, 1)
			if err == nil && len(entries) == 0 { // the portions agree
				entries, err = joinPortions(folder, tasks, k, p.portion.Count, splits)
			}
			splits++
		}
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}
