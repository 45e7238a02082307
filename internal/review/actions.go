package review

import (
	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/shingle"
)

// actions counts the records that are dropped or held. Ids may be repeated, so there can be several of one.
type actions map[recordAction]int

type recordAction struct {
	name      uint64 // a hash of the id and the text
	isDropped bool
}

func (a actions) add(id, text string, isDropped bool) {
	a[recordAction{xxhash.Sum64String(id) + shingle.Mix(xxhash.Sum64String(text)), isDropped}]++
}

func reportedActions(file *companion.File) actions {
	a := make(actions, len(file.Rows))
	for i := range file.Rows {
		a.add(file.Rows[i].ID, file.Rows[i].Text, file.Rows[i].Dropped)
	}
	return a
}

func (b *Board) forecastActions() actions {
	a := actions{}
	for _, i := range b.All() {
		for k := 0; k < b.count(i) && b.Fate(i).Exists(); k++ {
			a.add(b.Records[i].IDs[k], b.Records[i].Text, b.Fate(i).Drops)
		}
	}
	return a
}

// droppedBeyond counts the records that are dropped here, but not there.
func (a actions) droppedBeyond(other actions) (records int) {
	for r, count := range a {
		if r.isDropped {
			records += max(count-other[r], 0)
		}
	}
	return records
}

func (a actions) differencesFrom(other actions) int {
	differing := map[uint64]bool{}
	for _, side := range [...]actions{a, other} {
		for r := range side {
			if a[r] != other[r] {
				differing[r.name] = true
			}
		}
	}
	return len(differing)
}
