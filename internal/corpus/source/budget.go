package source

import (
	"errors"
	"math"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
)

// ErrTooLarge says that records take more bytes than the caller has allowed.
var ErrTooLarge = errors.New("the records do not fit the memory")

// A Budget counts the bytes that a corpus in memory holds, against a limit.
type Budget struct {
	Most  int64 // 0 for no limit
	taken atomic.Int64
}

// Held is the bytes that have been taken and not given back.
func (b *Budget) Held() int64 { return b.taken.Load() }

// Take counts bytes as held, and fails with ErrTooLarge if they pass the limit.
func (b *Budget) Take(bytes int) error {
	b.taken.Add(int64(bytes))
	return b.Check(0)
}

// Give takes back what Take has counted.
func (b *Budget) Give(bytes int) { b.taken.Add(-int64(bytes)) }

// Check fails unless so many more bytes would fit.
func (b *Budget) Check(bytes int64) error {
	if b.Most > 0 && b.taken.Load()+bytes > b.Most {
		return ErrTooLarge
	}
	return nil
}

// RecordCopies is how often a record can be in memory at once: as it stands,
// unescaped, joined, in its batch, and on its way to the disk. So one record
// may take that fraction of a task's room.
const RecordCopies = 5

// LongestRecord is the most bytes that there is room for in one record.
func (f *File) LongestRecord() int {
	if f.Room == 0 {
		return math.MaxInt
	}
	return min(f.Room/RecordCopies, MaxRecordBytes)
}

// CheckRoom fails unless reading the file has room for so many more bytes.
func (f *File) CheckRoom(bytes int64) error {
	if f.Budget != nil {
		return f.Budget.Check(bytes)
	}
	if bytes > int64(f.Room) {
		return &memory.ShortageError{What: f.Name(), Bytes: bytes}
	}
	return nil
}
