package parquet

import (
	"encoding/json"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/segmentio/asm/utf8"

	"github.com/neardup/neardup/internal/base/jsonl"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/content"
)

// A parquetColumn is a top-level column that is read.
type parquetColumn struct {
	*column.Plan
	node   *parquet.Column
	tree   *parquetNode // nil if it is flat
	leaves int
}

func readColumns(plans []*column.Plan, nodes []*parquet.Column) (read []parquetColumn) {
	for i, plan := range plans {
		c := parquetColumn{Plan: plan, node: nodes[i], leaves: len(leavesOf(nodes[i]))}
		if !isFlat(c.node) {
			c.tree = newParquetNode(c.node, 0)
		}
		if plan.IsRead() && c.leaves > 0 {
			read = append(read, c)
		}
	}
	return read
}

func isFlat(c *parquet.Column) bool { return c.Leaf() && !c.Repeated() }

// A list is spelled as a group that holds a repeated group that holds the element.
func isListLevel(c *parquet.Column) bool { return len(c.Columns()) == 1 && c.Columns()[0].Repeated() }

func isElementLevel(c *parquet.Column) bool {
	isOldStruct := c.Name() == "array" || strings.HasSuffix(c.Name(), "_tuple")
	return c.Repeated() && len(c.Columns()) == 1 && !isOldStruct
}

func isMapLevel(c *parquet.Column) bool {
	return c.Repeated() && len(c.Columns()) == 2 && c.Columns()[0].Name() == "key" && isFlat(c.Columns()[0]) &&
		(c.Name() == "key_value" || c.Name() == "map")
}

// A parquetNode is a part of a nested column, with the range of that column's leaves under it.
type parquetNode struct {
	*parquet.Column
	firstLeaf, endLeaf int
	children           []*parquetNode
	unwraps, isMap     bool
}

func newParquetNode(c *parquet.Column, firstLeaf int) *parquetNode {
	n := &parquetNode{Column: c, firstLeaf: firstLeaf, endLeaf: firstLeaf, isMap: isMapLevel(c)}
	if c.Leaf() {
		n.endLeaf++
	}
	for _, child := range c.Columns() {
		if len(leavesOf(child)) > 0 {
			n.children = append(n.children, newParquetNode(child, n.endLeaf))
			n.endLeaf = n.children[len(n.children)-1].endLeaf
		}
	}
	n.unwraps = isListLevel(c) || isElementLevel(c)
	return n
}

// parquetRows turns the values of one row after another into fields. It puts a
// nested value together as JSON, so that paths and chats mean the same in both.
type parquetRows struct {
	*pick.Picker
	columns []parquetColumn
	cursors []*cursor // one for each leaf

	pending [][]parquet.Value // of the column at hand, by leaf
	spelled []byte
	leaf    []byte
}

func (r *parquetRows) next() (batch.Fields, error) {
	r.Start()
	r.spelled = r.spelled[:0]
	cursors := r.cursors
	for i := range r.columns {
		c := &r.columns[i]
		r.pending = r.pending[:0]
		for _, cursor := range cursors[:c.leaves] {
			values, err := cursor.next()
			if err != nil {
				return batch.Fields{}, err
			}
			r.pending = append(r.pending, values)
		}
		cursors = cursors[c.leaves:]
		if c.tree == nil {
			r.TakeText(c.Plan, r.flatText(c))
			r.copyFlat(c)
			continue
		}
		from := len(r.spelled)
		r.writeNode(c.tree)
		r.Copy(c.Plan, r.spelled[from:], true)
		r.TakeJSON(c.Plan, r.spelled[from:])
	}
	return r.Finish(), nil
}

// copyFlat keeps numbers and truth values as such, and puts a digest for bytes that are no text.
func (r *parquetRows) copyFlat(c *parquetColumn) {
	value := r.pending[0][0]
	if !r.WholeRows || value.IsNull() {
		return
	}
	r.leaf = r.leaf[:0]
	text := valueText(&r.leaf, value, c.node.Type())
	if !utf8.Valid(text) {
		text = content.AppendDigest(nil, text)
	}
	isString := value.Kind() == parquet.ByteArray || value.Kind() == parquet.FixedLenByteArray
	r.Copy(c.Plan, text, !isString && json.Valid(text))
}

// flatText leaves the first text column as it is, so that one in another encoding is refused.
// Where every column is searched, it leaves those that are meant to hold text, but no pictures and the like.
func (r *parquetRows) flatText(c *parquetColumn) []byte {
	text := valueText(&r.spelled, r.pending[0][0], c.node.Type())
	mayBeBinary := len(c.Uses) > 0 && c.Uses[0].Slot > 0 && c.Uses[0].IsText
	if r.TakesAll {
		isNamedText := c.TextSlot() == 1 && column.IsTextName(c.Name)
		mayBeBinary = c.node.Type().LogicalType() == nil && !isNamedText
	}
	if mayBeBinary && !utf8.Valid(text) {
		return content.AppendDigest(nil, text)
	}
	return text
}

// writeNode writes the next value of a node, which may be missing or a list.
func (r *parquetRows) writeNode(n *parquetNode) {
	present := r.pending[n.firstLeaf][0].DefinitionLevel() >= n.MaxDefinitionLevel()
	if !present {
		for leaf := n.firstLeaf; leaf < n.endLeaf; leaf++ {
			r.pending[leaf] = r.pending[leaf][1:]
		}
	}
	switch {
	case !present && !n.Repeated():
		r.spelled = append(r.spelled, "null"...)
	case !n.Repeated():
		r.writeValue(n)
	case n.isMap:
		r.writeRepeated(n, present, "{}")
	default:
		r.writeRepeated(n, present, "[]")
	}
}

func (r *parquetRows) writeRepeated(n *parquetNode, more bool, brackets string) {
	r.spelled = append(r.spelled, brackets[0])
	for more {
		r.writeValue(n)
		rest := r.pending[n.firstLeaf]
		more = len(rest) > 0 && rest[0].RepetitionLevel() == n.MaxRepetitionLevel()
		if more {
			r.spelled = append(r.spelled, ',')
		}
	}
	r.spelled = append(r.spelled, brackets[1])
}

// writeValue writes one value of a node that is present.
func (r *parquetRows) writeValue(n *parquetNode) {
	switch {
	case n.Leaf():
		r.writeLeaf(n)
	case n.isMap:
		r.writeLeaf(n.children[0])
		r.spelled = append(r.spelled, ':')
		r.writeNode(n.children[1])
	case n.unwraps:
		r.writeNode(n.children[0])
	default:
		separator := byte('{')
		for _, child := range n.children {
			r.spelled = jsonl.AppendString(append(r.spelled, separator), child.Name())
			r.spelled = append(r.spelled, ':')
			r.writeNode(child)
			separator = ','
		}
		r.spelled = append(r.spelled, '}')
	}
}

// writeLeaf writes any scalar as a string, which is how it is compared.
func (r *parquetRows) writeLeaf(n *parquetNode) {
	r.leaf = r.leaf[:0]
	text := valueText(&r.leaf, r.pending[n.firstLeaf][0], n.Type())
	r.pending[n.firstLeaf] = r.pending[n.firstLeaf][1:]
	if !utf8.Valid(text) {
		text = content.AppendDigest(nil, text)
	}
	r.spelled = jsonl.AppendString(r.spelled, source.View(text))
}
