package corpus

// batchBytes is small enough for a batch to stay in cache while it is checked
// and parsed, and for a modest file to feed many cores.
const batchBytes = 256 << 10

// maxRows ends a batch of short rows, in a format that is not text.
const maxRows = 1 << 16

// A span is a range of a batch's raw bytes or, with inBuilt added to from, of
// its built ones.
type span struct{ from, to uint32 }

// inBuilt marks a span of the built bytes.
const inBuilt = 1 << 31

// size is its length in bytes.
func (s span) size() uint32 { return s.to - s.from&^inBuilt }

// A Counts sums up the records of a batch, a file or a corpus.
type Counts struct {
	Records, Malformed int
	TextBytes          int64
	ContentBytes       int64
	Longest            int // text
	LongestContent     int
	HasText            bool // one that is not blank
}

// add counts other records in.
func (t *Counts) add(o Counts) {
	t.Records += o.Records
	t.Malformed += o.Malformed
	t.TextBytes += o.TextBytes
	t.ContentBytes += o.ContentBytes
	t.Longest = max(t.Longest, o.Longest)
	t.LongestContent = max(t.LongestContent, o.LongestContent)
	t.HasText = t.HasText || o.HasText
}

// A batch is a run of records from one file.
type batch struct {
	raw   []byte // the part of the file that it covers
	built []byte // values that do not stand in raw as they are
	texts []span
	first int // the corpus's number for its first record

	file     *file
	offset   int    // of raw in the file's data
	extents  []span // whole records in raw, without the line ending
	contents []span // nil if no record has any
	ids      []span // nil without an id column
	ranks    []span // nil without a rank column

	lines                  []uint32 // each record's line or row in the batch, from 0; nil if none is left out
	lineCount, linesBefore int

	Counts
	firstFault *fault
}

// bytes returns what a span covers, without copying it.
func (b *batch) bytes(s span) []byte {
	if s.from >= inBuilt {
		return b.built[s.from-inBuilt : s.to]
	}
	return b.raw[s.from:s.to]
}

// id returns the value of record i in the id column, if there is one.
func (b *batch) id(i int) []byte {
	if b.ids == nil {
		return nil
	}
	return b.bytes(b.ids[i])
}

// line returns the record's line or row in its file, from 1.
func (b *batch) line(i int) int {
	if b.lines != nil {
		i = int(b.lines[i])
	}
	return b.linesBefore + i + 1
}

// rank returns the value of record i in the rank column, if there is one.
func (b *batch) rank(i int) []byte {
	if b.ranks == nil {
		return nil
	}
	return b.bytes(b.ranks[i])
}
