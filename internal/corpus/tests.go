package corpus

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/pick"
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

// isAboutTests tells the files that come with a benchmark, and are none.
func (in *Inputs) isAboutTests(name string) bool {
	name = strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))
	return in.opts.IsTest && slices.Contains([]string{"readme", "license", "licence", "copying"}, name)
}

// Items returns the test items of record i. As a rule, that is just its text.
func (c *Loaded) Items(i int) []string {
	if b, _ := c.locate(i); b.File.HasSeveral {
		return strings.Split(c.Text(i), pick.ItemSeparator)
	}
	return []string{c.Text(i)}
}

// lacking has the errors of the test files that lack the columns which the options name.
type lacking struct {
	mu     sync.Mutex
	errors map[int]error // by file
}

// parse parses the contents of file i.
func (in *Inputs) parse(ctx context.Context, i int, f *batch.File, opts Options) (*batch.File, error) {
	parse := in.list[i].format.Parse
	byOwnColumns := func() *batch.File {
		own, opts := batch.NewInMemory(f.File), opts
		opts.Text, opts.ID = nil, ""
		if parse(ctx, own, opts) != nil {
			return nil
		}
		return own
	}
	// Positions are for the test files that have no names to go by.
	if in.lacking != nil && f.Kind.HasColumns && opts.Header == "" && column.IsHeaderless(opts) {
		if own := byOwnColumns(); own != nil && !own.Headerless {
			in.lacking.add(i, option.Errorf("%s has a header, and positions in %s are for files without one; "+
				"name its columns, or give %s yes", f.Name(), opts.Flag(option.Text), opts.Flag(option.Header)))
			return own, nil
		}
	}
	err := parse(ctx, f, opts)
	namesColumns := len(opts.Text) > 0 || opts.ID != ""
	if in.lacking == nil || !namesColumns || !errors.As(err, new(*option.UsageError)) {
		return f, err
	}
	in.lacking.add(i, err)
	if own := byOwnColumns(); own != nil {
		return own, nil
	}
	return nil, err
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
