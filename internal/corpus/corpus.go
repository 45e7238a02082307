// Package corpus reads the records of input files, whatever their format, and
// writes the kept ones back in that format.
//
// A file is loaded whole and cut into batches, which are parsed on all cores.
// A record is a few offsets into the file's bytes: its text is copied only if
// it has to be unescaped or joined, and writing copies the original bytes.
//
// A corpus that does not fit memory is stored instead. Tasks run the same parsers
// over mapped files and put each batch into a piece in the work folder, from which
// texts are fetched and the same writers get their batches back.
package corpus

import "context"

// A Corpus is the records of all inputs, numbered from 0 in input order. It is what
// a Loaded and a Stored have in common. Its methods are safe for concurrent use.
type Corpus struct {
	files       []*file
	total       Counts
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
	// startWriting waits for the room to write files into one. packing may be nil.
	startWriting(ctx context.Context, files []*file, packing *compression) (threads int, done func(), err error)
}

// newCorpus numbers the records of the files.
func newCorpus(m mode, files []*file, opts Options, folderNotes []string) *Corpus {
	c := &Corpus{files: files, opts: opts, folderNotes: folderNotes, mode: m}
	for _, f := range files {
		f.first = c.total.Records
		f.pathInIDs = opts.NameFiles || len(files) > 1
		c.total.add(f.Counts)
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
	ref := locate(c.files, record)
	b, err := ref.load(new(batch), extentSection, lineSection)
	switch {
	case err != nil:
		return ref.file.name()
	case b.file.kind.isText:
		return b.file.place(b.offset + int(b.extents[record-b.first].from))
	}
	return b.file.place(b.line(record - b.first))
}

// Malformed is the number of records that KeepMalformed let through.
func (c *Corpus) Malformed() int { return c.total.Malformed }

// Unchanged fails if a file is no longer as it was before it was read.
func (c *Corpus) Unchanged() error {
	for _, f := range c.files {
		if err := f.unchanged(); err != nil {
			return err
		}
	}
	return nil
}

// RecordsIn counts the records of one of the Paths, given its index.
func (c *Corpus) RecordsIn(file int) int {
	return c.files[file].Records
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
	return names
}
