package corpus

import (
	"bytes"
	"fmt"

	"github.com/neardup/neardup/internal/base/option"
)

// A fault is a cause and where it lies: at an offset in a text file's data, or
// else in a row. Lines are counted only for a fault that is shown.
type fault struct {
	file  *file
	at    int
	cause error
}

// faultAt returns a fault at an offset or in a row.
func (f *file) faultAt(at int, cause error) *fault { return &fault{f, at, cause} }

func (f *fault) Error() string { return f.file.place(f.at) + ": " + f.file.withAdvice(f.cause).Error() }

// A malformedError is a fault that KeepMalformed would have let through.
type malformedError struct{ *fault }

func (e malformedError) Error() string {
	return fmt.Sprintf("%v (%s keep passes malformed records through)", e.fault, option.OnError)
}

// place says where a person finds an offset of a text file, or a row of another.
func (f *file) place(at int) string {
	if !f.kind.isText {
		return fmt.Sprintf("%s, row %d", f.name(), at)
	}
	var buf []byte
	for f.IsList && at < f.length { // step over the space before the record
		next, err := f.bytesAt(at, min(at+excerptBytes, f.length), &buf)
		if err != nil {
			return f.name()
		}
		rest := bytes.TrimLeft(next, " \t\r\n")
		at += len(next) - len(rest)
		if len(rest) > 0 {
			break
		}
	}
	return f.linePlace(at)
}
