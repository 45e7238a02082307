package parquet

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/parquet/parquetmeta"
)

// Arrow and pandas take the categories of a column, and their order, from its
// dictionary. A dictionary built from the kept rows would turn low < high into
// high < low, so each row group starts with that of its input. Only the
// categories that would betray a row which is left out are taken from it.

// A categoryColumn is a leaf whose dictionary is a part of its type.
type categoryColumn struct {
	parquetmeta.Categories
	leaf *parquet.Column
	seen map[string]*category
	all  []parquet.Value // by rank, if they are ordered

	// made has the library's dictionary for each row group writer, in their order.
	made []parquet.Dictionary
}

type category struct {
	rank          int // in the order of first mention, in which readers merge dictionaries
	kept, leftOut bool
}

// categoryColumns go by the numbers of their leaves.
type categoryColumns map[int]*categoryColumn

func findCategories(ctx context.Context, model parquetFile, out format.Output) (categoryColumns, error) {
	columns := categoryColumns{}
	for i, categories := range model.footer.Categories(model.stored) {
		// Not every reader takes a dictionary of booleans.
		if categories.Most == 0 || model.stored[i].Type().Kind() == parquet.Boolean {
			continue
		}
		columns[i] = &categoryColumn{Categories: categories, leaf: model.stored[i], seen: map[string]*category{}}
	}
	if len(columns) == 0 {
		return nil, nil
	}
	return columns, eachInput(out, func(p parquetFile) error {
		for _, leaf := range slices.Sorted(maps.Keys(columns)) {
			if err := columns[leaf].survey(ctx, p, out); err != nil {
				return err
			}
		}
		return nil
	})
}

// survey notes the categories of one input, and which of its rows have them.
func (c *categoryColumn) survey(ctx context.Context, p parquetFile, out format.Output) error {
	ranges, err := p.split(ctx, out.Threads, []*parquet.Column{c.leaf}, batch.TargetBytes)
	if err != nil {
		return err
	}
	inOrder := true
	for _, r := range ranges {
		if r.from == 0 {
			listed, err := r.chunks[0].dictionaryValues()
			if err != nil {
				return p.Damaged(err)
			}
			ranks := c.list(listed)
			inOrder = inOrder && slices.IsSorted(ranks)
		}
		kept, err := keptIn(r, p.File, out.Selection)
		if err != nil {
			return err
		}
		if err := c.noteRows(r, kept); err != nil {
			return p.Damaged(err)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	switch {
	case p.File == out.Model:
		return nil
	case c.Ordered && !inOrder:
		return cannotJoin(out.Model, p.File, fmt.Errorf("the order of the categories of %q", c.leaf.Path()[0]))
	case int64(len(c.seen)) > c.Most:
		const tooMany = "the categories of %q, which together are more than the %d that its type allows"
		return cannotJoin(out.Model, p.File, fmt.Errorf(tooMany, c.leaf.Path()[0], c.Most))
	}
	return nil
}

// list takes in a dictionary, and returns the ranks of its values.
func (c *categoryColumn) list(values []parquet.Value) []int {
	ranks := make([]int, len(values))
	for i, v := range values {
		ranks[i] = c.find(v).rank
	}
	return ranks
}

func (c *categoryColumn) noteRows(r rowRange, kept []bool) error {
	cur := r.chunks[0].cursor(r.from)
	defer cur.close()
	for _, keep := range kept {
		values, err := cur.next()
		if err != nil {
			return err
		}
		for _, v := range values {
			if !v.IsNull() {
				found := c.find(v)
				found.kept = found.kept || keep
				found.leftOut = found.leftOut || !keep
			}
		}
	}
	return nil
}

func (c *categoryColumn) find(v parquet.Value) *category {
	var room [64]byte
	key := v.AppendBytes(room[:0])
	found := c.seen[string(key)]
	if found == nil {
		found = &category{rank: len(c.seen)}
		c.seen[string(key)] = found
		if c.Ordered {
			c.all = append(c.all, v.Clone())
		}
	}
	return found
}

// start fills the empty dictionary of a row group writer from that of an input.
func (c *categoryColumn) start(writer int, from *chunk) error {
	values, err := from.dictionaryValues()
	// The order may rest on a row group that is left without rows, so each gives all of it.
	if c.Ordered && int64(len(c.all)) <= c.Most {
		values = slices.Clone(c.all)
	}
	values = slices.DeleteFunc(values, func(v parquet.Value) bool {
		found := c.seen[string(v.Bytes())]
		return found == nil || found.leftOut && !found.kept
	})
	if len(values) > 0 {
		c.made[writer].Insert(make([]int32, len(values)), values)
	}
	return err
}

func (c *chunk) dictionaryValues() ([]parquet.Value, error) {
	dictionary, err := c.readDictionary()
	if err != nil {
		return nil, err
	}
	values := make([]parquet.Value, c.dictionary.values)
	for i := range values {
		values[i] = dictionary.Index(int32(i))
	}
	return values, nil
}

// A categoryType notes the dictionaries that the library makes, which it does not hand out.
type categoryType struct {
	parquet.Type
	column *categoryColumn
}

func (t categoryType) NewDictionary(columnIndex, numValues int, data encoding.Values) parquet.Dictionary {
	dictionary := t.Type.NewDictionary(columnIndex, numValues, data)
	t.column.made = append(t.column.made, dictionary)
	return dictionary
}
