package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/neardup/neardup/internal/base/parallel"
)

// A Compression is a way to pack a whole file.
type Compression struct {
	name       string
	extensions []string
	begins     func(data []byte) bool // never true of text
	unpack     func(f *File) (io.ReadCloser, error)
	Pack       func(ctx context.Context, w io.Writer, threads int) (io.WriteCloser, error)

	unpackBytes func(f *File) int64 // the memory that unpacking takes, by the start of the file
	PackBytes   int64               // the memory that packing takes once
	ThreadBytes int64               // and for each thread
}

var compressions = []Compression{
	{
		name: "gzip", extensions: []string{".gz", ".gzip"}, begins: beginsGzip,
		unpack: unpackGzip, unpackBytes: func(*File) int64 { return 1<<20 + aheadBlocks*windowBytes },
		Pack: packGzip, ThreadBytes: 5 * memberBytes,
	},
	{
		name: "zstd", extensions: []string{".zst", ".zstd"}, begins: beginsZstd,
		unpack: unpackZstd, unpackBytes: unpackZstdBytes,
		Pack: packZstd, PackBytes: 4 * packWindow,
	},
}

// CompressionOf goes by the path's extension, and returns nil for none.
func CompressionOf(path string) *Compression {
	for i := range compressions {
		if slices.Contains(compressions[i].extensions, strings.ToLower(filepath.Ext(path))) {
			return &compressions[i]
		}
	}
	return nil
}

// compression looks at the data first, since a pipe has no extension.
func (f *File) compression(data []byte) *Compression {
	for i := range compressions {
		if compressions[i].begins(data) {
			return &compressions[i]
		}
	}
	if !f.Kind.IsText { // whose name may tell how it is packed within, as in df.parquet.gzip
		return nil
	}
	return CompressionOf(f.Path)
}

func beginsGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }

func unpackGzip(f *File) (io.ReadCloser, error) {
	packed := f.buffered()
	member, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	if f.Length <= windowBytes {
		return io.NopCloser(&paddedGzip{packed, member}), nil
	}
	return readAhead(&paddedGzip{packed, member}), nil // as the decoder of zstd does by itself
}

// paddedGzip reads one gzip member after another. Zeros may follow each, since
// tar, dd and tapes fill their last block with them.
type paddedGzip struct {
	packed *bufio.Reader
	member *gzip.Reader
}

func (g *paddedGzip) Read(p []byte) (int, error) {
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		err = g.nextMember()
	}
	return n, err
}

// nextMember returns io.EOF if nothing but zeros is left.
func (g *paddedGzip) nextMember() error {
	for {
		next, err := g.packed.Peek(1)
		if err != nil {
			return err
		}
		if next[0] != 0 {
			break
		}
		_, _ = g.packed.Discard(1) // which Peek has buffered
	}
	err := g.member.Reset(g.packed)
	g.member.Multistream(false)
	return err
}

// packWindow is how far our zstd outputs refer back: as far as the zstd command's by default.
const packWindow = 2 << 20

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
		g.pending = append(g.pending, rest[:n]...)
		rest = rest[n:]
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
