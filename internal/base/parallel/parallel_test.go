package parallel

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestTheLowestFailureIsReportedAtAnyThreadCount(t *testing.T) {
	for _, threads := range []int{1, 3, 64} {
		err := Each(t.Context(), threads, 1000, func(_, task int) error {
			if task >= 400 {
				return fmt.Errorf("task %d", task)
			}
			return nil
		})
		if fmt.Sprint(err) != "task 400" {
			t.Errorf("%d threads: got %v", threads, err)
		}
	}
}

func TestWriteStopsAtAFailure(t *testing.T) {
	failure := errors.New("no such piece")
	var written strings.Builder
	err := Write(t.Context(), 8, 100, &written, func(_, piece int, buf []byte) ([]byte, error) {
		if piece == 26 {
			return buf, failure
		}
		return append(buf, 'a'+byte(piece)), nil
	})
	if !errors.Is(err, failure) || written.Len() > 26 {
		t.Errorf("got %q, %v", &written, err)
	}
}

func TestWriteWritesEveryPieceInOrder(t *testing.T) {
	for _, threads := range []int{1, 2, 9} {
		var got, want strings.Builder
		for piece := range 2000 {
			fmt.Fprintln(&want, piece)
		}
		err := Write(t.Context(), threads, 2000, &got, func(_, piece int, buf []byte) ([]byte, error) { return fmt.Appendln(buf, piece), nil })
		if err != nil || got.String() != want.String() {
			t.Errorf("%d threads: got %d bytes of %d, %v", threads, got.Len(), want.Len(), err)
		}
	}
}
