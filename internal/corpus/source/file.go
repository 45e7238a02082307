package source

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/neardup/neardup/internal/base/work"
)

// A File is the contents of an input, wherever they lie: in memory, in the
// input itself or in the work folder. They are unpacked, and for text formats
// UTF-8 without the byte-order mark.
type File struct {
	Input
	Length    int
	Data      []byte // the contents, if they are in memory or mapped
	Converted bool   // they are not the input's own bytes
	Marked    bool   // their copy starts with a byte-order mark
	FromWord  bool   // they are the text of a Word document
	readerAt  io.ReaderAt

	Budget *Budget // for a corpus in memory, or else nil
	Room   int     // bytes for reading it in a task, or else 0

	pinned  *Pinned // in a task
	folder  *work.Folder
	mapped  []byte          // a whole file, which ends in the contents
	scratch []*work.Scratch // the last has the contents, unless they are small
}

// setData makes data, which is in memory, the file's contents.
func (f *File) setData(data []byte) {
	f.Data, f.readerAt, f.Length = data, bytes.NewReader(data), len(data)
}

// skip leaves out the first n bytes.
func (f *File) skip(n int) {
	f.Length -= n
	if f.Data != nil {
		f.Data = f.Data[n:]
	}
	f.readerAt = io.NewSectionReader(f.readerAt, int64(n), int64(f.Length))
}

// BytesAt returns a view of the contents if they are in memory, or else a copy in buf.
func (f *File) BytesAt(from, to int, buf *[]byte) ([]byte, error) {
	if from == to || f.Data != nil && f.mapped == nil {
		return f.Data[min(from, len(f.Data)):min(to, len(f.Data))], nil
	}
	*buf = Resized(*buf, to-from)
	_, err := f.readerAt.ReadAt(*buf, int64(from))
	return *buf, err
}

// start returns enough of the contents to tell their compression or encoding.
func (f *File) start() ([]byte, error) { return f.BytesAt(0, min(f.Length, 32), new([]byte)) }

// Reader reads the contents from their start.
func (f *File) Reader() *io.SectionReader {
	return io.NewSectionReader(f.readerAt, 0, int64(f.Length))
}

// windowBytes is how much of the contents is read at a time, where not all is needed at once.
const windowBytes = 256 << 10

// windows visits the contents up to an offset. Each window repeats the last few
// bytes of the one before.
func (f *File) windows(to, overlap int, visit func(at int, window []byte)) error {
	var buf []byte
	for at := 0; at < to; at += windowBytes {
		window, err := f.BytesAt(at, min(at+windowBytes+overlap, to), &buf)
		if err != nil {
			return err
		}
		visit(at, window)
	}
	return nil
}

// count returns how often a pattern that cannot overlap itself occurs, and where first.
func (f *File) count(pattern []byte) (n, first int, err error) {
	err = f.windows(f.Length, len(pattern)-1, func(at int, window []byte) {
		found := bytes.Count(window, pattern)
		if n == 0 && found > 0 {
			first = at + bytes.Index(window, pattern)
		}
		n += found
	})
	return n, first, err
}

// LineAt returns the line of an offset, from 1.
func (f *File) LineAt(offset int) (int, error) {
	line := 1
	err := f.windows(offset, 1, func(_ int, window []byte) {
		line += countBreaks(window) - countBreaks(window[min(len(window), windowBytes):])
	})
	return line, err
}

// ReadIntoMemory brings the contents into memory.
func (f *File) ReadIntoMemory() error {
	data, err := f.BytesAt(0, f.Length, new([]byte))
	f.setData(data)
	return err
}

// LinePlace names the line of an offset, or only the file if that can no longer be read.
func (f *File) LinePlace(offset int) string {
	line, err := f.LineAt(offset)
	if err != nil {
		return f.Name()
	}
	return f.NameLine(line)
}

// NameLine names a line, from 1.
func (f *File) NameLine(line int) string { return fmt.Sprintf("%s, line %d", f.Name(), line) }

// Unchanged fails if the file is no longer as it was when it was found.
func (f *File) Unchanged() error {
	if f.pinned != nil {
		return f.pinned.unchanged()
	}
	if !f.regular() {
		return nil
	}
	now, err := os.Stat(f.Path)
	if err != nil || !os.SameFile(now, f.Info) || now.Size() != f.Info.Size() ||
		!now.ModTime().Equal(f.Info.ModTime()) {
		return changedError(f.Path)
	}
	return nil
}
