package corpus

import (
	"errors"
	"math"
	"sync/atomic"

	"github.com/neardup/neardup/internal/memory"
)

// ErrTooLarge says that records take more bytes than the caller has allowed.
var ErrTooLarge = errors.New("the records do not fit the memory")

// An allowance counts the bytes that a corpus in memory holds, against a limit.
type allowance struct {
	most  int64 // 0 for no limit
	taken atomic.Int64
}

// held is the bytes that have been taken and not given back.
func (a *allowance) held() int64 { return a.taken.Load() }

// take counts bytes as held, and fails with ErrTooLarge if they pass the limit.
func (a *allowance) take(bytes int) error {
	a.taken.Add(int64(bytes))
	return a.check(0)
}

// give takes back what take has counted.
func (a *allowance) give(bytes int) { a.taken.Add(-int64(bytes)) }

// check fails unless so many more bytes would fit.
func (a *allowance) check(bytes int64) error {
	if a.most > 0 && a.taken.Load()+bytes > a.most {
		return ErrTooLarge
	}
	return nil
}

// recordCopies is how often a record can be in memory at once: as it stands,
// unescaped, joined, in its batch, and on its way to the disk. So one record
// may take that fraction of a task's room.
const recordCopies = 5

// longestRecord is the most bytes that there is room for in one record.
func (f *sourceFile) longestRecord() int {
	if f.room == 0 {
		return math.MaxInt
	}
	return min(f.room/recordCopies, maxRecordBytes)
}

// checkRoom fails unless reading the file has room for so many more bytes.
func (f *sourceFile) checkRoom(bytes int64) error {
	if f.budget != nil {
		return f.budget.check(bytes)
	}
	if bytes > int64(f.room) {
		return &memory.ShortageError{What: f.name(), Bytes: bytes}
	}
	return nil
}
