package batch

import (
	"bytes"
	"fmt"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/show"
)

// A Fault is a cause and where it lies: at an offset in a text file's data, or
// else in a row. Lines are counted only for a fault that is shown.
type Fault struct {
	file  *File
	At    int
	cause error
	line  int // within its batch, from 0; only for one that was let through
}

// FaultAt returns a fault at an offset or in a row.
func (f *File) FaultAt(at int, cause error) *Fault { return &Fault{file: f, At: at, cause: cause} }

func (f *Fault) Error() string { return f.file.Place(f.At) + ": " + f.why() }

func (f *Fault) why() string { return f.file.WithAdvice(f.cause).Error() }

// A MalformedError is a fault that KeepMalformed would have let through.
type MalformedError struct{ *Fault }

func (e MalformedError) Error() string {
	return fmt.Sprintf("%v (%s keep passes malformed records through)", e.Fault, option.OnError)
}

// Place says where a person finds an offset of a text file, or a row of another.
func (f *File) Place(at int) string {
	if !f.Kind.IsText {
		return fmt.Sprintf("%s, row %d", f.Name(), at)
	}
	var buf []byte
	for f.IsList && at < f.Length { // step over the space before the record
		next, err := f.BytesAt(at, min(at+show.ExcerptBytes, f.Length), &buf)
		if err != nil {
			return f.Name()
		}
		rest := bytes.TrimLeft(next, " \t\r\n")
		at += len(next) - len(rest)
		if len(rest) > 0 {
			break
		}
	}
	return f.LinePlace(at)
}
