// Package corpora reads the real corpora for tests and benchmarks. They belong
// to their authors, so they live outside the project, in the folder that
// NEARDUP_SHARED names.
package corpora

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Require skips the test unless the folder is at hand.
func Require(t testing.TB) {
	t.Helper()
	if os.Getenv("NEARDUP_SHARED") == "" {
		t.Skip("needs the real corpora: set NEARDUP_SHARED")
	}
}

// Path returns where a file of the folder is.
func Path(name string) string { return filepath.Join(os.Getenv("NEARDUP_SHARED"), name) }

// Read returns a file's contents, unpacked if its name ends in .gz.
func Read(name string) ([]byte, error) {
	data, err := os.ReadFile(Path(name))
	if err != nil || filepath.Ext(name) != ".gz" {
		return data, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

// Lines returns a file's lines.
func Lines(name string) ([]string, error) {
	data, err := Read(name)
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"), err
}
