package batch

import (
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/corpus/source"
)

// This file says what parsing takes of a task's room.

const (
	// scratchCopies are the two of a batch's source.RecordCopies that each thread allocates:
	// its values unescaped, and then in the builder.
	scratchCopies = 2
	// copiesToCompare is the room for each byte of a text that is cut into word shingles.
	copiesToCompare = 33
	// marginShare makes a refusal ask for an eighth more, to cover like records in other files.
	marginShare = 8
)

// CheckRecord fails if there is no room for the record between two offsets. It
// must then not be read.
func (f *File) CheckRecord(from, to int) error {
	if to-from <= f.LongestRecord() {
		return nil
	}
	if err := f.NeedsWhole(); err != nil {
		return err
	}
	record := Extent{from, to}
	if f.Kind.HasLines && !f.IsList {
		trail := f.TrailFrom(to)
		record = f.LongestFrom(record, func(at int) int { return trail.LineEnd(f.Data, at) })
	}
	return f.TooLongError(record)
}

// An Extent is where a record stands in a file's data, without its line break.
type Extent struct{ From, To int }

// Size is its length in bytes.
func (e Extent) Size() int { return e.To - e.From }

// LongestFrom returns the longest of a record and those after it, so that one
// refusal names a room for them all. It stops at one that is over the limit.
func (f *File) LongestFrom(record Extent, endOf func(from int) int) Extent {
	longest := record
	for record.To < f.Length && longest.Size() <= source.MaxRecordBytes {
		record.From = source.SkipBreak(f.Data, record.To)
		record.To = endOf(record.From)
		if record.Size() > longest.Size() {
			longest = record
		}
	}
	return longest
}

// TooLongError returns the error for a record that there is no room for.
func (f *File) TooLongError(record Extent) error {
	size := int64(record.Size())
	if size > source.MaxRecordBytes {
		return f.FaultAt(record.From, source.ErrLongRecord)
	}
	what := "the record at " + f.Place(record.From)
	if !f.Kind.HasColumns {
		// All of it is text, so asking for less would only lead to a second refusal.
		return &memory.ShortageError{What: what, Bytes: copiesToCompare * size}
	}
	// Its long fields may never be compared.
	return &memory.ShortageError{What: "reading " + what, Bytes: source.RecordCopies * (size + size/marginShare)}
}

// ThreadsWithin returns how many of the threads a room has so many bytes for, but
// at least one. A room of 0 has no bounds.
func ThreadsWithin(room, threads int, each int64) int {
	if room == 0 {
		return threads
	}
	return int(max(1, min(int64(threads), int64(room)/max(each, 1))))
}

// ThreadsFor returns how many threads may parse the batches between the cuts.
func (f *File) ThreadsFor(cuts []int, threads int) (int, error) {
	largest := 0
	for k := range cuts[1:] {
		largest = max(largest, cuts[k+1]-cuts[k])
	}
	threads = ThreadsWithin(f.Room, min(threads, max(len(cuts)-1, 1)), source.RecordCopies*int64(largest))
	return threads, f.CheckRoom(scratchCopies * int64(threads) * int64(largest))
}
