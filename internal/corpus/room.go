package corpus

import (
	"github.com/neardup/neardup/internal/memory"
)

// This file says what parsing takes of a task's room.

const (
	// scratchCopies are the two of a batch's recordCopies that each thread allocates:
	// its values unescaped, and then in the builder.
	scratchCopies = 2
	// copiesToCompare is the room for each byte of a text that is cut into word shingles.
	copiesToCompare = 33
	// marginShare makes a refusal ask for an eighth more, to cover like records in other files.
	marginShare = 8
)

// checkRecord fails if there is no room for the record between two offsets. It
// must then not be read.
func (f *file) checkRecord(from, to int) error {
	if to-from <= f.longestRecord() {
		return nil
	}
	record := extent{from, to}
	if f.kind.hasLines && !f.IsList {
		trail := f.trailFrom(to)
		record = f.longestFrom(record, func(at int) int { return trail.lineEnd(f.data, at) })
	}
	return f.tooLongError(record)
}

// An extent is where a record stands in a file's data, without its line break.
type extent struct{ From, To int }

// size is its length in bytes.
func (e extent) size() int { return e.To - e.From }

// longestFrom returns the longest of a record and those after it, so that one
// refusal names a room for them all. It stops at one that is over the limit.
func (f *file) longestFrom(record extent, endOf func(from int) int) extent {
	longest := record
	for record.To < f.length && longest.size() <= maxRecordBytes {
		record.From = skipBreak(f.data, record.To)
		record.To = endOf(record.From)
		if record.size() > longest.size() {
			longest = record
		}
	}
	return longest
}

// tooLongError returns the error for a record that there is no room for.
func (f *file) tooLongError(record extent) error {
	size := int64(record.size())
	if size > maxRecordBytes {
		return f.faultAt(record.From, errLongRecord)
	}
	what := "the record at " + f.place(record.From)
	if !f.kind.hasColumns {
		// All of it is text, so asking for less would only lead to a second refusal.
		return &memory.ShortageError{What: what, Bytes: copiesToCompare * size}
	}
	// Its long fields may never be compared.
	return &memory.ShortageError{What: "reading " + what, Bytes: recordCopies * (size + size/marginShare)}
}

// threadsWithin returns how many of the threads a room has so many bytes for, but
// at least one. A room of 0 has no bounds.
func threadsWithin(room, threads int, each int64) int {
	if room == 0 {
		return threads
	}
	return int(max(1, min(int64(threads), int64(room)/max(each, 1))))
}

// threadsFor returns how many threads may parse the batches between the cuts.
func (f *file) threadsFor(cuts []int, threads int) (int, error) {
	largest := 0
	for k := range cuts[1:] {
		largest = max(largest, cuts[k+1]-cuts[k])
	}
	threads = threadsWithin(f.room, min(threads, max(len(cuts)-1, 1)), recordCopies*int64(largest))
	return threads, f.checkRoom(scratchCopies * int64(threads) * int64(largest))
}
