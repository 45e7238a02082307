package report

import (
	"context"
	"io"
	"strings"
)

// GroupRow is a kept record, with all that were dropped for it.
type GroupRow struct {
	ID, Text string
	Count    int64
	Held     int      // records that are held against it
	Wordings int      // different texts in the group
	Others   []string // the commonest of those, besides its own
}

// The names of the counts mark them as bookkeeping, so that the file can be the input of another run.
var groupsTable = table[GroupRow]{sheet: "groups", what: "list of groups", columns: []column[GroupRow]{
	{name: IDColumn, width: 14, text: func(r *GroupRow) string { return r.ID }},
	{name: TextColumn, width: 60, text: func(r *GroupRow) string { return Divided(r.Text) }},
	wholeColumn("count", func(r *GroupRow) int64 { return r.Count }),
	wholeColumn("held_count", func(r *GroupRow) int64 { return int64(r.Held) }),
	wholeColumn("wording_count", func(r *GroupRow) int64 { return int64(r.Wordings) }),
	{name: "other_wordings", width: 80, list: othersOf, text: func(r *GroupRow) string {
		return strings.Join(othersOf(r), "\n")
	}},
}}

func othersOf(r *GroupRow) (others []string) {
	for _, text := range r.Others {
		others = append(others, Divided(text))
	}
	return others
}

// WriteGroups is Write for the groups.
func WriteGroups(ctx context.Context, w io.Writer, f Format, threads int, rows Rows, row func(i int) GroupRow) error {
	return groupsTable.write(ctx, w, f, threads, rows, func(_, i int) GroupRow { return row(i) })
}

// Excerpt returns at most so many characters of a text, as the report shows it.
func Excerpt(text string, most int) string {
	for at := range text {
		if most == 0 {
			return Divided(text[:at]) + "…"
		}
		most--
	}
	return strings.Clone(Divided(text))
}
