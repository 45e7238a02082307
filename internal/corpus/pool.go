package corpus

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format/blocks"
	"github.com/neardup/neardup/internal/corpus/format/document"
	"github.com/neardup/neardup/internal/corpus/format/lines"
)

// FindPool is Find for the files that these inputs are matched against. Where
// opts is silent, they are read with the inputs' columns, and with the inputs'
// format if their names tell none.
func (in *Inputs) FindPool(paths []string, opts Options) (*Inputs, error) {
	opts = in.beside(opts)
	opts.KeepMalformed, opts.Agree = in.opts.KeepMalformed, in.opts.Agree
	if _, isPosition := column.Position(in.opts.Weight); !isPosition { // that may be another column in the pool
		opts.Weight = in.opts.Weight
	}

	named, allText := false, true
	for _, path := range paths {
		if f := formatOf(path); f != nil {
			named = true
			allText = allText && f == lines.Format
		}
	}
	splitsText := in.opts.Format == blocks.Format.Kind.Name || in.opts.Format == lines.Format.Kind.Name
	if !named || in.opts.Format == document.Format.Kind.Name || allText && splitsText {
		opts.Format = cmp.Or(opts.Format, in.opts.Format)
	}
	pool, err := Find(paths, opts)
	if err != nil {
		return nil, err
	}
	if len(opts.Text) == 0 {
		pool.opts.Text = in.opts.Text
		pool.opts.ID = cmp.Or(opts.ID, in.opts.ID)
		pool.opts.Header = cmp.Or(opts.Header, in.opts.Header)
	}
	return pool, in.checkApart(pool)
}

// beside returns the options for the files of --against.
func (in *Inputs) beside(opts Options) Options {
	opts.IsPool, opts.NameFiles = true, true
	opts.Threads, opts.Stdin = in.opts.Threads, in.opts.Stdin
	opts.OwnSuffixes, opts.CompanionSuffix = in.opts.OwnSuffixes, in.opts.CompanionSuffix
	return opts
}

func (in *Inputs) checkApart(pool *Inputs) error {
	bySize := map[int64][]input{}
	for _, own := range in.list {
		bySize[own.Size()] = append(bySize[own.Size()], own)
	}
	for _, other := range pool.list {
		same := func(own input) bool { return own.Path == other.Path || os.SameFile(own.Info, other.Info) }
		if slices.ContainsFunc(bySize[other.Size()], same) {
			return option.Errorf("%s is both an input and in %s, so all of it would be dropped; give it once",
				other.Name(), option.Against)
		}
	}
	return nil
}

// Mismatch says why the pool can match few or none of the records, or else is "".
func (c *Corpus) Mismatch(pool *Corpus) string {
	own, other := c.columnCounts(), pool.columnCounts()
	switch {
	case c.Len() == 0 || pool.Len() == 0:
	case !pool.total.HasText:
		return fmt.Sprintf("no record of %s has a text, so none can match; %s names its column",
			option.Against, option.Text.ForPool())
	case own != other && own != "" && other != "":
		return fmt.Sprintf("the input and %s are compared on different numbers of columns, %s and %s, "+
			"so even equal questions may not match; name the same columns with %s and %s",
			option.Against, own, other, option.Text, option.Text.ForPool())
	}
	return ""
}

// columnCounts lists how many columns make up a text, in the files that have records.
func (c *Corpus) columnCounts() string {
	var counts []string
	for _, f := range c.files {
		if f.Records > 0 && f.Compared < 0 {
			return "" // each record has its own number
		}
		if f.Records > 0 {
			counts = append(counts, strconv.Itoa(max(f.Compared, 1)))
		}
	}
	slices.Sort(counts)
	return strings.Join(slices.Compact(counts), " or ")
}
