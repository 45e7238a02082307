package corpus

import (
	"context"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/format/document"
	"github.com/neardup/neardup/internal/corpus/show"
)

// Notes returns plain lines for the user about the choices made in reading. A
// stored corpus has to sort its ids for them, which takes its whole room.
func (c *Corpus) Notes(ctx context.Context) ([]string, error) {
	idNotes, err := c.mode.idNotes(ctx)
	return slices.Concat(c.folderNotes, c.fileNotes(), idNotes), err
}

func (in *Inputs) folderNotes() (notes []string) {
	if len(in.skipped) > 0 {
		notes = append(notes, "skipped, as no data of a known format: "+show.Some(in.skipped, 3))
	}
	if in.textFolder != "" {
		notes = append(notes, fmt.Sprintf("%s: each line of its text files is a record; %s %s makes each file one",
			in.textFolder, in.opts.Flag(option.Format), document.Format.Kind.Name))
	}
	return notes
}

// fileNotes gives each note once for all files that share it.
func (c *Corpus) fileNotes() []string {
	var notes, order []string
	files := map[string][]string{}
	for _, f := range c.files {
		for _, note := range f.Notes {
			if files[note] == nil {
				order = append(order, note)
			}
			files[note] = append(files[note], f.Name())
		}
	}
	for _, note := range order {
		notes = append(notes, show.Some(files[note], 2)+": "+note)
	}
	for _, f := range c.files {
		if f.FirstFault != "" {
			return append(notes, "the first malformed record is at "+f.FirstFault)
		}
	}
	return notes
}
