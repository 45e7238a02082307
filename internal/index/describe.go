package index

import (
	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A keyKind is one of the hashes by which records are found.
type keyKind int

const (
	byBytes   keyKind = iota // the very text and content
	byFold                   // zero for an empty text, as the next is
	byVariant                // which takes in the wording
	byResidue                // zero unless edits are settled
	keyKinds
)

// A class tells the best verdict that two texts can get if they reach the threshold. Its high half is equal
// for texts that agree in numbers and negations, and its low half if they agree in those of the two
// that are judged different as a kind. A collision only makes a pair look better until it is judged.
type class uint64

func (c class) key() uint32 { return uint32(c >> 32) }

func (c class) isPartedFrom(other class) bool { return uint32(c) != uint32(other) }

// A cellMask has a few bits set for each of some content cells.
type cellMask uint64

func (m cellMask) lacksAnyOf(other cellMask) bool { return other&^m != 0 }

type description struct {
	keys  [keyKinds]uint32
	cells cellMask
}

func keyOfBytes(r record.Record) uint32 {
	hash := xxhash.Sum64String(r.Text)
	if r.Content != "" {
		hash += shingle.Mix(xxhash.Sum64String(string(r.Content)))
	}
	return uint32(hash)
}

// describer holds one goroutine's scratch memory.
type describer struct {
	source     *record.Source
	reader     *record.Reader
	judge      *judge.Judge
	wide       *decision.Wide
	examiner   verdict.Examiner
	cellHashes []content.CellHash
}

func (x *Index) newDescriber(source *record.Source, worker int) *describer {
	return &describer{
		source: source,
		reader: source.Reader(worker),
		judge:  judge.New(source, x.plan.Policy().Policy),
		wide:   x.wide,
	}
}

// describe takes the fold of record i, which the reader has just made. It leaves out the key of the bytes.
func (d *describer) describe(into *description, i int, fold normalize.Text) {
	into.keys[byFold] = collapse.Key(fold)
	into.keys[byVariant] = collapse.KeyOf(d.reader.VariantKey(i, fold))
	if d.source.Columns != nil {
		into.cells = d.maskOf(d.source.Record(uint32(i)).Content, func(content.Column, string) bool { return true })
	}
	if d.wide.HasEdits() {
		text, _ := d.reader.NormalForm(i) // it has been read before
		into.keys[byResidue] = collapse.KeyOf(shingle.Mix(d.wide.Settled.Residue(text)) | 1)
	}
}

func (d *describer) wordingKey(i int) uint32 {
	text, _ := d.reader.Wording(i) // it has been read before
	return collapse.Key(text)
}

// classOf never returns zero.
func (d *describer) classOf(i int) class {
	var traits verdict.Traits
	if d.judge.Conflicts {
		text, _ := d.reader.NormalForm(i) // it has been read before
		traits = d.examiner.Traits(text)
	}
	whole, parting := traits.Class(verdict.Numbers|verdict.Negations), traits.Class(d.wide.PartingAspects())
	return class(whole<<32 | uint64(uint32(parting)) | 1)
}

func (d *describer) maskOf(cells content.Cells, wanted func(content.Column, string) bool) (mask cellMask) {
	d.cellHashes = d.judge.AppendCellHashesIn(d.cellHashes[:0], cells, wanted)
	for _, hash := range d.cellHashes {
		mixed := shingle.Mix(uint64(hash))
		mask |= 1<<(mixed%64) | 1<<(mixed>>6%64) | 1<<(mixed>>12%64) | 1<<(mixed>>18%64)
	}
	return mask
}
