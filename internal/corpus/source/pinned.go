package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/reading"
)

// A Pinned is an input in a form that gob can carry to a task, which then reads
// the same bytes or fails.
type Pinned struct {
	Path    string
	Stamp   stamp
	Spooled *Spooled // if set, it stands for the file
}

// Pin notes the input as it was found. A pipe has to be spooled as well.
func (in Input) Pin() Pinned {
	p := Pinned{Path: in.Path}
	if in.regular() {
		p.Stamp = stampOf(in.Info)
	}
	return p
}

// Version is a text that changes whenever the input does.
func (p *Pinned) Version() string {
	if p.Spooled != nil {
		return fmt.Sprint(*p.Spooled)
	}
	return fmt.Sprint(p.Stamp)
}

// Open returns the file with the input's own bytes for its contents. It reads nothing.
func (p *Pinned) Open(folder *work.Folder, k Kind, opts reading.Options) *File {
	f := &File{
		Input:  Input{Path: p.Path, Kind: k, isPool: opts.IsPool},
		pinned: p, folder: folder, readerAt: p, Length: int(p.Stamp.Size),
	}
	if p.Spooled != nil {
		f.readerAt, f.Length = spoolReader{folder, p.Spooled.Index}, int(p.Spooled.Size)
	}
	return f
}

// A stamp changes whenever a file does.
type stamp struct{ Size, Modified, Changed int64 }

func stampOf(info fs.FileInfo) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), changeTime(info)}
}

// Spooled is the piece that holds what came from a pipe.
type Spooled struct {
	Index int
	Size  int64
	Hash  uint64
}

// ReadAt opens the file anew each time, since a job may have more inputs than a
// process can keep open. It never returns bytes of a file that has changed.
func (p *Pinned) ReadAt(dst []byte, offset int64) (int, error) {
	src, err := p.openFile()
	if err != nil {
		return 0, AsAccessError(err)
	}
	defer src.Close()
	n, err := src.ReadAt(dst, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, AsAccessError(Unreadable(p.Path, err))
	}
	if err := p.check(src.Stat()); err != nil {
		return 0, AsAccessError(err)
	}
	return n, err
}

func (p *Pinned) openFile() (*os.File, error) {
	src, err := os.Open(p.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, p.check(nil, err)
	} else if err != nil {
		return nil, Unreadable(p.Path, err)
	}
	return src, nil
}

func (p *Pinned) check(now fs.FileInfo, err error) error {
	if err != nil || stampOf(now) != p.Stamp {
		return changedError(p.Path)
	}
	return nil
}

func (p *Pinned) unchanged() error {
	if p.Spooled != nil {
		return nil
	}
	return p.check(os.Stat(p.Path))
}

// A spoolReader opens its piece only when it is read, which few tasks do.
type spoolReader struct {
	folder *work.Folder
	index  int
}

func (s spoolReader) ReadAt(dst []byte, offset int64) (int, error) {
	piece, err := s.folder.Open(work.Task{Stage: work.Spool, Index: s.index}, nil)
	if err != nil {
		return 0, AsAccessError(err)
	}
	n, err := piece.ReadAt(dst, offset)
	return n, AsAccessError(err)
}
