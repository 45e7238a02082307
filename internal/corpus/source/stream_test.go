package source

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestAStreamEndsAtItsLimit(t *testing.T) {
	s := &stream{ctx: t.Context(), r: strings.NewReader(strings.Repeat("\n", 2<<20)), limit: 1 << 20}
	if _, err := io.Copy(io.Discard, s); !errors.Is(err, ErrUnpacked) {
		t.Errorf("got %v past the limit", err)
	}
}
