package corpus

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/neardup/neardup/internal/work"
)

// A sourceFile is the contents of an input, wherever they lie: in memory, in the
// input itself or in the work folder. They are unpacked, and for text formats
// UTF-8 without the byte-order mark.
type sourceFile struct {
	sourceInput
	length    int
	data      []byte // the contents, if they are in memory or mapped
	converted bool   // they are not the input's own bytes
	marked    bool   // their copy starts with a byte-order mark
	readerAt  io.ReaderAt

	budget *allowance // for a corpus in memory, or else nil
	room   int        // bytes for reading it in a task, or else 0

	pinned  *Pinned // in a task
	folder  *work.Folder
	mapped  []byte          // a whole file, which ends in the contents
	scratch []*work.Scratch // the last has the contents, unless they are small
}

// setData makes data, which is in memory, the file's contents.
func (f *sourceFile) setData(data []byte) {
	f.data, f.readerAt, f.length = data, bytes.NewReader(data), len(data)
}

// skip leaves out the first n bytes.
func (f *sourceFile) skip(n int) {
	f.length -= n
	if f.data != nil {
		f.data = f.data[n:]
	}
	f.readerAt = io.NewSectionReader(f.readerAt, int64(n), int64(f.length))
}

// bytesAt returns a view of the contents if they are in memory, or else a copy in buf.
func (f *sourceFile) bytesAt(from, to int, buf *[]byte) ([]byte, error) {
	if from == to || f.data != nil && f.mapped == nil {
		return f.data[min(from, len(f.data)):min(to, len(f.data))], nil
	}
	*buf = resized(*buf, to-from)
	_, err := f.readerAt.ReadAt(*buf, int64(from))
	return *buf, err
}

// start returns enough of the contents to tell their compression or encoding.
func (f *sourceFile) start() ([]byte, error) { return f.bytesAt(0, min(f.length, 32), new([]byte)) }

// reader reads the contents from their start.
func (f *sourceFile) reader() *io.SectionReader {
	return io.NewSectionReader(f.readerAt, 0, int64(f.length))
}

// windowBytes is how much of the contents is read at a time, where not all is needed at once.
const windowBytes = 256 << 10

// windows visits the contents up to an offset. Each window repeats the last few
// bytes of the one before.
func (f *sourceFile) windows(to, overlap int, visit func(at int, window []byte)) error {
	var buf []byte
	for at := 0; at < to; at += windowBytes {
		window, err := f.bytesAt(at, min(at+windowBytes+overlap, to), &buf)
		if err != nil {
			return err
		}
		visit(at, window)
	}
	return nil
}

// count returns how often a pattern that cannot overlap itself occurs, and where first.
func (f *sourceFile) count(pattern []byte) (n, first int, err error) {
	err = f.windows(f.length, len(pattern)-1, func(at int, window []byte) {
		found := bytes.Count(window, pattern)
		if n == 0 && found > 0 {
			first = at + bytes.Index(window, pattern)
		}
		n += found
	})
	return n, first, err
}

// lineAt returns the line of an offset, from 1.
func (f *sourceFile) lineAt(offset int) (int, error) {
	line := 1
	err := f.windows(offset, 1, func(_ int, window []byte) {
		line += countBreaks(window) - countBreaks(window[min(len(window), windowBytes):])
	})
	return line, err
}

// readIntoMemory brings the contents into memory.
func (f *sourceFile) readIntoMemory() error {
	data, err := f.bytesAt(0, f.length, new([]byte))
	f.setData(data)
	return err
}

// linePlace names the line of an offset, or only the file if that can no longer be read.
func (f *sourceFile) linePlace(offset int) string {
	line, err := f.lineAt(offset)
	if err != nil {
		return f.name()
	}
	return fmt.Sprintf("%s, line %d", f.name(), line)
}

// unchanged fails if the file is no longer as it was when it was found.
func (f *sourceFile) unchanged() error {
	if f.pinned != nil {
		return f.pinned.unchanged()
	}
	if !f.regular() {
		return nil
	}
	now, err := os.Stat(f.path)
	if err != nil || !os.SameFile(now, f.info) || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()) {
		return changedError(f.path)
	}
	return nil
}
