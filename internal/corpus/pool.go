package corpus

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// FindPool is Find for the files that these inputs are matched against. Where
// opts is silent, they are read with the inputs' columns, and with the inputs'
// format if their names tell none.
func (in *Inputs) FindPool(paths []string, opts Options) (*Inputs, error) {
	opts.Threads, opts.Stdin, opts.KeepMalformed, opts.NameFiles = in.opts.Threads, in.opts.Stdin, in.opts.KeepMalformed, true
	named := slices.ContainsFunc(paths, func(path string) bool { return formatOf(path) != nil })
	opts.Agree, opts.IsPool = in.opts.Agree, true
	allText := !slices.ContainsFunc(paths, func(path string) bool { return formatOf(path) != nil && formatOf(path).name != "text" })
	splitsText := in.opts.Format == blocksFormat || in.opts.Format == "text"
	if !named || in.opts.Format == documentFormat || allText && splitsText {
		opts.Format = cmp.Or(opts.Format, in.opts.Format)
	}
	pool, err := Find(paths, opts)
	if err != nil {
		return nil, err
	}
	if len(opts.Text) == 0 {
		pool.opts.Text, pool.opts.ID, pool.opts.Header = in.opts.Text, cmp.Or(opts.ID, in.opts.ID), cmp.Or(opts.Header, in.opts.Header)
	}

	bySize := map[int64][]input{}
	for _, own := range in.list {
		bySize[own.size()] = append(bySize[own.size()], own)
	}
	for _, other := range pool.list {
		same := func(own input) bool { return own.path == other.path || os.SameFile(own.info, other.info) }
		if slices.ContainsFunc(bySize[other.size()], same) {
			return nil, usagef("%s is both an input and in --against, so all of it would be dropped; give it once", other.name())
		}
	}
	return pool, nil
}

// Mismatch says why the pool can match few or none of the records, or else is "".
func (c *Corpus) Mismatch(pool *Corpus) string {
	switch own, other := c.columnCounts(), pool.columnCounts(); {
	case c.Len() == 0 || pool.Len() == 0:
	case !pool.total.HasText:
		return "no record of --against has a text, so none can match; --against-text names its column"
	case own != other && own != "" && other != "":
		return fmt.Sprintf("the input and --against are compared on different numbers of columns, %s and %s, so even equal questions may not match; "+
			"name the same columns with --text and --against-text", own, other)
	}
	return ""
}

// columnCounts lists how many columns make up a text, in the files that have records.
func (c *Corpus) columnCounts() string {
	var counts []string
	for _, f := range c.files {
		if f.Records > 0 && (f.compared < 0 || f.shape == blocksShape) {
			return "" // each record has its own number
		}
		if f.Records > 0 {
			counts = append(counts, strconv.Itoa(max(f.compared, 1)))
		}
	}
	slices.Sort(counts)
	return strings.Join(slices.Compact(counts), " or ")
}
