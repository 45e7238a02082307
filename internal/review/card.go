package review

import (
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/text/difference"
)

const longestLabel = 120 // characters

// A card sums up an item.
type card struct {
	Item    int `json:"item"`
	Records int `json:"records"` // a group's keeper aside
	Left    int `json:"left"`
	label
	Judgement decision.Judgement `json:"judgement,omitzero"` // of a difference or a kind
}

// A label has at most one of its fields.
type label struct {
	Keeper     *keeperLabel     `json:"keeper,omitzero"`
	Difference *differenceLabel `json:"difference,omitzero"`
	Kind       *kindLabel       `json:"kind,omitzero"`
}

type keeperLabel struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

type differenceLabel struct {
	Lesser   string `json:"lesser"`
	Greater  string `json:"greater"`
	Opening  bool   `json:"opening"`
	Ending   bool   `json:"ending"`
	Anywhere bool   `json:"anywhere"`
}

// A kindLabel has one of its fields.
type kindLabel struct {
	Column string `json:"column,omitzero"`
	Rule   string `json:"rule,omitzero"`
	Reason string `json:"reason,omitzero"`
}

func (b *Board) cards(v view, items []int) (cards []card, _ error) {
	for _, id := range items {
		members, it, err := b.membersOf(v, id)
		if err != nil {
			return nil, err
		}
		c := card{Item: id}
		for _, p := range members {
			of := b.stateOf(p)
			if of != past {
				c.Records += b.count(p.own)
			}
			if of == open {
				c.Left += b.count(p.own)
			}
		}
		if it != nil {
			c.label, c.Judgement = labelOf(it.difference, it.kind), b.judgementOf(it)
		} else if v == byGroup {
			c.Keeper = &keeperLabel{b.idOf(uint32(id)), shortened(b.Records[id].Text)}
		}
		cards = append(cards, c)
	}
	return cards, nil
}

// labelOf names a kind, or if that is empty, a difference.
func labelOf(d difference.Core, kind decision.Kind) label {
	if name, isColumn := kind.Column(); isColumn {
		return label{Kind: &kindLabel{Column: name}}
	}
	if name, isRule := kind.Rule(); isRule {
		return label{Kind: &kindLabel{Rule: name}}
	}
	if kind != "" {
		return label{Kind: &kindLabel{Reason: kind.Reason()}}
	}
	return label{Difference: &differenceLabel{
		shortened(d.Lesser), shortened(d.Greater), d.Opening, d.Ending, d.Anywhere,
	}}
}

func shortened(text string) string {
	length := 0
	for i := range text {
		length++
		if length > longestLabel {
			return text[:i] + "…"
		}
	}
	return text
}
