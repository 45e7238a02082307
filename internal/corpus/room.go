package corpus

import (
	"context"
	"math"

	"github.com/neardup/neardup/internal/corpus/xlsx"
	"github.com/neardup/neardup/internal/memory"
)

// This file says what reading and writing take of a task's room.

const (
	// recordCopies is how often a record can be in memory at once: as it stands,
	// unescaped, joined, in its batch, and on its way to the disk.
	recordCopies = 5
	// leastRoom is what a task takes even if it is given less.
	leastRoom = 5 << 20
	// fileBytes is what is held for each input, whatever its size.
	fileBytes = 1 << 10
)

// longestRecord is the most bytes that there is room for in one record.
func (f *file) longestRecord() int {
	if f.room == 0 {
		return math.MaxInt
	}
	return min(f.room/recordCopies, maxRecordBytes)
}

// checkRecord fails if there is no room for the record between two offsets. It
// must then not be read.
func (f *file) checkRecord(from, to int) error {
	if to-from <= f.longestRecord() {
		return nil
	}
	record := extent{from, to}
	if f.format.has(hasLines) && f.shape != jsonArray {
		trail := f.trailFrom(to)
		record = f.longestFrom(record, func(at int) int { return trail.lineEnd(f.data, at) })
	}
	return f.refuse(record)
}

// checkRow is checkRecord for a row of a table, which may span lines.
func (f *file) checkRow(from, to int, separator byte, tabs int) error {
	if to-from <= f.longestRecord() {
		return nil
	}
	s := rowScanner{data: f.data, separator: separator, tabs: tabs, trail: f.trailFrom(from), longest: maxRecordBytes}
	rowEnd := func(at int) int {
		end, _ := s.scan(at) // a malformed row needs its room too
		return end
	}
	// The first scan gave up once the row was too long, so it may end later.
	return f.refuse(f.longestFrom(extent{from, rowEnd(from)}, rowEnd))
}

func (e extent) size() int { return e.to - e.from }

// longestFrom returns the longest of a record and those after it, so that one
// refusal names a room for them all. It stops at one that is over the limit.
func (f *file) longestFrom(record extent, endOf func(from int) int) extent {
	longest := record
	for record.to < f.length && longest.size() <= maxRecordBytes {
		record.from = skipBreak(f.data, record.to)
		record.to = endOf(record.from)
		if record.size() > longest.size() {
			longest = record
		}
	}
	return longest
}

// refuse returns the error for a record that there is no room for.
func (f *file) refuse(record extent) error {
	size := int64(record.size())
	if size > maxRecordBytes {
		return &fault{f, record.from, errLongRecord}
	}
	what := "the record at " + f.place(record.from)
	if !f.format.has(hasColumns) {
		// All of it is text, so asking for less would only lead to a second refusal.
		const toCompare = 33 // with word shingles
		return &memory.ShortageError{What: what, Bytes: toCompare * size}
	}
	// Its long fields may never be compared. An eighth more covers like records in other files.
	return &memory.ShortageError{What: "reading " + what, Bytes: recordCopies * (size + size/8)}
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
	// Each has scratch memory for a batch's values, unescaped and then in the builder.
	return threads, f.keeper.afford(f, 2*int64(threads)*int64(largest))
}

// batchCost returns what a thread takes that goes through stored files batch by
// batch, and how many batches they have.
func batchCost(files []*file) (bytes int64, batches int) {
	largest := 0
	for _, f := range files {
		batches, largest = batches+len(f.storedBatches), max(largest, f.head+f.tail)
		for k := range f.storedBatches {
			largest = max(largest, int(f.storedBatches[k].Size), int(f.storedBatches[k].Ends[extentSection]))
		}
	}
	return recordCopies * int64(largest), batches
}

// threadsToRead returns how many threads may each hold a batch.
func (c *Corpus) threadsToRead() int {
	if c.storage == nil {
		return c.threads
	}
	each, _ := batchCost(c.files)
	return threadsWithin(c.storage.room.Bytes, c.threads, each)
}

// threadsToWrite returns how many threads may write stored files into one, and
// what they take.
func (c *Corpus) threadsToWrite(files []*file, packing *compression) (threads int, bytes int64) {
	each, batches := batchCost(files)
	for _, f := range files {
		each = max(each, f.writeBytes)
	}
	if packing != nil {
		each, bytes = each+packing.threadBytes, packing.packBytes
	}
	threads = threadsWithin(max(c.storage.room.Bytes-int(bytes), 1), min(c.threads, batches), each)
	return threads, bytes + int64(threads)*each
}

// estimate tells from headers alone how large the file is when unpacked, and the
// room that it needs. What is wrong with it is left for reading to report.
func (f *file) estimate(ctx context.Context) (unpacked, needs int64) {
	const usualRatio = 4
	unpacked = int64(f.length)
	var start []byte
	if f.length > smallFile || compressionOf(f.path) != nil || f.listed.Spooled != nil {
		start, _ = f.start()
	}
	if c := compressionFor(f.path, start); c != nil {
		return unpacked * usualRatio, c.unpackBytes(f)
	}
	switch f.format.name {
	case "xlsx":
		if size, err := xlsx.UnpackedSize(f.source, unpacked); err == nil && size <= unpackedLimit(f.length) {
			return size, workbookBytes(f.length, size)
		}
	case "parquet":
		return f.estimateParquet(ctx)
	case documentFormat:
		if unpacked <= maxRecordBytes {
			needs = recordCopies * unpacked
		}
	}
	return unpacked, needs
}
