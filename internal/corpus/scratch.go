package corpus

import (
	"context"
	"io"
	"os"

	"github.com/edsrzf/mmap-go"
)

// smallFile is the most bytes that a task holds in memory rather than maps.
const smallFile = 512 << 10

// prepare is load for a task that has so many bytes of room. Large contents of a
// text format are mapped, from a scratch file if they had to be converted. The
// caller must close the file, even after an error.
func (f *sourceFile) prepare(ctx context.Context, room int, opts Options) error {
	f.room = room
	if f.length <= smallFile {
		if err := f.readIntoMemory(); err != nil {
			return err
		}
	}
	if err := f.convert(ctx, opts); err != nil {
		return err
	}
	if f.data == nil && f.length > 0 && f.kind.isText {
		return f.mapContents(ctx)
	}
	return nil
}

func (f *sourceFile) mapContents(ctx context.Context) error {
	if f.scratch == nil && f.pinned.Spooled != nil { // whose piece has checksums among the bytes
		err := f.copyToScratch(&stream{ctx: ctx, r: f.reader(), limit: int64(f.length)})
		if err != nil || f.data != nil {
			return err
		}
	}
	if f.scratch != nil {
		src := f.scratch[len(f.scratch)-1].File()
		size, err := src.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		return f.mapFile(src, size)
	}
	src, err := f.pinned.openFile()
	if err != nil {
		return err
	}
	defer src.Close()
	return f.mapFile(src, f.pinned.Stamp.Size)
}

func (f *sourceFile) mapFile(src *os.File, size int64) error {
	all, err := mmap.MapRegion(src, int(size), mmap.RDONLY, 0, 0)
	if err != nil {
		return unreadable(f.path, err)
	}
	f.mapped, f.data = all, all[len(all)-f.length:]
	return nil
}

// close gives up what prepare has mapped and written.
func (f *sourceFile) close() {
	if f.mapped != nil {
		_ = (*mmap.MMap)(&f.mapped).Unmap() // nothing was written
	}
	for _, scratch := range f.scratch {
		scratch.Close()
	}
}

// copyToScratch makes what r gives the contents. Small ones stay in memory.
func (f *sourceFile) copyToScratch(r io.Reader) error {
	const ampleRatio = 8 // of unpacked to packed bytes, so that a tiny file gets a tiny buffer
	block, ended, err := fill(r, make([]byte, min(ampleRatio*f.length+1, smallFile)))
	if err != nil {
		return err
	}
	if ended {
		f.setData(block)
		return nil
	}
	scratch, err := f.folder.Scratch()
	if err != nil {
		return asAccessError(err)
	}
	f.scratch = append(f.scratch, scratch)
	length := 0
	for buf := make([]byte, windowBytes); len(block) > 0; {
		if _, err := scratch.WriteAt(block, int64(length)); err != nil {
			return asAccessError(err)
		}
		length += len(block)
		if ended {
			break
		}
		block, ended, err = fill(r, buf)
		if err != nil {
			return err
		}
	}
	f.data, f.readerAt, f.length = nil, scratch, length
	return nil
}

// restore makes the contents what an earlier task found them to be: so many bytes
// of a copy, or if that is nil, of the end of the input.
func (f *sourceFile) restore(stored io.ReaderAt, length int, marked bool) {
	f.marked = marked
	if stored != nil {
		f.readerAt, f.length = io.NewSectionReader(stored, 0, int64(length)), length
	} else if f.length != length {
		f.skip(f.length - length)
	}
}
