package parallel

import (
	"context"
	"io"
	"sync"
)

// Write renders pieces on all threads and writes them to w in order. render
// appends one piece to buf. A worker that is ahead of its turn leaves its piece
// for another to write, and goes on; at most two pieces a thread are held.
func Write(
	ctx context.Context, threads, pieces int, w io.Writer, render func(worker, piece int, buf []byte) ([]byte, error),
) error {
	type slot struct {
		buf   []byte
		ready bool
	}
	var (
		slots            = make([]slot, 2*threads)
		turned           = sync.NewCond(new(sync.Mutex))
		turn             int
		writing, stopped bool
	)
	return Each(ctx, threads, pieces, func(worker, piece int) (err error) {
		turned.L.Lock()
		defer turned.L.Unlock()
		unlocked := func(do func()) {
			turned.L.Unlock()
			do()
			turned.L.Lock()
		}
		for piece >= turn+len(slots) && !stopped {
			turned.Wait()
		}
		if stopped {
			return nil // the task that failed tells why
		}
		own := &slots[piece%len(slots)]
		unlocked(func() { own.buf, err = render(worker, piece, own.buf[:0]) })
		own.ready = err == nil

		for next := &slots[turn%len(slots)]; err == nil && next.ready && !writing; next = &slots[turn%len(slots)] {
			writing = true
			unlocked(func() { _, err = w.Write(next.buf) })
			next.ready, writing = false, false
			if err == nil {
				turn++
				turned.Broadcast()
			}
		}
		if err != nil {
			stopped = true
			turned.Broadcast()
		}
		return err
	})
}
