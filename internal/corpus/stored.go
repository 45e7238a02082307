package corpus

import (
	"io"

	"golang.org/x/sync/semaphore"

	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/work"
)

// A storedFile is what later tasks and the writers need to know of a parsed file.
type storedFile struct {
	Tally      tally
	Batches    []storedBatch
	Length     int     // of the contents, which are the end of the input unless there is a copy
	Copy       []int64 // where each block of them is in the piece
	WriteBytes int64

	Marked, IDIsLine, Headerless bool
	Head, Tail, Compared, Width  int
	Shape, LineBreak, FirstFault string
	Notes, Columns, Content      []string
	Table                        *storedTable
}

type storedTable struct {
	Separator                        byte
	Tabs, Skip, HeaderFrom, HeaderTo int
	Sole                             bool
}

func (f *file) stored() storedFile {
	s := storedFile{
		Tally: f.tally, Batches: make([]storedBatch, len(f.batches)), Length: f.length, WriteBytes: f.writeBytes,
		Marked: f.marked, IDIsLine: f.idIsLine, Headerless: f.headerless,
		Head: f.head, Tail: f.tail, Compared: f.compared, Width: f.width,
		Shape: f.shape, LineBreak: f.lineBreak, FirstFault: f.firstFault, Notes: f.notes, Content: f.content,
	}
	for k, b := range f.batches {
		b.stored.First, b.stored.LinesBefore = b.first, b.linesBefore
		s.Batches[k] = *b.stored
	}
	for _, c := range f.columns {
		if !c.nested {
			s.Columns = append(s.Columns, c.name)
		}
	}
	if t := f.table; t != nil {
		s.Table = &storedTable{t.separator, t.tabs, t.skip, t.header.from, t.header.to, t.sole}
	}
	return s
}

func (f *file) restore(s *storedFile, piece *work.Piece) {
	f.tally, f.storedBatches, f.piece, f.writeBytes = s.Tally, s.Batches, piece, s.WriteBytes
	if s.Copy != nil {
		f.source, f.length = io.NewSectionReader(storedCopy{piece, s.Copy}, 0, int64(s.Length)), s.Length
	} else if f.length != s.Length {
		f.skip(f.length - s.Length)
	}
	f.marked, f.idIsLine, f.headerless = s.Marked, s.IDIsLine, s.Headerless
	f.head, f.tail, f.compared, f.width = s.Head, s.Tail, s.Compared, s.Width
	f.shape, f.lineBreak, f.firstFault, f.notes = s.Shape, s.LineBreak, s.FirstFault, s.Notes
	f.content = s.Content
	for _, name := range s.Columns {
		f.columns = append(f.columns, column{name: name})
	}
	if t := s.Table; t != nil {
		f.table = &table{layout: layout{skip: t.Skip}, separator: t.Separator, tabs: t.Tabs, header: extent{t.HeaderFrom, t.HeaderTo}, sole: t.Sole}
	}
}

// A storage is what a stored corpus has beyond its files.
type storage struct {
	listing *Listing
	room    spill.Room
	writing *semaphore.Weighted // the bytes of the room, which the writers share
}

// Open returns the corpus whose records are in the pieces of the tasks that did
// Store. It reads only their indexes, and is valid until the folder is closed.
func (l *Listing) Open(room spill.Room, task func(part int) work.Task) (*Corpus, error) {
	room.Bytes, room.Threads = l.roomLeft(room), max(room.Threads, 1)
	c := &Corpus{
		threads: room.Threads, nameFiles: l.Options.NameFiles || len(l.Files) > 1, folderNotes: l.Notes,
		storage: &storage{l, room, semaphore.NewWeighted(int64(room.Bytes))},
	}
	for part := range l.Parts() {
		var index []storedFile
		piece, err := room.Folder.Open(task(part), &index)
		if err != nil {
			return nil, err
		}
		for i := range index {
			f := l.Files[len(c.files)].open(room.Folder)
			f.restore(&index[i], piece)
			f.first = c.total.Records
			c.total.add(f.tally)
			c.files = append(c.files, f)
		}
	}
	return c, nil
}
