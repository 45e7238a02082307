package corpus

import (
	"fmt"
	"strings"
)

// notes gathers what the user should know, once for all files that share it.
func (in *Inputs) notes(c *Corpus) []string {
	var notes, order []string
	if len(in.skipped) > 0 {
		notes = append(notes, "skipped, as no data of a known format: "+some(in.skipped, 3))
	}
	if in.textFolder != "" {
		notes = append(notes, fmt.Sprintf("%s: each line of its text files is a record; --format %s makes each file one",
			in.textFolder, documentFormat))
	}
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
	for _, b := range c.batches {
		if b.firstFault != nil {
			return append(notes, "the first malformed record is at "+b.firstFault.Error())
		}
	}
	return notes
}

// some lists the first few items and counts the rest.
func some(items []string, few int) string {
	if len(items) <= few {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:few], ", "), len(items)-few)
}
