package review

import (
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/text/difference"
)

// An item is a difference or a kind, with every pair that has it.
type item struct {
	id         int
	difference difference.Core
	kind       decision.Kind
	pairs      []*pair
}

// differenceItems are those of one edit: at its place, and anywhere.
type differenceItems struct{ placed, anywhere *item }

func (d differenceItems) pick(anywhere bool) *item {
	if anywhere {
		return d.anywhere
	}
	return d.placed
}

func (b *Board) listUnderItems(p *pair) {
	ofEdit := func(e *decision.Edit) differenceItems {
		return differenceItems{b.listUnderDifference(e.Core, p), b.listUnderDifference(e.WithoutPlace(), p)}
	}
	if p.ways.Whole.Exists() {
		p.whole = ofEdit(&p.ways.Whole)
	}
	for i := range p.ways.Parts {
		p.parts = append(p.parts, ofEdit(&p.ways.Parts[i]))
	}
	kinds := slices.Concat(p.ways.Conflicts, p.ways.Whole.Rules)
	for _, name := range p.ways.Columns {
		kinds = append(kinds, decision.OfColumn(name))
	}
	for _, kind := range kinds {
		if b.ofKind[kind] == nil {
			b.ofKind[kind] = b.addItem(item{kind: kind})
		}
		b.ofKind[kind].add(p)
	}
}

func (b *Board) listUnderDifference(core difference.Core, p *pair) *item {
	it := b.ofDifference[core]
	if it == nil {
		it = b.addItem(item{difference: core})
		b.ofDifference[core] = it
	}
	it.add(p)
	return it
}

func (b *Board) addItem(it item) *item {
	it.id = len(b.items)
	b.items = append(b.items, &it)
	return &it
}

func (it *item) add(p *pair) {
	if len(it.pairs) == 0 || it.pairs[len(it.pairs)-1] != p {
		it.pairs = append(it.pairs, p)
	}
}

// deciding returns the difference whose decision would settle a pair: its one
// edit that is still open, or else all its edits as a whole. It may be nil.
func (b *Board) deciding(p *pair, anywhere bool) *item {
	var sole *item
	for i, items := range p.parts {
		it := items.pick(anywhere)
		if it == sole || b.Wide.OnEdit(&p.ways.Parts[i]) != decision.Open {
			continue
		}
		if sole != nil {
			return p.whole.pick(anywhere)
		}
		sole = it
	}
	if sole == nil {
		return p.whole.pick(anywhere)
	}
	return sole
}

// settles reports whether a decision on an item, one of a pair's, would be all that the pair needs.
func (b *Board) settles(it *item, p *pair) bool {
	anywhere := it.difference.Anywhere
	if it.kind != "" || it == p.whole.pick(anywhere) {
		return true
	}
	for i, items := range p.parts {
		if items.pick(anywhere) != it && b.Wide.OnEdit(&p.ways.Parts[i]) == decision.Open {
			return false
		}
	}
	return true
}

func (b *Board) judgementOf(it *item) decision.Judgement {
	if it.kind != "" {
		return b.Wide.OnKind(it.kind)
	}
	return b.Wide.OnDifference(it.difference)
}

// decisionOn returns the wide decision on an item.
func (b *Board) decisionOn(it *item, j decision.Judgement) decision.Decision {
	if it.kind != "" {
		return decision.Decision{Kind: it.kind, Judgement: j}
	}
	d := decision.Decision{Judgement: j, ByDifference: true, Anywhere: it.difference.Anywhere}
	at := slices.IndexFunc(it.pairs, func(p *pair) bool { return p.whole.pick(d.Anywhere) == it })
	example := it.pairs[max(at, 0)]
	d.A, d.B = b.Records[example.match].Text, b.Records[example.own].Text
	if at < 0 { // the edit never stands alone
		d.A, d.B = b.readers[0].ways.Example(d.A, d.B, it.difference)
		d.Inferred = true
	}
	return d
}
