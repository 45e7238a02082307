package corpus

import (
	"fmt"
	"io"

	"github.com/neardup/neardup/internal/base/option"
)

// An output is what a format needs to write one target.
type output struct {
	io.Writer
	files      []*file
	model      *file // the one whose head and tail stand for all
	head, tail []byte
	threads    int
	options    Options // for a stored file that has to be read again

	selection Selection
	only      bool     // nothing but the head and the kept records
	names     []string // of the columns to add
}

// useFolder is the remedy for inputs that cannot go into one file.
const useFolder = "write to a FOLDER/ instead, which gets one file for each input"

// nameTaken is the error for an input that has a column which is to be added.
func nameTaken(name string) error {
	return fmt.Errorf("the column %s, which %s adds, is there already; remove or rename it, or annotate the original file",
		quote(name), option.Annotate)
}
