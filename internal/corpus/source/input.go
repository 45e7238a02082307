package source

import (
	"io/fs"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
)

// Stdio is the path of standard input and of standard output.
const Stdio = "-"

// A Kind is what the layers beneath the formats know of a file's format.
type Kind struct {
	Name       string
	IsText     bool // it has a character encoding
	HasLines   bool // a line is at most one record, and so has the limit of one
	HasColumns bool // it heeds --text and --id
}

// An Input is a file that has been found, but not read.
type Input struct {
	Path string
	Kind Kind
	Info fs.FileInfo // as found; nil for standard input

	isPool bool
	pipe   *pipe // nil if it tells its size
}

// NewInput describes a file that is to be read with the options.
func NewInput(path string, info fs.FileInfo, k Kind, opts reading.Options) Input {
	in := Input{Path: path, Kind: k, Info: info, isPool: opts.IsPool && !opts.IsAlone}
	if in.Size() == 0 {
		in.pipe = new(pipe)
	}
	return in
}

// Name is the input as messages call it.
func (in Input) Name() string { return nameOf(in.Path) }

func nameOf(path string) string {
	if path == Stdio {
		return "standard input"
	}
	return show.Printable(path)
}

func (in Input) regular() bool { return in.Info != nil && in.Info.Mode().IsRegular() }

// Size is 0 for a pipe.
func (in Input) Size() int64 {
	if !in.regular() {
		return 0
	}
	return in.Info.Size()
}

// IsPipe reports whether the input tells no size, and so may be readable only once.
func (in Input) IsPipe() bool { return in.pipe != nil }

// flag returns the option that a message should recommend for this input.
func (in Input) flag(name option.Name) option.Name {
	return reading.Options{IsPool: in.isPool}.Flag(name)
}
