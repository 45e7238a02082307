package record

import "github.com/neardup/neardup/internal/text/content"

// List is a Table of records that are at hand. Those of the pool come first.
type List []Record

// Len implements Table.
func (l List) Len() int { return len(l) }

// Text implements Table.
func (l List) Text(i int) string { return l[i].Text }

// Content implements Table.
func (l List) Content(i int) content.Cells { return l[i].Content }

// ReadAs returns a source that reads the list as another reads its texts.
func (l List) ReadAs(reading *Source, threads int) *Source {
	pool := 0
	for pool < len(l) && l[pool].InPool {
		pool++
	}
	return reading.Of(l, pool, threads)
}
