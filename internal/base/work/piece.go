package work

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync"
)

// A piece is cut into pages that each end in a checksum, so that any part can
// be checked without reading the rest. The checksums start from the job, the
// task and the page's number: a page is valid in one place only. After the data
// come an index, the index's offset, and the length of it all.
const (
	pieceSuffix = ".piece"
	pageSize    = 4096
	pageData    = pageSize - crc32.Size
	trailerSize = 16
	bufferPages = 64
)

var (
	castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })
	buffers    = sync.Pool{New: func() any { return new([bufferPages * pageSize]byte) }}
)

func (f *Folder) pathOf(t Task) string { return f.file(t.String() + pieceSuffix) }

func (f *Folder) seedOf(t Task) uint32 {
	if t.Stage == Spool {
		return uint32(t.Index)
	}
	return crc32.Checksum([]byte(f.Pin+t.String()), castagnoli())
}

func checksum(seed uint32, page int64, data []byte) uint32 {
	return crc32.Update(seed+uint32(page), castagnoli(), data)
}

// DamagedError says that a task's piece is missing or fails its checksums. It
// has been deleted, so the task is pending again.
type DamagedError struct{ Task Task }

func (e *DamagedError) Error() string {
	return fmt.Sprintf("the result of task %s %d is missing or damaged; repeat the command that started the job",
		e.Task.Stage, e.Task.Index)
}

// Piece is what a task has written. It is safe for concurrent use.
type Piece struct {
	folder   *Folder
	task     Task
	file     *os.File
	seed     uint32
	fileSize int64
	size     int64 // of the data
	index    []byte
}

// Open returns a task's piece, which stays open until the folder is closed, and
// decodes into index, unless that is nil, what was given to Commit.
func (f *Folder) Open(t Task, index any) (*Piece, error) {
	f.mu.Lock()
	p := f.pieces[t]
	f.mu.Unlock()
	if p == nil {
		p = &Piece{folder: f, task: t, seed: f.seedOf(t)}
		if err := p.open(); err != nil {
			return nil, err
		}
		f.mu.Lock()
		if other := f.pieces[t]; other != nil {
			_ = p.file.Close()
			p = other
		}
		f.pieces[t] = p
		f.mu.Unlock()
	}
	if index == nil {
		return p, nil
	}
	return p, gob.NewDecoder(bytes.NewReader(p.index)).Decode(index)
}

func (p *Piece) open() (err error) {
	p.file, err = os.Open(p.folder.pathOf(p.task))
	if errors.Is(err, fs.ErrNotExist) {
		return &DamagedError{p.task}
	} else if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = p.file.Close()
		}
	}()
	p.fileSize, err = p.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	var trailer [trailerSize]byte
	length := p.fileSize - (p.fileSize+pageSize-1)/pageSize*crc32.Size
	if length < trailerSize {
		return p.damaged()
	}
	if err := p.read(trailer[:], length-trailerSize); err != nil {
		return err
	}
	p.size = int64(binary.LittleEndian.Uint64(trailer[:]))
	if binary.LittleEndian.Uint64(trailer[8:]) != uint64(length) || p.size < 0 || p.size > length-trailerSize {
		return p.damaged()
	}
	p.index = make([]byte, length-trailerSize-p.size)
	return p.read(p.index, p.size)
}

func (p *Piece) damaged() error {
	_ = os.Remove(p.folder.pathOf(p.task))
	return &DamagedError{p.task}
}

// Discard deletes a task's piece, if it has one. Nothing may be reading it.
func (f *Folder) Discard(t Task) {
	f.forget(t)
	_ = os.Remove(f.pathOf(t))
}

func (f *Folder) forget(t Task) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if p := f.pieces[t]; p != nil {
		_ = p.file.Close()
		delete(f.pieces, t)
	}
}

// Size is the length of the data.
func (p *Piece) Size() int64 { return p.size }

// ReadAt implements io.ReaderAt. It reads and checks whole pages of 4 KiB.
func (p *Piece) ReadAt(dst []byte, offset int64) (n int, err error) {
	n = int(min(int64(len(dst)), max(p.size-offset, 0)))
	if err := p.read(dst[:n], offset); err != nil {
		return 0, err
	}
	if n < len(dst) {
		err = io.EOF
	}
	return n, err
}

func (p *Piece) read(dst []byte, offset int64) error {
	buffer := buffers.Get().(*[bufferPages * pageSize]byte)
	defer buffers.Put(buffer)
	page, skip := offset/pageData, int(offset%pageData)
	for len(dst) > 0 {
		pages := min((skip+len(dst)+pageData-1)/pageData, bufferPages)
		raw := buffer[:min(int64(pages*pageSize), p.fileSize-page*pageSize)]
		if _, err := p.file.ReadAt(raw, page*pageSize); errors.Is(err, io.EOF) {
			return p.damaged()
		} else if err != nil {
			return err
		}
		for ; len(raw) > 0; page, skip = page+1, 0 {
			n := min(len(raw), pageSize) - crc32.Size
			if n <= skip || checksum(p.seed, page, raw[:n]) != binary.LittleEndian.Uint32(raw[n:]) {
				return p.damaged()
			}
			dst, raw = dst[copy(dst, raw[skip:n]):], raw[n+crc32.Size:]
		}
	}
	return nil
}
