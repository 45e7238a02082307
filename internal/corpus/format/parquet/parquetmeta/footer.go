// Package parquetmeta reads what a Parquet file says about its rows, and works
// out what a file with some of those rows has to say.
//
// The Parquet library's own footer will not do for a copy. It refuses a key
// without a value, forgets the types that it does not know, and respells others.
package parquetmeta

import (
	"encoding/binary"
	"errors"
	"io"
	"reflect"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Magic starts and ends a Parquet file.
const Magic = "PAR1"

const (
	encryptedMagic = "PARE"
	trailerBytes   = 8 // the footer's length, and the magic
)

// A MissingFeature is a part of the format that a valid file may use, but that
// cannot be read here.
type MissingFeature string

func (m MissingFeature) Error() string {
	return "it uses " + string(m) + ", which neardup cannot read; save it again without that"
}

const encryption = MissingFeature("Parquet's encryption")

// A Footer is the end of a Parquet file.
type Footer struct {
	fileMetadata[rowGroup]
	start    int64                  // in the file
	elements []format.SchemaElement // the schema, as far as the library knows its types
	arrow    *arrowSchema           // nil if there is none
}

// fileMetadata and the types below it are parts of the format's parquet.thrift.
type fileMetadata[Group any] struct {
	Version      int32                  `thrift:"1,required"`
	Schema       []verbatim             `thrift:"2,required"`
	NumRows      int64                  `thrift:"3,required"`
	RowGroups    []Group                `thrift:"4,required"`
	Entries      entries                `thrift:"5,optional"`
	CreatedBy    string                 `thrift:"6,optional"`
	ColumnOrders []verbatim             `thrift:"7,optional"`
	Encryption   thrift.Null[anyStruct] `thrift:"8,optional"`
}

type rowGroup struct {
	Columns       []columnChunk `thrift:"1,required"`
	TotalByteSize int64         `thrift:"2,required"`
	NumRows       int64         `thrift:"3,required"`
}

type columnChunk struct {
	FilePath   string `thrift:"1,optional"`
	FileOffset int64  `thrift:"2,optional,writezero"`
	Chunk      Chunk  `thrift:"3,optional"`
}

// A Chunk says where one column of one row group lies, and how it is packed.
type Chunk struct {
	Type                  format.Type             `thrift:"1,required"`
	Encodings             []format.Encoding       `thrift:"2,required"`
	Path                  []string                `thrift:"3,required"`
	Codec                 format.CompressionCodec `thrift:"4,required"`
	NumValues             int64                   `thrift:"5,required"`
	TotalUncompressedSize int64                   `thrift:"6,required"`
	TotalCompressedSize   int64                   `thrift:"7,required"`
	DataPageOffset        int64                   `thrift:"9,required"`
	DictionaryPageOffset  int64                   `thrift:"11,optional"`
}

// anyStruct passes over all fields of a struct.
type anyStruct struct{}

// A verbatim is a Thrift struct that is written as it was read, with the fields
// that no one here knows.
type verbatim struct {
	from, to int // where it was read
	bytes    []byte
}

func (verbatim) Type() thrift.Type { return thrift.STRUCT }

func (verbatim) NullFunc() thrift.NullFunc {
	return func(reflect.Value) bool { return false }
}

func (verbatim) DecodeFunc(cache thrift.DecodeFuncCache) thrift.DecodeFunc {
	skip := thrift.DecodeFuncFor[anyStruct](cache)
	return func(r thrift.Reader, v reflect.Value, flags thrift.Flags) error {
		from := r.BytesRead()
		err := skip(r, reflect.ValueOf(new(anyStruct)).Elem(), flags)
		v.Set(reflect.ValueOf(verbatim{from: from, to: r.BytesRead()}))
		return err
	}
}

func (verbatim) EncodeFunc(thrift.EncodeFuncCache) thrift.EncodeFunc {
	return func(w thrift.Writer, v reflect.Value, _ thrift.Flags) error {
		_, err := w.Writer().Write(v.Interface().(verbatim).bytes)
		return err
	}
}

// spell encodes Thrift structs.
func spell[T any](structs ...T) ([]verbatim, error) {
	spelled := make([]verbatim, len(structs))
	for i := range structs {
		bytes, err := thrift.Marshal(new(thrift.CompactProtocol), &structs[i])
		if err != nil {
			return nil, err
		}
		spelled[i].bytes = bytes
	}
	return spelled, nil
}

// A footerReader refuses a list that cannot fit, for which the library would allocate.
type footerReader struct {
	thriftReader
	size int
}

type thriftReader interface {
	thrift.Reader
	Discard(n int) (int, error) // without which the library cannot skip a string
}

func (r footerReader) ReadList() (thrift.List, error) {
	list, err := r.thriftReader.ReadList()
	if int(list.Size) > r.size {
		return list, io.ErrUnexpectedEOF
	}
	return list, err
}

// Read returns the footer of a file.
func Read(file *io.SectionReader) (*Footer, error) {
	data, err := footerBytes(file)
	if err != nil {
		return nil, err
	}
	f := &Footer{start: file.Size() - trailerBytes - int64(len(data))}
	reader := new(thrift.CompactProtocol).NewReaderFromBytes(data).(thriftReader)
	if err := thrift.NewDecoder(footerReader{reader, len(data)}).Decode(&f.fileMetadata); err != nil {
		return nil, err
	}
	if f.Encryption.Valid {
		return nil, encryption
	}
	if len(f.Schema) == 0 {
		return nil, errors.New("it has no schema")
	}
	f.ColumnOrders = nil // they concern statistics, which are never read
	f.elements = make([]format.SchemaElement, len(f.Schema))
	for i, element := range f.Schema {
		f.Schema[i].bytes = data[element.from:element.to]
		if err := thrift.Unmarshal(new(thrift.CompactProtocol), f.Schema[i].bytes, &f.elements[i]); err != nil {
			return nil, err
		}
	}
	f.arrow = readArrowSchema(f.Entries.get(arrowKey))
	if f.arrow == nil && f.Entries.find(arrowKey) >= 0 {
		return nil, errors.New("its " + arrowKey + " cannot be read")
	}
	return f, f.checkChunks()
}

func footerBytes(file *io.SectionReader) ([]byte, error) {
	end := file.Size() - trailerBytes
	if end < int64(len(Magic)) {
		return nil, io.ErrUnexpectedEOF
	}
	var trailer [trailerBytes]byte
	if _, err := io.ReadFull(io.NewSectionReader(file, end, trailerBytes), trailer[:]); err != nil {
		return nil, err
	}
	length, magic := int64(binary.LittleEndian.Uint32(trailer[:])), string(trailer[4:])
	if magic == encryptedMagic {
		return nil, encryption
	}
	if magic != Magic || length > end {
		return nil, errors.New("it does not end in a footer")
	}
	data := make([]byte, length)
	_, err := io.ReadFull(io.NewSectionReader(file, end-length, length), data)
	return data, err
}

func (f *Footer) checkChunks() error {
	for _, group := range f.RowGroups {
		for _, column := range group.Columns {
			if column.FilePath != "" {
				return MissingFeature("columns that lie in other files")
			}
		}
	}
	return nil
}

// rows goes by the row groups, as readers do: some writers leave the total at 0.
func (f *Footer) rows() (total int64) {
	for _, group := range f.RowGroups {
		total += group.NumRows
	}
	return total
}

// encode returns the end of a file.
func (m fileMetadata[Group]) encode() ([]byte, error) {
	data, err := thrift.Marshal(new(thrift.CompactProtocol), &m)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(data)))
	return append(data, Magic...), err
}
