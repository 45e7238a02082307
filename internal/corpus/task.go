package corpus

import (
	"context"
	"errors"
	"sync"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/store"
)

// A task's room is spent first on bookkeeping: fileBytes for each file and
// batchEntryBytes for each batch, of all parts. The rest, which is at least
// leastRoom, is shared equally by the files that are read side by side.
const (
	fileBytes       = 1 << 10 // what is held for an input, whatever its size
	batchEntryBytes = 512     // what is held for a batch that has been stored
	leastRoom       = 5 << 20 // what reading a file takes even if it is given less
)

// bookkeeping is what a process holds for each file and batch.
func (l *Listing) bookkeeping() int64 {
	return int64(len(l.Files))*fileBytes + l.Bytes()/batch.TargetBytes*batchEntryBytes
}

// roomLeft is the room for the contents of files.
func (l *Listing) roomLeft(room spill.Room) int {
	return max(room.Bytes-int(l.bookkeeping()), leastRoom)
}

// Store is the task that parses one part of the files into a piece, and commits it.
func (l *Listing) Store(ctx context.Context, room spill.Room, part int, w *work.Writer) error {
	var (
		bounds     = l.partBounds()
		listed     = l.Files[bounds[part]:bounds[part+1]]
		index      = make([]store.Entry, len(listed))
		whole      = l.roomLeft(room)
		sideBySide = batch.ThreadsWithin(whole, min(max(room.Threads, 1), len(listed)), leastRoom)
		total      int64
		shared     sync.RWMutex // a file that needs the whole room has it alone
	)
	for _, f := range listed {
		total += f.Unpacked + 1
	}
	err := parallel.Each(ctx, sideBySide, len(listed), func(_, i int) error {
		try := func(lock sync.Locker, bytes, threads int) (err error) {
			lock.Lock()
			defer lock.Unlock()
			opts := l.Options
			opts.Threads = max(threads, 1)
			contents := l.open(bounds[part]+i, room.Folder)
			index[i], err = store.Put(ctx, w, contents, bytes, opts, formatNamed(listed[i].Format).Parse)
			return err
		}
		err := try(shared.RLocker(), whole/sideBySide, shareOf(room.Threads, listed[i].Unpacked+1, total))
		if sideBySide > 1 && errors.As(err, new(*memory.ShortageError)) {
			err = try(&shared, whole, room.Threads)
		}
		return err
	})
	if short, ok := errors.AsType[*memory.ShortageError](err); ok { // it should name the whole room
		return &memory.ShortageError{What: short.What, Bytes: short.Bytes + l.bookkeeping()}
	}
	if err != nil {
		return err
	}
	return w.Commit(index)
}
