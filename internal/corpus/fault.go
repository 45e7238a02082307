package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
)

// The limits on input, as docs/files.md states them.
const (
	maxRecordBytes = 128 << 20
	maxColumns     = 16_384
	maxNesting     = 1000
	// An archive may unpack to either of these, whichever is more.
	maxUnpackedBytes = 512 << 20
	maxUnpackedRatio = 100
)

var (
	errLongRecord = errors.New("the record is longer than the limit of 128 MiB; split it, or check --format")
	errDeep       = errors.New("the record is nested deeper than the limit of 1,000 levels")
	errUnpacked   = errors.New("it unpacks to more than the limit of 512 MiB and 100 times its size; if that is right, split it or store it uncompressed")
	errNotUTF8    = errors.New("the text is not valid UTF-8; if the file is in another encoding, name it, as in --encoding gb18030")
)

func unpackedLimit(packed int) int64 {
	return max(maxUnpackedBytes, maxUnpackedRatio*int64(packed))
}

// A fault is a cause and where it lies: at an offset in a text file's data, or
// else in a row. Lines are counted only for a fault that is shown.
type fault struct {
	file  *file
	at    int
	cause error
}

func (f *fault) Error() string {
	if f.file.format.has(isText) {
		return f.file.place(f.at) + ": " + f.cause.Error()
	}
	return f.file.rowPlace(f.at) + ": " + f.cause.Error()
}

// A malformedError is a fault that KeepMalformed would have let through.
type malformedError struct{ *fault }

func (e malformedError) Error() string {
	return e.fault.Error() + " (--on-error keep passes malformed records through)"
}

// damaged explains an error in unpacking the file, and returns nil for none.
func (f *file) damaged(err error) error { return f.damagedAs(f.format.name, err) }

func (f *file) damagedAs(kind string, err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled) || errors.As(err, new(accessError)):
		return err
	case !errors.Is(err, errUnpacked) && !errors.Is(err, errLongRecord):
		err = fmt.Errorf("it is cut short, damaged or not %s (%s); copy or save it again", kind, printable(err.Error()))
	}
	return unreadable(f.path, err)
}

// place gives only the file's name if that can no longer be read.
func (f *file) place(offset int) string {
	var buf []byte
	for f.shape == jsonArray && offset < f.length { // whose records begin with the space before them
		next, err := f.bytesAt(offset, min(offset+excerptBytes, f.length), &buf)
		if err != nil {
			return f.name()
		}
		rest := bytes.TrimLeft(next, jsonSpace)
		if offset += len(next) - len(rest); len(rest) > 0 {
			break
		}
	}
	line, err := f.lineAt(offset)
	if err != nil {
		return f.name()
	}
	return fmt.Sprintf("%s, line %d", f.name(), line)
}

func (f *file) rowPlace(row int) string { return fmt.Sprintf("%s, row %d", f.name(), row) }
