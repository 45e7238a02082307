package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
)

// A zstd file is a row of frames. Each declares a window: how far it may refer
// back, and so how much the decoder allocates. A packer that reads a pipe cannot
// know what is coming, and `zstd --long=30` declares 1 GiB even for two lines. But
// no frame refers back past its own start, so the decoder is told a window no
// larger than the frame's blocks can fill. RFC 8878, section 3.1, has the format.

const (
	largestWindow = 2 << 30 // as for the zstd command
	besidesWindow = 4 << 20
	largestBlock  = 128 << 10
)

// errCutFrame is not io.ErrUnexpectedEOF, which the decoder takes for a proper end between frames.
var errCutFrame = errors.New("it ends inside a frame")

// beginsZstd also knows a skippable frame, with which pzstd starts its files.
func beginsZstd(data []byte) bool {
	var h zstd.Header
	return bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")) || h.Decode(data) == nil
}

// unpackZstdBytes goes by the first frame with contents. Damage is left for reading to report.
func unpackZstdBytes(f *File) int64 {
	packed := f.buffered()
	for {
		frame, err := startFrame(packed)
		if err != nil {
			return 0
		}
		if !frame.Skippable {
			return frame.unpackBytes()
		}
	}
}

func unpackZstd(f *File) (io.ReadCloser, error) {
	frames := &narrowedFrames{file: f, ahead: f.buffered(), behind: f.buffered()}
	decoder, err := zstd.NewReader(frames, zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// narrowedFrames is a zstd file in which each frame declares only the window that
// it needs. It fails at a frame that there is no room for.
type narrowedFrames struct {
	file          *File
	ahead, behind *bufio.Reader // the first measures a frame, and the second then passes it on
	header        []byte        // what is left of the current frame's
	body          int64         // bytes left after that
}

func (n *narrowedFrames) Read(p []byte) (int, error) {
	if len(n.header) == 0 && n.body == 0 {
		err := n.nextFrame()
		if err != nil {
			return 0, err
		}
	}
	if len(n.header) > 0 {
		copied := copy(p, n.header)
		n.header = n.header[copied:]
		return copied, nil
	}
	read, err := n.behind.Read(p[:min(int64(len(p)), n.body)])
	n.body -= int64(read)
	return read, err
}

func (n *narrowedFrames) nextFrame() error {
	frame, err := startFrame(n.ahead)
	if err != nil {
		return err
	}
	err = frame.skipBlocks(math.MaxUint64)
	if err != nil {
		return err
	}
	err = n.file.CheckRoom(frame.unpackBytes())
	if err != nil {
		return AsAccessError(err)
	}
	n.header = frame.header
	n.body = frame.length - int64(len(frame.header))
	_, err = n.behind.Discard(len(frame.header))
	return err
}

// A zstdFrame is a frame as far as it has been measured.
type zstdFrame struct {
	zstd.Header
	header []byte // as the decoder should see it

	packed   *bufio.Reader
	length   int64  // packed
	contents uint64 // the most that its blocks unpack to
	ended    bool
}

// startFrame reads just enough of the next frame to settle its window. It returns
// io.EOF if there is no frame left.
func startFrame(packed *bufio.Reader) (*zstdFrame, error) {
	const longestHeader = 18
	start, err := packed.Peek(longestHeader)
	if err != nil && (len(start) == 0 || !errors.Is(err, io.EOF)) { // the last frame may be shorter
		return nil, err
	}
	frame := &zstdFrame{packed: packed}
	err = frame.Decode(start)
	if err != nil {
		return nil, unexpected(err)
	}
	frame.header = bytes.Clone(start[:frame.HeaderSize])
	frame.ended = frame.Skippable
	err = frame.skip(int64(frame.HeaderSize) + int64(frame.SkippableSize))
	if err != nil {
		return nil, err
	}
	switch {
	case frame.SingleSegment: // its size is its window
		frame.WindowSize = frame.FrameContentSize
	case !frame.Skippable:
		err = frame.narrow()
	}
	if err == nil && frame.WindowSize > largestWindow { // which no room would help
		err = zstd.ErrWindowSizeExceeded
	}
	return frame, err
}

// narrow lowers the window to the smallest that holds all of the frame, if that is less.
func (f *zstdFrame) narrow() error {
	const windowAt = 5 // after the magic number and the flags
	err := f.skipBlocks(f.WindowSize)
	needed := max(f.contents, largestBlock)
	for f.header[windowAt] > 0 && windowOf(f.header[windowAt]-1) >= needed {
		f.header[windowAt]--
	}
	f.WindowSize = windowOf(f.header[windowAt])
	return err
}

// windowOf reads the header's byte for the window: a power of two, and so many eighths more.
func windowOf(code byte) uint64 {
	power := uint64(1<<10) << (code >> 3)
	return power + power/8*uint64(code&7)
}

func (f *zstdFrame) unpackBytes() int64 { return int64(f.WindowSize) + besidesWindow }

// skipBlocks goes on to the frame's end, or until the blocks may unpack to so many bytes.
func (f *zstdFrame) skipBlocks(enough uint64) error {
	for !f.ended && f.contents < enough {
		err := f.skipBlock()
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *zstdFrame) skipBlock() error {
	const headerBytes, checksumBytes = 3, 4
	const repeatedByte, compressed = 1, 2 // kinds of block
	header, err := f.packed.Peek(headerBytes)
	if err != nil {
		return unexpected(err)
	}
	bits := int64(header[0]) | int64(header[1])<<8 | int64(header[2])<<16
	f.ended = bits&1 == 1
	packed, unpacked := bits>>3, bits>>3
	switch bits >> 1 & 3 {
	case repeatedByte:
		packed = 1
	case compressed:
		unpacked = largestBlock
	}
	if f.ended && f.HasCheckSum {
		packed += checksumBytes
	}
	f.contents += uint64(unpacked)
	return f.skip(headerBytes + packed)
}

func (f *zstdFrame) skip(n int64) error {
	f.length += n
	_, err := f.packed.Discard(int(n))
	return unexpected(err)
}

// unexpected is for reading inside a frame, where the file must not end.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutFrame
	}
	return err
}
