package format

import (
	"fmt"
	"io"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
)

// An Output is what a format needs to write one target.
type Output struct {
	io.Writer
	Files      []*batch.File
	Model      *batch.File // the one whose head and tail stand for all
	Head, Tail []byte
	Threads    int
	Options    reading.Options // for a stored file that has to be read again

	Selection Selection
	Only      bool     // nothing but the head and the kept records
	Names     []string // of the columns to add
}

// UseFolder is the remedy for inputs that cannot go into one file.
const UseFolder = "write to a FOLDER/ instead, which gets one file for each input"

// NameTaken is the error for an input that has a column which is to be added.
func NameTaken(name string) error {
	return fmt.Errorf("the column %s, which %s adds, is there already; "+
		"remove or rename it, or annotate the original file",
		show.Quote(name), option.Annotate)
}
