package corpus

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
)

// FindTests is Find for the test sets that these inputs are searched for. They take none of the
// inputs' options. Nor do they share any: a file that lacks the columns of opts goes by its own.
func (in *Inputs) FindTests(paths []string, opts Options) (*Inputs, error) {
	opts = in.beside(opts)
	opts.Agree, opts.IsTest = Agreement{None: true}, true
	tests, err := Find(paths, opts)
	if err != nil {
		return nil, err
	}
	tests.lacking = new(lacking)
	return tests, in.checkApart(tests)
}

// lacking has the errors of the test files that lack the columns which the options name.
type lacking struct {
	mu     sync.Mutex
	errors map[int]error // by file
}

// parse parses the contents of file i.
func (in *Inputs) parse(ctx context.Context, i int, f *batch.File, opts Options) (*batch.File, error) {
	parse := in.list[i].format.Parse
	err := parse(ctx, f, opts)
	namesColumns := len(opts.Text) > 0 || opts.ID != ""
	if in.lacking == nil || !namesColumns || !errors.As(err, new(*option.UsageError)) {
		return f, err
	}
	in.lacking.add(i, err)
	opts.Text, opts.ID = nil, ""
	f = batch.NewInMemory(f.File)
	if parse(ctx, f, opts) != nil {
		return nil, err
	}
	return f, nil
}

func (l *lacking) add(file int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.errors == nil {
		l.errors = map[int]error{}
	}
	l.errors[file] = err
}

// checkColumnsFound fails if no test file had the columns that the options name, as after a typo.
func (in *Inputs) checkColumnsFound() error {
	if in.lacking == nil {
		return nil
	}
	for i, input := range in.list {
		if input.Kind.HasColumns && in.lacking.errors[i] == nil {
			return nil
		}
	}
	return in.lacking.errors[slices.IndexFunc(in.list, func(i input) bool { return i.Kind.HasColumns })]
}
