package corpus

import (
	"io/fs"

	"github.com/neardup/neardup/internal/base/option"
)

// stdio is the path of standard input and of standard output.
const stdio = "-"

// A kind is what the layers beneath the formats know of a file's format.
type kind struct {
	name       string
	isText     bool // it has a character encoding
	hasLines   bool // a line is at most one record, and so has the limit of one
	hasColumns bool // it heeds --text and --id
}

// A sourceInput is a file that has been found, but not read.
type sourceInput struct {
	path string
	kind kind
	info fs.FileInfo // as found; nil for standard input

	isPool bool
	pipe   *pipe // nil if it tells its size
}

// newInput describes a file that is to be read with the options.
func newInput(path string, info fs.FileInfo, k kind, opts Options) sourceInput {
	in := sourceInput{path: path, kind: k, info: info, isPool: opts.IsPool}
	if in.size() == 0 {
		in.pipe = new(pipe)
	}
	return in
}

// name is the input as messages call it.
func (in sourceInput) name() string { return nameOf(in.path) }

func nameOf(path string) string {
	if path == stdio {
		return "standard input"
	}
	return printable(path)
}

func (in sourceInput) regular() bool { return in.info != nil && in.info.Mode().IsRegular() }

// size is 0 for a pipe.
func (in sourceInput) size() int64 {
	if !in.regular() {
		return 0
	}
	return in.info.Size()
}

// isPipe reports whether the input tells no size, and so may be readable only once.
func (in sourceInput) isPipe() bool { return in.pipe != nil }

// flag returns the option that a message should recommend for this input.
func (in sourceInput) flag(name option.Name) option.Name {
	return Options{IsPool: in.isPool}.flag(name)
}
