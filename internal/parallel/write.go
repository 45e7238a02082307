package parallel

import (
	"context"
	"io"
	"sync"
)

// Write renders pieces on all threads and writes them to w in order. render
// appends one piece to buf. Each worker holds one piece at a time.
func Write(ctx context.Context, threads, pieces int, w io.Writer, render func(worker, piece int, buf []byte) ([]byte, error)) error {
	var (
		buffers = make([][]byte, threads)
		turned  = sync.NewCond(new(sync.Mutex))
		turn    int
		stopped bool
	)
	return Each(ctx, threads, pieces, func(worker, piece int) error {
		buf, err := render(worker, piece, buffers[worker][:0])
		buffers[worker] = buf

		turned.L.Lock()
		defer turned.L.Unlock()
		for turn != piece {
			turned.Wait()
		}
		if err == nil && !stopped {
			_, err = w.Write(buf)
		}
		stopped = stopped || err != nil
		turn++
		turned.Broadcast()
		return err
	})
}
