package source

import (
	"context"
	"errors"
	"io"
	"math"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/base/work"
)

// A pipe is an input that tells no size, and may be readable only once. It keeps
// what has been taken from it, in case the job has to start again as tasks.
type pipe struct {
	taken chunks
	rest  *stream // nil until it is opened
	file  *os.File
	ended bool
}

// open returns what has not been taken yet.
func (p *pipe) open(ctx context.Context, in Input, stdin io.Reader) (_ io.Reader, err error) {
	if p.rest == nil {
		if in.Path != Stdio {
			p.file, err = os.Open(in.Path)
			if err != nil {
				return nil, err
			}
			stdin = p.file
		} else if stdin == nil {
			stdin = os.Stdin
		}
		p.rest = &stream{r: stdin, limit: math.MaxInt64, input: in}
	}
	p.rest.ctx = ctx
	return p, nil
}

// Read asks no more once the end has come, since a terminal would wait again.
func (p *pipe) Read(dst []byte) (int, error) {
	if p.ended {
		return 0, io.EOF
	}
	n, err := p.rest.Read(dst)
	p.ended = errors.Is(err, io.EOF)
	if p.ended && p.file != nil {
		_ = p.file.Close() // it was only read
	}
	return n, err
}

func (p *pipe) readAll(ctx context.Context, in Input, stdin io.Reader, a *Budget) ([]byte, error) {
	rest, err := p.open(ctx, in, stdin)
	if err == nil {
		_ = a.Take(2 * p.taken.total) // the next block shows whether it fits
		err = p.taken.read(rest, a)
	}
	if err != nil {
		return nil, err
	}
	return p.taken.join(a), nil
}

// Spool moves all of a pipe into a piece. It returns nil for an empty file.
func (in Input) Spool(ctx context.Context, stdin io.Reader, folder *work.Folder, index int) (*Spooled, error) {
	p := in.pipe
	rest, err := p.open(ctx, in, stdin)
	if err != nil {
		return nil, Unreadable(in.Path, err)
	}
	task := work.Task{Stage: work.Spool, Index: index}
	folder.Discard(task)
	w, err := folder.Create(task)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	hash := xxhash.New()
	sink := io.MultiWriter(w, hash)
	for _, part := range p.taken.parts {
		if _, err := sink.Write(part); err != nil {
			return nil, err
		}
	}
	p.taken = chunks{}
	for buf := make([]byte, 64<<10); !p.ended; {
		block, _, err := fill(rest, buf)
		if err != nil {
			return nil, Unreadable(in.Path, err)
		}
		if _, err := sink.Write(block); err != nil {
			return nil, err
		}
	}
	if in.regular() && w.Size() == 0 {
		return nil, nil
	}
	return &Spooled{index, w.Size(), hash.Sum64()}, w.Commit(nil)
}
