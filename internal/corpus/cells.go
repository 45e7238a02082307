package corpus

import (
	"context"
	"errors"
	"strings"
)

// ErrColumns says that a name given to ReadColumns fits no column, or several.
var ErrColumns = errors.New("a column is missing or repeated")

// ReadColumns reads the columns opts.Text of one table for a command that has
// no flags to choose them, so its errors suggest none.
func ReadColumns(ctx context.Context, path string, opts Options) (*Corpus, error) {
	opts.cellsOnly, opts.Agree = true, Agreement{None: true}
	in, err := Find([]string{path}, opts)
	if err != nil {
		return nil, err
	}
	c, err := in.Read(ctx, 0)
	if malformed, ok := errors.AsType[malformedError](err); ok {
		return nil, malformed.fault
	} else if errors.As(err, new(*UsageError)) {
		return nil, ErrColumns
	}
	return c, err
}

// Cells takes a text of several columns apart again. The cells that it lacks,
// being empty, are cleared. A cell's ␟, ␛ and U+001F stay escaped.
func (c *Corpus) Cells(i int, cells []string) {
	rest := c.Text(i)
	for k := range cells {
		cells[k], rest, _ = strings.Cut(rest, string(cellSeparator))
	}
}
