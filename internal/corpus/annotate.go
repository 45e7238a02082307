package corpus

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/source"
)

// WriteAnnotated is Write for all records, with string columns added.
func (c *Corpus) WriteAnnotated(ctx context.Context, t Target, w io.Writer, names []string, selection Selection) error {
	return c.write(ctx, t, format.Output{Writer: w, Selection: selection.KeepingAll(), Names: names})
}

// CheckAnnotate fails if an input's format has no room for added columns.
func (in *Inputs) CheckAnnotate() error {
	for _, input := range in.list {
		if err := checkAnnotate(input.Input); err != nil {
			return err
		}
	}
	return nil
}

func checkAnnotate(in source.Input) error {
	if formatNamed(in.Kind.Name).IsOneRecord {
		return option.Errorf("%s adds columns, and %s is one document; the report has the verdicts",
			option.Annotate, in.Name())
	}
	return nil
}

// CheckNames fails as WriteAnnotated would if an input has one of the names.
func (c *Corpus) CheckNames(ctx context.Context, names []string) error {
	return checkNames(ctx, c.mode.threadsToRead(), c.files, names)
}

func checkNames(ctx context.Context, threads int, files []*batch.File, names []string) error {
	for _, f := range files {
		if err := checkAnnotate(f.Input); err != nil {
			return err
		}
		if f.Width+len(names) > source.MaxColumns {
			return fmt.Errorf("%s has no room for more columns under the limit of 16,384; remove some, or leave out %s",
				f.Name(), option.Annotate)
		}
		for _, taken := range f.ColumnNames {
			// Databases take names without regard to case.
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, taken) }) {
				return fmt.Errorf("%s: %w", f.Name(), format.NameTaken(taken))
			}
		}
		if check := formatNamed(f.Kind.Name).CheckNames; check != nil {
			if err := check(ctx, f, names, threads); err != nil {
				return err
			}
		}
	}
	return nil
}
