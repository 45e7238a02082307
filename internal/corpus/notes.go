package corpus

import (
	"context"
	"fmt"
	"slices"
)

// Notes returns plain lines for the user about the choices made in reading. A
// stored corpus has to sort its ids for them, which takes its whole room.
func (c *Corpus) Notes(ctx context.Context) ([]string, error) {
	idNotes, err := c.idNotes, error(nil)
	if c.storage != nil && c.storage.listing.Options.ID != "" {
		idNotes, err = c.checkStoredIDs(ctx)
	}
	return slices.Concat(c.folderNotes, c.fileNotes(), idNotes), err
}

func (in *Inputs) folderNotes() (notes []string) {
	if len(in.skipped) > 0 {
		notes = append(notes, "skipped, as no data of a known format: "+some(in.skipped, 3))
	}
	if in.textFolder != "" {
		notes = append(notes, fmt.Sprintf("%s: each line of its text files is a record; --format %s makes each file one",
			in.textFolder, documentFormat))
	}
	return notes
}

// fileNotes gives each note once for all files that share it.
func (c *Corpus) fileNotes() []string {
	var notes, order []string
	files := map[string][]string{}
	for _, f := range c.files {
		for _, note := range f.notes {
			if files[note] == nil {
				order = append(order, note)
			}
			files[note] = append(files[note], f.name())
		}
	}
	for _, note := range order {
		notes = append(notes, some(files[note], 2)+": "+note)
	}
	for _, f := range c.files {
		if f.firstFault != "" {
			return append(notes, "the first malformed record is at "+f.firstFault)
		}
	}
	return notes
}
