package work

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"sync"
)

// Writer is one attempt at a task's piece. It is safe for concurrent use.
type Writer struct {
	scratch *Scratch
	task    Task
	seed    uint32

	mu      sync.Mutex
	pending []byte // whole pages, and then the data of the next
	pages   int64  // that have their checksum
	written int64
	size    int64
	err     error
}

// Create starts a piece, which nobody sees before Commit. The caller must Close it.
func (f *Folder) Create(t Task) (*Writer, error) {
	scratch, err := f.Scratch()
	if err != nil {
		return nil, err
	}
	return &Writer{scratch: scratch, task: t, seed: f.seedOf(t), pending: make([]byte, 0, bufferPages*pageSize)}, nil
}

// Append adds the parts in a row, and returns the offset of the first.
func (w *Writer) Append(parts ...[]byte) (offset int64, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	offset = w.size
	for _, part := range parts {
		w.size += int64(len(part))
		for len(part) > 0 && w.err == nil {
			n := min(len(part), pageData-len(w.pending)%pageSize)
			w.pending, part = append(w.pending, part[:n]...), part[n:]
			if len(w.pending)%pageSize == pageData {
				w.seal()
			}
			if len(w.pending) == cap(w.pending) {
				w.flush()
			}
		}
	}
	return offset, w.err
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	if _, err := w.Append(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Size is the offset of what is appended next.
func (w *Writer) Size() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.size
}

func (w *Writer) seal() {
	data := w.pending[len(w.pending)/pageSize*pageSize:]
	w.pending = binary.LittleEndian.AppendUint32(w.pending, checksum(w.seed, w.pages, data))
	w.pages++
}

func (w *Writer) flush() {
	_, w.err = w.scratch.WriteAt(w.pending, w.written)
	w.written, w.pending = w.written+int64(len(w.pending)), w.pending[:0]
}

// Commit ends the piece with an index, which gob must be able to encode unless it
// is nil, and puts it in place. Of attempts that overlap, the first to get here
// counts. It does not wait for the disk: what a crash loses fails its checksums.
func (w *Writer) Commit(index any) error {
	var encoded bytes.Buffer
	if index != nil {
		if err := gob.NewEncoder(&encoded).Encode(index); err != nil {
			return err
		}
	}
	trailer := binary.LittleEndian.AppendUint64(nil, uint64(w.size))
	trailer = binary.LittleEndian.AppendUint64(trailer, uint64(w.size)+uint64(encoded.Len())+trailerSize)
	if _, err := w.Append(encoded.Bytes(), trailer); err != nil {
		return err
	}
	if len(w.pending)%pageSize > 0 {
		w.seal()
	}
	w.flush()
	if w.err != nil {
		return w.err
	}
	folder, file := w.scratch.folder, w.scratch.file
	if err := file.Close(); err != nil {
		return folder.cannotWrite(err)
	}
	if err := os.Link(file.Name(), folder.pathOf(w.task)); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return folder.cannotWrite(os.Rename(file.Name(), folder.pathOf(w.task))) // some file systems have no links
}

// Close drops the piece, unless it is committed.
func (w *Writer) Close() { w.scratch.Close() }
