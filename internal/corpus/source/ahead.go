package source

import (
	"io"
)

// aheadBlocks is how many blocks of windowBytes an aheadReader has.
const aheadBlocks = 4

// An aheadReader reads on a goroutine of its own. Unpacking is bound to one core, which
// is thus spared the checking and storing of what it has unpacked.
type aheadReader struct {
	filled  chan aheadBlock // closed after the last
	emptied chan []byte
	current aheadBlock
	unread  []byte // of the current block
}

type aheadBlock struct {
	bytes []byte
	err   error // that follows them
}

// readAhead returns a reader that must be closed before r is.
func readAhead(r io.Reader) io.ReadCloser {
	a := &aheadReader{filled: make(chan aheadBlock, aheadBlocks), emptied: make(chan []byte, aheadBlocks)}
	for range aheadBlocks {
		a.emptied <- make([]byte, windowBytes)
	}
	go func() {
		defer close(a.filled)
		for buffer := range a.emptied {
			bytes, ended, err := fill(r, buffer)
			if ended {
				err = io.EOF
			}
			a.filled <- aheadBlock{bytes, err}
			if err != nil {
				return
			}
		}
	}()
	return a
}

func (a *aheadReader) Read(p []byte) (int, error) {
	if len(a.unread) == 0 && a.current.err == nil {
		if a.current.bytes != nil {
			a.emptied <- a.current.bytes
		}
		a.current = <-a.filled
		a.unread = a.current.bytes
	}
	if len(a.unread) == 0 {
		return 0, a.current.err
	}
	n := copy(p, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}

// Close waits until r is no longer read.
func (a *aheadReader) Close() error {
	close(a.emptied)
	for range a.filled { //nolint:revive // it only drains
	}
	return nil
}
