// Package property runs the tests that draw their cases with package rapid.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with the same cases in every run, unless -rapid.seed asks for others.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	seed := flag.Lookup("rapid.seed").Value
	if seed.String() == "0" {
		_ = seed.Set("1") // which is a number
	}
	rapid.Check(t, holds)
}
