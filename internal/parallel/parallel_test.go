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

func TestWriteKeepsTheOrderAndStopsAtAFailure(t *testing.T) {
	failure := errors.New("no such piece")
	var written strings.Builder
	err := Write(t.Context(), 8, 100, &written, func(_, piece int, buf []byte) ([]byte, error) {
		if piece == 26 {
			return buf, failure
		}
		return append(buf, 'a'+byte(piece)), nil
	})
	if !errors.Is(err, failure) || written.String() != "abcdefghijklmnopqrstuvwxyz" {
		t.Errorf("got %q, %v", &written, err)
	}
}
