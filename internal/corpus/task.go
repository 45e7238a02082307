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
func (l *Listing) Store(ctx context.Context, room spill.Room, number int, w *work.Writer) error {
	p := l.parts()[number]
	index, err := l.parse(ctx, room, p, w)
	if err != nil && (p.portion.IsWhole() || ctx.Err() != nil) {
		return err
	}
	return w.Commit(index) // which is empty for a portion that has failed
}

// StoreAgain is the task that reads a split file whole, unless its portions agree. It then leaves an empty piece.
func (l *Listing) StoreAgain(ctx context.Context, room spill.Room, tasks Tasks, split int, w *work.Writer) error {
	first := l.firstPortions()[split]
	p := l.parts()[first]
	portions, err := entriesOf(room.Folder, tasks.Read, first, p.portion.Count)
	var index []store.Entry
	if err == nil && (len(portions) < p.portion.Count || !store.Agree(portions)) {
		index, err = l.parse(ctx, room, part{from: p.from, to: p.to}, w)
	}
	if err != nil {
		return err
	}
	return w.Commit(index)
}

func (l *Listing) parse(ctx context.Context, room spill.Room, p part, w *work.Writer) ([]store.Entry, error) {
	var (
		listed     = l.Files[p.from:p.to]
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
			contents := l.open(p.from+i, room.Folder)
			index[i], err = store.Put(ctx, w, contents, p.portion, bytes, opts, formatNamed(listed[i].Format).Parse)
			return err
		}
		err := try(shared.RLocker(), whole/sideBySide, shareOf(room.Threads, listed[i].Unpacked+1, total))
		if sideBySide > 1 && errors.As(err, new(*memory.ShortageError)) {
			err = try(&shared, whole, room.Threads)
		}
		return err
	})
	if short, ok := errors.AsType[*memory.ShortageError](err); ok { // it should name the whole room
		return nil, &memory.ShortageError{What: short.What, Bytes: short.Bytes + l.bookkeeping()}
	}
	if err != nil {
		return nil, err
	}
	return index, nil
}
