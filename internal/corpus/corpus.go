package corpus

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/content"
)

// A Corpus is the records of all inputs, numbered from 0 in input order. It is what
// a Loaded and a Stored have in common. Its methods are safe for concurrent use.
type Corpus struct {
	files       []*batch.File
	total       batch.Counts
	opts        Options
	folderNotes []string
	mode        mode
}

// A mode is what a Loaded and a Stored do each in their own way.
type mode interface {
	// idNotes describes the ids that are missing or repeated.
	idNotes(ctx context.Context) ([]string, error)
	// threadsToRead returns how many threads may each hold a batch.
	threadsToRead() int
	// startWriting waits for the room to write files into one. c may be nil.
	startWriting(ctx context.Context, files []*batch.File, c *source.Compression) (threads int, done func(), _ error)
}

// newCorpus numbers the records of the files.
func newCorpus(m mode, files []*batch.File, opts Options, folderNotes []string) *Corpus {
	c := &Corpus{files: files, opts: opts, folderNotes: folderNotes, mode: m}
	for _, f := range files {
		f.First = c.total.Records
		f.PathInIDs = opts.NameFiles || len(files) > 1
		c.total.Add(f.Counts)
	}
	return c
}

// Len is the number of records. Blank lines and headers are not records.
func (c *Corpus) Len() int { return c.total.Records }

// Lengths returns the bytes of all texts, and of the longest.
func (c *Corpus) Lengths() (total int64, longest int) { return c.total.TextBytes, c.total.Longest }

// ContentLengths is Lengths for the records' content.
func (c *Corpus) ContentLengths() (total int64, longest int) {
	return c.total.ContentBytes, c.total.LongestContent
}

// place says where a person finds a record.
func (c *Corpus) place(record int) string {
	ref := batch.Locate(c.files, record)
	b, err := ref.Load(new(batch.Batch), batch.ExtentSection, batch.LineSection)
	switch {
	case err != nil:
		return ref.File.Name()
	case b.File.Kind.IsText:
		return b.File.Place(b.Offset + int(b.Extents[record-b.First].From))
	}
	return b.File.Place(b.Line(record - b.First))
}

// Malformed is the number of records that KeepMalformed let through.
func (c *Corpus) Malformed() int { return c.total.Malformed }

// Unchanged fails if a file is no longer as it was before it was read.
func (c *Corpus) Unchanged() error {
	for _, f := range c.files {
		if err := f.Unchanged(); err != nil {
			return err
		}
	}
	return nil
}

// RecordsIn counts the records of one of the Paths, given its index.
func (c *Corpus) RecordsIn(file int) int {
	return c.files[file].Records
}

// IsOneRecord reports whether one of the Paths is read as a single document.
func (c *Corpus) IsOneRecord(file int) bool { return formatNamed(c.files[file].Kind.Name).IsOneRecord }

// HasOptions reports whether every text of several columns is a stem with its options, and some are.
func (c *Corpus) HasOptions() bool {
	hasOthers := func(f *batch.File) bool {
		return f.Records > 0 && !f.HasOptions && (f.Compared < 0 || f.Compared > 1)
	}
	return slices.ContainsFunc(c.files, func(f *batch.File) bool { return f.HasOptions }) &&
		!slices.ContainsFunc(c.files, hasOthers)
}

// TextColumns names the columns that make up a text, in the first file that has any.
func (c *Corpus) TextColumns() []string {
	for _, f := range c.files {
		if f.Records > 0 && f.TextColumns != nil {
			return f.TextColumns
		}
	}
	return nil
}

// ContentColumns names the columns that must agree, in any of the files. c may be nil.
func (c *Corpus) ContentColumns() (names []string) {
	if c == nil {
		return nil
	}
	listed := map[string]bool{}
	for _, f := range c.files {
		for _, name := range f.Content {
			if f.Records > 0 && !listed[name] {
				names = append(names, name)
				listed[name] = true
			}
		}
	}
	if c.opts.IsPool || len(c.files) == 1 {
		return names
	}
	return c.withoutSynonyms(names)
}

// withoutSynonyms keeps the first of the names that different files give to
// one column, such as 答案 and answer. Where one file has two such, all stay.
func (c *Corpus) withoutSynonyms(names []string) (distinct []string) {
	inDoubt, listed := map[string]bool{}, map[string]bool{}
	for _, f := range c.files {
		for likeness, count := range content.CountAlike(f.Content) {
			inDoubt[likeness] = inDoubt[likeness] || count > 1
		}
	}
	for _, name := range names {
		likeness := content.Likeness(name)
		if inDoubt[likeness] || !listed[likeness] {
			distinct = append(distinct, name)
		}
		listed[likeness] = true
	}
	return distinct
}
