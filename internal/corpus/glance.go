package corpus

import (
	"bytes"
	"io"
	"os"

	"github.com/neardup/neardup/internal/corpus/source"
)

// Size is the bytes of all files, as they are stored.
func (in *Inputs) Size() (bytes int64) {
	for _, input := range in.list {
		bytes += input.Size()
	}
	return bytes
}

// LineLength returns the mean bytes of the first lines of the first file, or 0 unless those can be had at a glance.
func (in *Inputs) LineLength() int {
	const glance = 1 << 20
	first := in.list[0]
	if !first.Kind.HasLines || first.IsPipe() || source.CompressionOf(first.Path) != nil {
		return 0
	}
	file, err := os.Open(first.Path)
	if err != nil {
		return 0 // reading will say why
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, glance))
	return len(start) / (bytes.Count(start, []byte("\n")) + 1)
}
