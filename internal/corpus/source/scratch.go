package source

import (
	"context"
	"io"
	"os"

	"github.com/edsrzf/mmap-go"

	"github.com/neardup/neardup/internal/corpus/reading"
)

// smallFile is the most bytes that a task holds in memory rather than maps.
const smallFile = 512 << 10

// Prepare is Load for a task that has so many bytes of room. Large contents of a
// text format are mapped, from a scratch file if they had to be converted. The
// caller must close the file, even after an error.
func (f *File) Prepare(ctx context.Context, room int, opts reading.Options) error {
	f.Room = room
	if f.Length <= smallFile {
		if err := f.ReadIntoMemory(); err != nil {
			return err
		}
	}
	if err := f.convert(ctx, opts); err != nil {
		return err
	}
	if f.Data == nil && f.Length > 0 && f.Kind.IsText {
		return f.mapContents(ctx)
	}
	return nil
}

func (f *File) mapContents(ctx context.Context) error {
	if f.scratch == nil && f.pinned.Spooled != nil { // whose piece has checksums among the bytes
		err := f.copyToScratch(&stream{ctx: ctx, r: f.Reader(), limit: int64(f.Length)})
		if err != nil || f.Data != nil {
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

func (f *File) mapFile(src *os.File, size int64) error {
	all, err := mmap.MapRegion(src, int(size), mmap.RDONLY, 0, 0)
	if err != nil {
		return Unreadable(f.Path, err)
	}
	f.mapped, f.Data = all, all[len(all)-f.Length:]
	return nil
}

// Close gives up what Prepare has mapped and written.
func (f *File) Close() {
	if f.mapped != nil {
		_ = (*mmap.MMap)(&f.mapped).Unmap() // nothing was written
	}
	for _, scratch := range f.scratch {
		scratch.Close()
	}
}

// copyToScratch makes what r gives the contents. Small ones stay in memory.
func (f *File) copyToScratch(r io.Reader) error {
	const ampleRatio = 8 // of unpacked to packed bytes, so that a tiny file gets a tiny buffer
	block, ended, err := fill(r, make([]byte, min(ampleRatio*f.Length+1, smallFile)))
	if err != nil {
		return err
	}
	if ended {
		f.setData(block)
		return nil
	}
	scratch, err := f.folder.Scratch()
	if err != nil {
		return AsAccessError(err)
	}
	f.scratch = append(f.scratch, scratch)
	length := 0
	for buf := make([]byte, windowBytes); len(block) > 0; {
		if _, err := scratch.WriteAt(block, int64(length)); err != nil {
			return AsAccessError(err)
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
	f.Data, f.readerAt, f.Length = nil, scratch, length
	return nil
}

// Restore makes the contents what an earlier task found them to be: so many bytes
// of a copy, or if that is nil, of the end of the input.
func (f *File) Restore(stored io.ReaderAt, length int, marked bool) {
	f.Marked, f.Converted = marked, stored != nil
	if stored != nil {
		f.readerAt, f.Length = io.NewSectionReader(stored, 0, int64(length)), length
	} else if f.Length != length {
		f.skip(f.Length - length)
	}
}
