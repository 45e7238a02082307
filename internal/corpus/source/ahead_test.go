package source

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"
)

func TestReadingAheadLosesNeitherBytesNorTheError(t *testing.T) {
	broken := errors.New("broken")
	for _, size := range []int{0, 1, windowBytes, 2*aheadBlocks*windowBytes + 7} {
		data := bytes.Repeat([]byte("eleven byte"), size/11+1)[:size]
		r := readAhead(io.MultiReader(bytes.NewReader(data), iotest.ErrReader(broken)))
		if got, err := io.ReadAll(r); !bytes.Equal(got, data) || !errors.Is(err, broken) || r.Close() != nil {
			t.Errorf("got %d of %d bytes, and %v", len(got), size, err)
		}
		if err := readAhead(bytes.NewReader(data)).Close(); err != nil { // which must not wait for a reader
			t.Error(err)
		}
	}
}
