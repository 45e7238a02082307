package parquetmeta

import (
	"bytes"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// Open shows the library the file with a footer that it can read, which has no
// statistics or key-value metadata.
func (f *Footer) Open(file io.ReaderAt) (*parquet.File, error) {
	plain := f.fileMetadata
	plain.Entries = nil
	return open(io.NewSectionReader(file, 0, f.start), plain)
}

// Stored returns the schema with the bare types in which values are stored. Pages
// are decoded and encoded by it, since the library mishandles some of the types
// that give values a meaning. Its columns expect pages that are not compressed.
func (f *Footer) Stored() (*parquet.Column, error) { return storedSchema(f.elements) }

func storedSchema(elements []format.SchemaElement) (*parquet.Column, error) {
	bare := make([]format.SchemaElement, len(elements))
	for i, e := range elements {
		bare[i] = format.SchemaElement{
			Type:           e.Type,
			TypeLength:     e.TypeLength,
			RepetitionType: e.RepetitionType,
			Name:           e.Name,
			NumChildren:    e.NumChildren,
		}
	}
	schema, err := spell(bare...)
	if err != nil {
		return nil, err
	}
	file, err := open(bytes.NewReader([]byte(Magic)), fileMetadata[rowGroup]{Schema: schema})
	if err != nil {
		return nil, err
	}
	return file.Root(), nil
}

type sizedReader interface {
	io.ReaderAt
	Size() int64
}

func open(body sizedReader, metadata fileMetadata[rowGroup]) (*parquet.File, error) {
	footer, err := metadata.encode()
	if err != nil {
		return nil, err
	}
	file := spliced{body, bytes.NewReader(footer)}
	size := body.Size() + int64(len(footer))
	return parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
}

// A spliced file has the pages of one file and another footer. No read spans both.
type spliced struct{ body, footer sizedReader }

func (s spliced) ReadAt(p []byte, offset int64) (int, error) {
	if offset < s.body.Size() {
		return s.body.ReadAt(p, offset)
	}
	return s.footer.ReadAt(p, offset-s.body.Size())
}
