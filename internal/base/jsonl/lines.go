package jsonl

import (
	"bytes"
	"context"
	"os"
	"strings"
	"unsafe"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
)

// Load returns a whole file, without a byte-order mark.
func Load(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	// On huge pages, unlike with os.ReadFile. The spare room shows the end.
	buffer := bytes.NewBuffer(memory.Make[byte](int(info.Size()) + bytes.MinRead)[:0])
	_, err = buffer.ReadFrom(f)
	return strings.TrimPrefix(unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len()), "\ufeff"), err
}

const pieceBytes = 256 << 10

// Parse calls parse on all threads for each line of data, without its ending.
// It returns the results in order, or the error of the first line that failed.
func Parse[T any](
	ctx context.Context, data string, threads int, parse func(i int, line string, result *T) error,
) ([]T, error) {
	type piece struct {
		text  string
		first int
	}
	var pieces []piece
	lines := 0
	for data != "" {
		end := min(len(data), pieceBytes)
		rest, _, _ := strings.Cut(data[end-1:], "\n")
		end = min(len(data), end+len(rest))
		pieces = append(pieces, piece{data[:end], lines})
		lines += strings.Count(data[:end-1], "\n") + 1
		data = data[end:]
	}
	results := memory.Make[T](lines)
	return results, parallel.Each(ctx, threads, len(pieces), func(_, k int) error {
		i := pieces[k].first
		for line := range strings.Lines(pieces[k].text) {
			if err := parse(i, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), &results[i]); err != nil {
				return err
			}
			i++
		}
		return nil
	})
}
