package batch

// TargetBytes is small enough for a batch to stay in cache while it is checked
// and parsed, and for a modest file to feed many cores.
const TargetBytes = 256 << 10

// MaxRows ends a batch of short rows, in a format that is not text.
const MaxRows = 1 << 16

// A Span is a range of a batch's raw bytes or, with InBuilt added to From, of
// its built ones.
type Span struct{ From, To uint32 }

// InBuilt marks a span of the built bytes.
const InBuilt = 1 << 31

// Size is its length in bytes.
func (s Span) Size() uint32 { return s.To - s.From&^InBuilt }

// Counts sum up the records of a batch, a file or a corpus.
type Counts struct {
	Records, Malformed int
	TextBytes          int64
	ContentBytes       int64
	Longest            int // text
	LongestContent     int
	HasText            bool // one that is not blank
}

// Add counts other records in.
func (c *Counts) Add(o Counts) {
	c.Records += o.Records
	c.Malformed += o.Malformed
	c.TextBytes += o.TextBytes
	c.ContentBytes += o.ContentBytes
	c.Longest = max(c.Longest, o.Longest)
	c.LongestContent = max(c.LongestContent, o.LongestContent)
	c.HasText = c.HasText || o.HasText
}

// A Batch is a run of records from one file.
type Batch struct {
	Raw   []byte // the part of the file that it covers
	Built []byte // values that do not stand in Raw as they are
	Texts []Span
	First int // the corpus's number for its first record

	File     *File
	Offset   int    // of Raw in the file's data
	Extents  []Span // whole records in Raw, without the line ending
	Contents []Span // nil if no record has any
	IDs      []Span // nil without an id column
	Ranks    []Span // nil without a rank column
	Weights  []Span // nil without a weight column
	Rows     []Span // of Cells; nil unless whole rows are kept

	Lines                  []uint32 // each record's line or row in the batch, from 0; nil if none is left out
	LineCount, LinesBefore int

	Counts
	FirstFault *Fault
}

// Bytes returns what a span covers, without copying it.
func (b *Batch) Bytes(s Span) []byte {
	if s.From >= InBuilt {
		return b.Built[s.From-InBuilt : s.To]
	}
	return b.Raw[s.From:s.To]
}

// ID returns the value of record i in the id column, if there is one.
func (b *Batch) ID(i int) []byte { return b.valueIn(b.IDs, i) }

// Line returns the record's line or row in its file, from 1.
func (b *Batch) Line(i int) int {
	if b.Lines != nil {
		i = int(b.Lines[i])
	}
	return b.LinesBefore + i + 1
}

// Rank returns the value of record i in the rank column, if there is one.
func (b *Batch) Rank(i int) []byte { return b.valueIn(b.Ranks, i) }

// Weight is Rank for the weight column.
func (b *Batch) Weight(i int) []byte { return b.valueIn(b.Weights, i) }

func (b *Batch) valueIn(spans []Span, i int) []byte {
	if len(spans) == 0 {
		return nil
	}
	return b.Bytes(spans[i])
}
