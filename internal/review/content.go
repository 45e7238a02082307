package review

import (
	"slices"

	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/ledger"
	"github.com/neardup/neardup/internal/record"
)

// field is one content column of a pair.
type field struct {
	Name string `json:"name"`
	Lost bool   `json:"lost"` // the keeper lacks what the member has here
	marks
}

// fields shows the content that either record has, in the order of the columns.
func (b *Board) fields(keeper, own record.Record, lost []string, whole bool) (fields []field) {
	var ofKeeper, ofOwn content.Values
	ofKeeper.Read(b.columns, keeper.Content)
	ofOwn.Read(b.columns, own.Content)
	for _, name := range b.header.Agree {
		column, _ := b.columns.Named(name)
		kept, value := ofKeeper.In(column), ofOwn.In(column)
		if kept != "" || value != "" {
			fields = append(fields, field{name, slices.Contains(lost, name), b.marker.mark(kept, value, whole)})
		}
	}
	return fields
}

// keeperRecord returns a member as the record that others are dropped for.
func (m *member) keeperRecord() record.Record {
	return record.Record{Text: m.raw, Content: m.content, InPool: m == m.group.origin && m.group.pooled}
}

// adoptTextDecisions shows the decisions that were made without seeing any content.
// Only the run knows which of the records with their texts it dropped for them.
func (b *Board) adoptTextDecisions() {
	if b.columns == nil {
		return
	}
	for _, m := range b.members {
		origin := m.group.origin
		if m == origin || !m.rows[0].Decided || b.ledger.OnPair(origin.key(), m.key()).Serial > 0 {
			continue
		}
		bare := func(m *member) ledger.Text { return b.marker.normal.Text(record.Record{Text: m.raw}) }
		if b.ledger.OnPair(bare(origin), bare(m)).Judgement == decision.Same {
			b.ledger.Enter(b.marker.normal.Rule(b.judge(origin, m, decision.Same)))
		}
	}
}
