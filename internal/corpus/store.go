package corpus

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/work"
)

// smallFile is the most bytes that a task holds in memory rather than maps.
const smallFile = 512 << 10

// Store is the task that parses one part of the files into a piece, and commits it.
func (l *Listing) Store(ctx context.Context, room spill.Room, part int, w *work.Writer) error {
	var (
		bounds = l.partBounds()
		listed = l.Files[bounds[part]:bounds[part+1]]
		index  = make([]storedFile, len(listed))
		whole  = l.roomLeft(room)
		lanes  = threadsWithin(whole, min(max(room.Threads, 1), len(listed)), leastRoom)
		total  int64
		shared sync.RWMutex // a file that needs the whole room has it alone
	)
	for _, f := range listed {
		total += f.Unpacked + 1
	}
	err := parallel.Each(ctx, lanes, len(listed), func(_, i int) error {
		store := func(lock sync.Locker, bytes, threads int) (err error) {
			lock.Lock()
			defer lock.Unlock()
			f, opts := listed[i].open(room.Folder), l.Options
			f.room, opts.Threads = bytes, max(threads, 1)
			index[i], err = (&storer{folder: room.Folder, piece: w}).store(ctx, f, opts)
			return err
		}
		err := store(shared.RLocker(), whole/lanes, shareOf(room.Threads, listed[i].Unpacked+1, total))
		if lanes > 1 && errors.As(err, new(*memory.ShortageError)) {
			err = store(&shared, whole, room.Threads)
		}
		return err
	})
	if err != nil {
		return l.withBookkeeping(err)
	}
	return w.Commit(index)
}

// roomLeft is the room for the contents of files.
func (l *Listing) roomLeft(room spill.Room) int {
	return max(room.Bytes-int(l.bookkeeping()), leastRoom)
}

// withBookkeeping makes a shortage name the whole room that it takes.
func (l *Listing) withBookkeeping(err error) error {
	if short, ok := errors.AsType[*memory.ShortageError](err); ok {
		return &memory.ShortageError{What: short.What, Bytes: short.Bytes + l.bookkeeping()}
	}
	return err
}

// A storer is the keeper of one file in a task.
type storer struct {
	folder  *work.Folder
	piece   *work.Writer
	scratch *work.Scratch // the latest, which has the contents unless they are small
	all     []*work.Scratch
}

func (s *storer) store(ctx context.Context, f *file, opts Options) (stored storedFile, err error) {
	f.keeper = s
	defer s.close(f)
	if err = s.read(ctx, f, opts); err == nil {
		stored, err = s.describe(ctx, f)
	}
	if changed := f.listed.unchanged(); changed != nil {
		return stored, changed
	}
	if errors.As(err, new(*fault)) || errors.As(err, new(malformedError)) {
		err = errors.New(err.Error()) // while its line can still be counted
	}
	return stored, err
}

func (s *storer) read(ctx context.Context, f *file, opts Options) error {
	if f.length <= smallFile {
		if err := f.holdAll(); err != nil {
			return err
		}
	}
	if err := f.convert(ctx, opts); err != nil {
		return err
	}
	if f.data == nil && f.length > 0 && f.format.has(isText) {
		if err := s.mapContents(ctx, f); err != nil {
			return err
		}
	}
	return f.touching(func() error { return f.parse(ctx, opts) })
}

func (s *storer) mapContents(ctx context.Context, f *file) (err error) {
	if s.scratch == nil && f.listed.Spooled != nil { // whose piece has checksums among the bytes
		if err := s.copyToScratch(f, &stream{ctx: ctx, r: f.reader(), limit: int64(f.length)}); err != nil || f.data != nil {
			return err
		}
	}
	var (
		src  *os.File
		size = f.listed.Stamp.Size
	)
	if s.scratch != nil {
		src = s.scratch.File()
		size, err = src.Seek(0, io.SeekEnd)
	} else if src, err = f.listed.openPinned(); err == nil {
		defer src.Close()
	}
	if err != nil {
		return err
	}
	all, err := mmap.MapRegion(src, int(size), mmap.RDONLY, 0, 0)
	if err != nil {
		return unreadable(f.path, err)
	}
	f.mapping, f.data = &mapping{all}, all[len(all)-f.length:]
	return nil
}

func (s *storer) close(f *file) {
	if f.mapping != nil {
		_ = (*mmap.MMap)(&f.mapping.all).Unmap() // nothing was written
	}
	for _, scratch := range s.all {
		scratch.Close()
	}
}

func (s *storer) replace(f *file, r io.Reader) error {
	f.converted = true
	return s.copyToScratch(f, r)
}

// copyToScratch makes what r gives the contents. Small ones stay in memory.
func (s *storer) copyToScratch(f *file, r io.Reader) error {
	block, ended, err := fill(r, make([]byte, min(8*f.length+1, smallFile)))
	if err != nil {
		return err
	} else if ended {
		f.hold(block)
		return nil
	}
	if s.scratch, err = s.folder.Scratch(); err != nil {
		return inAccess(err)
	}
	s.all = append(s.all, s.scratch)
	length := 0
	for buf := make([]byte, batchBytes); len(block) > 0; {
		if _, err := s.scratch.WriteAt(block, int64(length)); err != nil {
			return inAccess(err)
		}
		if length += len(block); ended {
			break
		}
		if block, ended, err = fill(r, buf); err != nil {
			return err
		}
	}
	f.data, f.source, f.length = nil, s.scratch, length
	return nil
}

func (s *storer) keep(b *builder) (*batch, error) {
	stored := b.encode()
	var err error
	stored.At, err = s.piece.Append(b.encoded)
	return &batch{file: b.file, tally: b.tally, lineCount: b.lineCount, firstFault: b.firstFault, stored: stored}, err
}

// forget leaves the batch in the piece, where nothing points to it.
func (*storer) forget(*batch) {}

func (*storer) afford(f *file, bytes int64) error {
	if bytes > int64(f.room) {
		return &memory.ShortageError{What: f.name(), Bytes: bytes}
	}
	return nil
}

// describe returns the file's entry in the index. Contents that were unpacked or
// decoded go into the piece too, so that writing need not do that again.
func (s *storer) describe(ctx context.Context, f *file) (storedFile, error) {
	if around := f.head + f.tail; around > f.longestRecord() {
		return storedFile{}, &memory.ShortageError{What: "what stands around the records of " + f.name(), Bytes: recordCopies * int64(around)}
	}
	stored := f.stored()
	var buf []byte
	for at := 0; f.converted && at < f.length; at += copyBlock {
		block, err := f.bytesAt(at, min(at+copyBlock, f.length), &buf)
		if err != nil {
			return stored, err
		}
		offset, err := s.piece.Append(block)
		if stored.Copy = append(stored.Copy, offset); err != nil {
			return stored, err
		}
		if err := ctx.Err(); err != nil {
			return stored, err
		}
	}
	return stored, nil
}
