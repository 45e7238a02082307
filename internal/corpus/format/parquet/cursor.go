package parquet

import (
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// A cursor reads a chunk row by row. All values stay valid until it is closed.
type cursor struct {
	chunk      *chunk
	repeated   bool
	pages      []page // those not yet decoded
	skip       int    // rows before the first one wanted; -1 once it is reached
	dictionary parquet.Dictionary
	held       []*pageBuffer

	// What is left of the current page.
	left                   int // values, nulls included
	repetition, definition []byte
	present                parquet.ValueReader

	buffer []parquet.Value
	at     int
}

func (c *chunk) cursor(row int) *cursor {
	cur := &cursor{chunk: c, repeated: c.repeated(), pages: c.pages[c.pageOf(row):], skip: row}
	if len(cur.pages) > 0 {
		cur.skip -= cur.pages[0].firstRow
	}
	return cur
}

// next returns the values of the next row, in a slice that the next call reuses.
func (c *cursor) next() ([]parquet.Value, error) {
	for n := 1; ; {
		rest := c.buffer[c.at:]
		for c.repeated && n < len(rest) && rest[n].RepetitionLevel() > 0 {
			n++
		}
		// A list is whole only once the next row is seen to start, or the chunk ends.
		ended := c.left == 0 && len(c.pages) == 0
		if n < len(rest) || n == len(rest) && (!c.repeated || ended) {
			c.at += n
			return rest[:n], nil
		}
		if ended {
			return nil, io.EOF
		}
		if err := c.fill(); err != nil {
			return nil, err
		}
	}
}

// fill moves the unread values to the front and reads more.
func (c *cursor) fill() error {
	if c.left == 0 {
		if err := c.turnPage(); err != nil {
			return err
		}
	}
	n := min(c.left, 256)
	unread := len(c.buffer) - c.at
	if c.at > 0 {
		copy(c.buffer, c.buffer[c.at:])
	}
	c.buffer = slices.Grow(c.buffer[:unread], n)[:unread+n]
	c.at = 0

	fresh, present := c.buffer[unread:], c.chunk.present(c.definition, n)
	got, err := c.present.ReadValues(fresh[:present])
	if got < present {
		return errors.Join(errShortPage, err)
	}
	if c.chunk.optional() {
		c.addLevels(fresh, present)
	}
	c.pass(n)
	return nil
}

// addLevels spreads the values that are present, which come first, among the nulls.
func (c *cursor) addLevels(values []parquet.Value, present int) {
	column, highest := c.chunk.column.Index(), c.chunk.column.MaxDefinitionLevel()
	for i := len(values) - 1; i >= 0; i-- {
		value, repetition, definition := parquet.Value{}, 0, int(c.definition[i])
		if definition == highest {
			present--
			value = values[present]
		}
		if c.repeated {
			repetition = int(c.repetition[i])
		}
		values[i] = value.Level(repetition, definition, column)
	}
}

// pass moves on by so many levels.
func (c *cursor) pass(n int) {
	c.left -= n
	c.repetition = c.repetition[min(n, len(c.repetition)):]
	c.definition = c.definition[min(n, len(c.definition)):]
}

func (c *cursor) turnPage() (err error) {
	p := c.pages[0]
	if p.usesDictionary() && c.dictionary == nil {
		c.dictionary, err = c.chunk.readDictionary()
		if err != nil {
			return err
		}
	}
	b := newPageBuffer(p)
	c.held = append(c.held, b)
	present, err := c.chunk.decode(p, b, c.dictionary)
	if err != nil {
		return err
	}
	c.pages, c.left, c.repetition, c.definition = c.pages[1:], p.values, b.repetition, b.definition
	if c.skip >= 0 {
		start := c.startOfRow(c.skip)
		if start >= c.left {
			return errPages
		}
		present = present.Slice(int64(c.chunk.present(c.definition, start)), present.NumValues())
		c.pass(start)
		c.skip = -1
	}
	c.present = present.Values()
	return nil
}

// startOfRow finds a row among those that start in the page. Before the first
// there may be the end of a list that began in the page before.
func (c *cursor) startOfRow(row int) int {
	if !c.repeated {
		return row
	}
	for i, level := range c.repetition {
		if level > 0 {
			continue
		}
		if row == 0 {
			return i
		}
		row--
	}
	return c.left
}

func (c *cursor) close() {
	for _, b := range c.held {
		b.release()
	}
	c.held = nil
}
