package index

import (
	"github.com/neardup/neardup/internal/search/lookup"
	"github.com/neardup/neardup/internal/text/shingle"
)

// recent lists the records that are in no segment yet. They are so few that a search reads them all.
type recent struct {
	entries  [keyKinds][]lookup.Entry
	postings []lookup.Posting
	shingles int
}

func (r *recent) add(i uint32, d *description, set []uint64, isRepeat bool) {
	for kind, key := range d.keys {
		if !isRepeat || keyKind(kind) == byBytes {
			r.entries[kind] = append(r.entries[kind], lookup.Entry{Key: key, Record: i})
		}
	}
	if !isRepeat && len(set) > 0 {
		sketch := shingle.SketchOf(set)
		r.postings = append(r.postings, lookup.NewPosting(i, &sketch))
		r.shingles += len(set)
	}
}

// isFull also goes by the shingles, since sketches do not tell long sets apart.
func (r *recent) isFull() bool {
	const mostRecords, mostShingles = 128, 4096
	return len(r.entries[byBytes]) >= mostRecords || r.shingles >= mostShingles
}

func (r *recent) clear() {
	for kind := range r.entries {
		r.entries[kind] = r.entries[kind][:0]
	}
	r.postings = r.postings[:0]
	r.shingles = 0
}
