package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/show"
)

// An accessError is a failure to get at the contents or to put them somewhere,
// as opposed to damage in them.
type accessError struct{ error }

func (e accessError) Unwrap() error { return e.error }

// AsAccessError marks an error as one that is not to be reported as damage.
func AsAccessError(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return accessError{err}
}

// Unreadable names the file in an error from reading it.
func Unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", nameOf(path), err)
}

func changedError(path string) error {
	return fmt.Errorf("%s changed during the run; run again once it is complete", nameOf(path))
}

// Damaged explains an error in unpacking the file, and returns nil for none.
func (f *File) Damaged(err error) error { return f.damagedAs(f.Kind.Name, err) }

func (f *File) damagedAs(kind string, err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled) || errors.As(err, new(accessError)):
		return err
	case !errors.Is(err, ErrUnpacked) && !errors.Is(err, ErrLongRecord):
		err = fmt.Errorf("it is cut short, damaged or not %s (%s); copy or save it again",
			kind, show.Printable(err.Error()))
	}
	return Unreadable(f.Path, err)
}

// Misread names the real cause if a file that failed as text is Parquet or a zip
// archive. It returns any other error as it is.
func (f *File) Misread(err error) error {
	if err == nil || !f.Kind.IsText || errors.Is(err, context.Canceled) || errors.Is(err, ErrTooLarge) {
		return err
	}
	start, _ := f.start()
	flag := f.flag(option.Format)
	switch {
	case bytes.HasPrefix(start, []byte("PAR1\x15")): // with the start of a header, since a text may begin with PAR1
		return Unreadable(f.Path,
			fmt.Errorf("it is a Parquet file; end its name in .parquet, or give %s parquet", flag))
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return Unreadable(f.Path, fmt.Errorf("it is a zip archive; unpack it, "+
			"or if it is a workbook, end its name in .xlsx or give %s xlsx; "+
			"if it is a Word document, end its name in .docx", flag))
	}
	return err
}
