package corpus

import (
	"context"
	"errors"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
)

// ErrColumns says that a name given to ReadColumns fits no column, or several.
var ErrColumns = errors.New("a column is missing or repeated")

// ReadColumns reads the columns opts.Text of one table for a command that has
// no flags to choose them, so its errors suggest none.
func ReadColumns(ctx context.Context, path string, opts Options) (*Loaded, error) {
	opts.CellsOnly, opts.Agree = true, Agreement{None: true}
	in, err := Find([]string{path}, opts)
	if err != nil {
		return nil, err
	}
	c, err := in.Read(ctx, 0)
	if malformed, ok := errors.AsType[batch.MalformedError](err); ok {
		return nil, malformed.Fault
	}
	if errors.As(err, new(*option.UsageError)) {
		return nil, ErrColumns
	}
	return c, err
}
