package corpus

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/work"
)

// A Listing is the inputs of a job that runs as tasks, in a form that gob can
// carry to another process with the same working directory.
type Listing struct {
	Options Options
	Files   []listedFile
	Notes   []string // on the folders that were walked
}

type listedFile struct {
	Path, Format string
	Stamp        stamp
	Spooled      *spooled // if set, it stands for the file

	Unpacked, Needs int64 // estimates, in bytes
}

// A stamp changes whenever a file does.
type stamp struct{ Size, Modified, Changed int64 }

func stampOf(info fs.FileInfo) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), changeTime(info)}
}

// spooled is the piece that holds what came from a pipe.
type spooled struct {
	Index int
	Size  int64
	Hash  uint64
}

// Spool lists the inputs for tasks. It copies pipes, with what Read has taken from
// them, into the spool pieces from firstSpool on, at most one for each of the
// Paths. Neither Read nor Spool may follow it.
func (in *Inputs) Spool(ctx context.Context, folder *work.Folder, firstSpool int) (*Listing, error) {
	return abandonable(ctx, func() (*Listing, error) {
		l := &Listing{Options: in.opts, Files: make([]listedFile, len(in.list)), Notes: in.folderNotes()}
		l.Options.Threads, l.Options.Stdin = 0, nil
		var pipes []int
		for i, input := range in.list {
			if l.Files[i] = (listedFile{Path: input.path, Format: input.format.name}); input.regular() {
				l.Files[i].Stamp = stampOf(input.info)
			}
			if input.pipe != nil {
				pipes = append(pipes, i)
			}
		}
		// Side by side as in Read, since one program may be filling several.
		err := parallel.Each(ctx, in.opts.Threads, len(pipes), func(_, k int) (err error) {
			input := in.list[pipes[k]]
			l.Files[pipes[k]].Spooled, err = input.pipe.spool(ctx, input, in.opts.Stdin, folder, firstSpool+k)
			return err
		})
		if err != nil {
			return nil, err
		}
		return l, parallel.Each(ctx, in.opts.Threads, len(l.Files), func(_, i int) error {
			l.Files[i].Unpacked, l.Files[i].Needs = l.Files[i].open(folder).estimate(ctx)
			return nil
		})
	})
}

// Pin is a hash of the inputs and of the options that say how to read them.
func (l *Listing) Pin() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%#v\n", l.Options)
	for _, f := range l.Files {
		if fmt.Fprintf(hash, "%q %s ", f.Path, f.Format); f.Spooled != nil {
			fmt.Fprintln(hash, *f.Spooled)
		} else {
			fmt.Fprintln(hash, f.Stamp)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Bytes is roughly the size of the inputs once they are unpacked.
func (l *Listing) Bytes() (total int64) {
	for _, f := range l.Files {
		total += f.Unpacked
	}
	return total
}

// Needs is the least room in which the files can be read and written, as far as
// their sizes and headers tell. A long record may turn out to need more.
func (l *Listing) Needs() (most int64) {
	for _, f := range l.Files {
		most = max(most, f.Needs)
	}
	return most + l.bookkeeping()
}

// bookkeeping is what a process holds for each file and batch.
func (l *Listing) bookkeeping() int64 {
	const perBatch = 512
	return int64(len(l.Files))*fileBytes + l.Bytes()/batchBytes*perBatch
}

// Parts is the number of tasks that Store the files.
func (l *Listing) Parts() int { return len(l.partBounds()) - 1 }

// partBounds cuts the files into runs that are worth a task each.
func (l *Listing) partBounds() []int {
	const (
		mostParts  = 256
		leastBytes = 256 << 20
		perFile    = 64 << 10 // opening one takes as long as reading that
	)
	target := max(leastBytes, (l.Bytes()+int64(len(l.Files))*perFile)/mostParts+1)
	bounds, size := []int{0}, int64(0)
	for i, f := range l.Files {
		if size += f.Unpacked + perFile; size >= target || i == len(l.Files)-1 {
			bounds, size = append(bounds, i+1), 0
		}
	}
	return bounds
}

// open returns the file with the input's own bytes for its contents.
func (l *listedFile) open(folder *work.Folder) *file {
	f := &file{input: input{path: l.Path, format: formatNamed(l.Format)}, listed: l, source: l, length: int(l.Stamp.Size)}
	if l.Spooled != nil {
		f.source, f.length = spoolReader{folder, l.Spooled.Index}, int(l.Spooled.Size)
	}
	return f
}

// ReadAt opens the file anew each time, since a job may have more inputs than a
// process can keep open. It never returns bytes of a file that has changed.
func (l *listedFile) ReadAt(p []byte, offset int64) (int, error) {
	src, err := l.openPinned()
	if err != nil {
		return 0, inAccess(err)
	}
	defer src.Close()
	n, err := src.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, inAccess(unreadable(l.Path, err))
	}
	if err := l.check(src.Stat()); err != nil {
		return 0, inAccess(err)
	}
	return n, err
}

func (l *listedFile) openPinned() (*os.File, error) {
	src, err := os.Open(l.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, l.check(nil, err)
	} else if err != nil {
		return nil, unreadable(l.Path, err)
	}
	return src, nil
}

func (l *listedFile) check(now fs.FileInfo, err error) error {
	if err != nil || stampOf(now) != l.Stamp {
		return input{path: l.Path}.changed()
	}
	return nil
}

func (l *listedFile) unchanged() error {
	if l.Spooled != nil {
		return nil
	}
	return l.check(os.Stat(l.Path))
}

// A spoolReader opens its piece only when it is read, which few tasks do.
type spoolReader struct {
	folder *work.Folder
	index  int
}

func (s spoolReader) ReadAt(p []byte, offset int64) (int, error) {
	piece, err := s.folder.Open(work.Task{Stage: work.Spool, Index: s.index}, nil)
	if err != nil {
		return 0, inAccess(err)
	}
	n, err := piece.ReadAt(p, offset)
	return n, inAccess(err)
}
