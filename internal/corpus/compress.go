package corpus

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/neardup/neardup/internal/parallel"
)

type compression struct {
	name       string
	extensions []string
	magic      string // never the start of valid UTF-8
	unpack     func(r io.Reader, room int) (io.ReadCloser, error)
	pack       func(ctx context.Context, w io.Writer, threads int) (io.WriteCloser, error)

	// The memory that they take: by the start of the data, and once and for each thread.
	unpackBytes            func(start []byte) int64
	packBytes, threadBytes int64
}

var compressions = []compression{
	{"gzip", []string{".gz", ".gzip"}, "\x1f\x8b", unpackGzip, packGzip, func([]byte) int64 { return 1 << 20 }, 0, 5 * memberBytes},
	{"zstd", []string{".zst", ".zstd"}, "\x28\xb5\x2f\xfd", unpackZstd, packZstd, unpackZstdBytes, 4 * packWindow, 0},
}

// compressionOf goes by the path's extension, and returns nil for none.
func compressionOf(path string) *compression {
	for i := range compressions {
		if slices.Contains(compressions[i].extensions, strings.ToLower(filepath.Ext(path))) {
			return &compressions[i]
		}
	}
	return nil
}

// compressionFor looks at the data first, since a pipe has no extension.
func compressionFor(path string, data []byte) *compression {
	for i := range compressions {
		if bytes.HasPrefix(data, []byte(compressions[i].magic)) {
			return &compressions[i]
		}
	}
	return compressionOf(path)
}

func unpackGzip(r io.Reader, _ int) (io.ReadCloser, error) { return gzip.NewReader(r) }

// A zstd stream refers back as far as its window, which both sides have to hold.
const (
	packWindow    = 2 << 20 // as the zstd command has by default
	largestWindow = zstd.MaxWindowSize
	besidesWindow = 4 << 20
)

func unpackZstdBytes(start []byte) int64 {
	var h zstd.Header
	if h.Decode(start) == nil && h.SingleSegment {
		h.WindowSize = h.FrameContentSize
	}
	if h.WindowSize > largestWindow { // which no room would help
		return 0
	}
	return int64(h.WindowSize) + besidesWindow
}

func isWindowTooLarge(err error) bool {
	return errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded)
}

func unpackZstd(r io.Reader, room int) (io.ReadCloser, error) {
	window := largestWindow
	if room > 0 {
		window = min(window, room-besidesWindow)
	}
	decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(uint64(window)))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func packZstd(_ context.Context, w io.Writer, _ int) (io.WriteCloser, error) {
	// A fixed concurrency, so that the bytes cannot depend on the threads.
	return zstd.NewWriter(w, zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(packWindow), zstd.WithZeroFrames(true))
}

func packGzip(ctx context.Context, w io.Writer, threads int) (io.WriteCloser, error) {
	return &gzipMembers{ctx: ctx, w: w, packers: make([]*gzip.Writer, threads)}, nil
}

// gzipMembers packs blocks of a fixed size on all cores, each as a gzip member.
// Members in a row are one gzip file.
type gzipMembers struct {
	ctx     context.Context
	w       io.Writer
	packers []*gzip.Writer
	pending []byte
}

const memberBytes = 1 << 20

func (g *gzipMembers) Write(p []byte) (int, error) {
	round := 2 * len(g.packers) * memberBytes
	for rest := p; len(rest) > 0; {
		// A full round waits for more, so that Close always has the last member.
		if len(g.pending) == round {
			if err := g.flush(); err != nil {
				return 0, err
			}
		}
		n := min(len(rest), round-len(g.pending))
		g.pending, rest = append(g.pending, rest[:n]...), rest[n:]
	}
	return len(p), nil
}

func (g *gzipMembers) Close() error { return g.flush() }

func (g *gzipMembers) flush() error {
	data := g.pending
	g.pending = data[:0]
	members := max(1, (len(data)+memberBytes-1)/memberBytes)
	return parallel.Write(g.ctx, len(g.packers), members, g.w, func(worker, i int, buf []byte) ([]byte, error) {
		if g.packers[worker] == nil {
			g.packers[worker] = gzip.NewWriter(nil)
		}
		packer, packed := g.packers[worker], bytes.NewBuffer(buf)
		packer.Reset(packed)
		if _, err := packer.Write(data[i*memberBytes : min(len(data), (i+1)*memberBytes)]); err != nil {
			return nil, err
		}
		err := packer.Close()
		return packed.Bytes(), err
	})
}
