package engine

import (
	"maps"
	"slices"

	"github.com/neardup/neardup/internal/text/content"
)

// Table is Texts whose records say more than their text, as a question's answer
// or picture does. [Dedup] drops a record only for one that has all of its content,
// spelling aside; any other match is a Conflict. Content adds nothing to a similarity.
//
// Against a pool, only the columns that both have count.
type Table interface {
	Texts
	// ContentColumns names every column that Content may give.
	ContentColumns() []string
	// Content returns the content of one record. It is called as Text is.
	Content(i int) Content
}

// Content is the filled cells of one record. Its method All yields them by column.
type Content = content.Cells

// ContentOf makes Content of values by column. A value may be binary.
func ContentOf(values map[string]string) Content { return content.Of(values) }

// Record is a text with its content.
type Record struct {
	Text    string
	Content Content
}

// Records makes a Table of a slice, without copying it.
type Records []Record

// Len implements Texts.
func (r Records) Len() int { return len(r) }

// Text implements Texts.
func (r Records) Text(i int) string { return r[i].Text }

// Content implements Table.
func (r Records) Content(i int) Content { return r[i].Content }

// ContentColumns implements Table. It lists the columns that any record fills.
func (r Records) ContentColumns() []string {
	names := map[string]bool{}
	for _, record := range r {
		for name := range record.Content.All() {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Questions is Texts that may each be a stem and its options, with U+001F before each option.
// [Dedup] then finds a question whose options stand in another order, and compares the answers
// of a [Table] by the options that they name.
type Questions interface {
	Texts
	HasOptions() bool
}

func hasOptions(texts Texts) bool {
	questions, ok := texts.(Questions)
	return ok && questions.HasOptions()
}

func columnsOf(texts Texts) []string {
	if table, ok := texts.(Table); ok {
		return table.ContentColumns()
	}
	return nil
}

func contentOf(texts Texts, i int) Content {
	if table, ok := texts.(Table); ok {
		return table.Content(i)
	}
	return ""
}
