package corpus

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteAnnotated is Write for all records, with string columns added.
func (c *Corpus) WriteAnnotated(ctx context.Context, t Target, w io.Writer, names []string, selection Selection) error {
	return c.write(ctx, t, output{Writer: w, selection: selection.keepingAll(), names: names})
}

// CheckAnnotate fails if an input's format has no room for added columns.
func (in *Inputs) CheckAnnotate() error {
	for _, input := range in.list {
		if err := input.checkAnnotate(); err != nil {
			return err
		}
	}
	return nil
}

func (in input) checkAnnotate() error {
	if in.format.name == documentFormat {
		return usagef("--annotate adds columns, and %s is one document; the report has the verdicts", in.name())
	}
	return nil
}

// CheckNames fails as WriteAnnotated would if an input has one of the names.
func (c *Corpus) CheckNames(ctx context.Context, names []string) error {
	return checkNames(ctx, c.threadsToRead(), c.files, names)
}

func checkNames(ctx context.Context, threads int, files []*file, names []string) error {
	for _, f := range files {
		if err := f.checkAnnotate(); err != nil {
			return err
		}
		if f.width+len(names) > maxColumns {
			return fmt.Errorf("%s has no room for more columns under the limit of 16,384; remove some, or leave out --annotate", f.name())
		}
		for _, column := range f.columns {
			// Databases take names without regard to case.
			if !column.nested && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, column.name) }) {
				return fmt.Errorf("%s: %w", f.name(), nameTaken(column.name))
			}
		}
		if f.shape == jsonArray || f.shape == jsonValues {
			if err := checkJSONNames(ctx, f, names, threads); err != nil {
				return err
			}
		}
	}
	return nil
}

func nameTaken(name string) error {
	return fmt.Errorf("the column %s, which --annotate adds, is there already; remove or rename it, or annotate the original file", quote(name))
}
