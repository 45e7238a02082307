package review

import (
	"slices"

	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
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
	ofKeeper.Read(b.reading.Columns, keeper.Content)
	ofOwn.Read(b.reading.Columns, own.Content)
	for _, name := range b.header.Agree {
		column, _ := b.reading.Columns.Named(name)
		kept, value := ofKeeper.In(column), ofOwn.In(column)
		if kept != "" || value != "" {
			fields = append(fields, field{name, slices.Contains(lost, name), b.marker.mark(kept, value, whole)})
		}
	}
	return fields
}
