package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// An accessError is a failure to get at the contents or to put them somewhere,
// as opposed to damage in them.
type accessError struct{ error }

func (e accessError) Unwrap() error { return e.error }

// asAccessError marks an error as one that is not to be reported as damage.
func asAccessError(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return accessError{err}
}

// unreadable names the file in an error from reading it.
func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", nameOf(path), err)
}

func changedError(path string) error {
	return fmt.Errorf("%s changed during the run; run again once it is complete", nameOf(path))
}

// damaged explains an error in unpacking the file, and returns nil for none.
func (f *sourceFile) damaged(err error) error { return f.damagedAs(f.kind.name, err) }

func (f *sourceFile) damagedAs(kind string, err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled) || errors.As(err, new(accessError)):
		return err
	case !errors.Is(err, errUnpacked) && !errors.Is(err, errLongRecord):
		err = fmt.Errorf("it is cut short, damaged or not %s (%s); copy or save it again", kind, printable(err.Error()))
	}
	return unreadable(f.path, err)
}
