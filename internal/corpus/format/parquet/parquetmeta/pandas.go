package parquetmeta

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// pandas describes a table in JSON. An index of evenly spaced numbers is not
// stored with the rows, but only there, as a range. Once a row is left out the
// range is wrong, so it has to become a column.

// A Range is one level of an index that is not stored.
type Range struct {
	Start, Step int64
}

// An indexLevel is a column of the file, or else a range.
type indexLevel struct {
	column string
	name   any // of a range; nil for none
	Range
}

type pandasRange struct {
	Kind  string `json:"kind"`
	Name  any    `json:"name"`
	Start int64  `json:"start"`
	Stop  int64  `json:"stop"`
	Step  int64  `json:"step"`
}

// rowNumbers is the index that pandas gives to a table that has none.
var rowNumbers = indexLevel{Range: Range{Start: 0, Step: 1}}

// fits reports whether the range has a number for each row. pandas ignores any other.
func (r pandasRange) fits(rows int64) bool {
	if r.Kind != "range" || r.Step == 0 {
		return false
	}
	// The length is the quotient, rounded up. The difference may not fit in 64 bits.
	span := new(big.Int).Sub(big.NewInt(r.Stop), big.NewInt(r.Start))
	length := new(big.Rat).SetFrac(span, big.NewInt(r.Step))
	return length.Cmp(big.NewRat(rows-1, 1)) > 0 && length.Cmp(big.NewRat(rows, 1)) <= 0
}

// index returns the levels that pandas would give to the file's rows.
func (f *Footer) index() (levels []indexLevel) {
	for _, level := range member[[]any](f.lookup(pandasKey), "index_columns") {
		column, isStored := level.(string)
		if isStored {
			levels = append(levels, indexLevel{column: column})
			continue
		}
		var r pandasRange
		err := json.Unmarshal([]byte(jsonOf(level)), &r)
		if err == nil && r.fits(f.rows()) {
			levels = append(levels, indexLevel{name: r.Name, Range: Range{r.Start, r.Step}})
		}
	}
	if len(levels) == 0 {
		return []indexLevel{rowNumbers}
	}
	return levels
}

func onlyCountsRows(levels []indexLevel) bool {
	return len(levels) == 1 && levels[0] == rowNumbers
}

// Ranges returns the numbers for the index columns that an output adds.
func (f *Footer) Ranges() (ranges []Range) {
	for _, level := range f.index() {
		if level.column == "" {
			ranges = append(ranges, level.Range)
		}
	}
	return ranges
}

// indexNames spells what the indexes of joined files must have in common.
func (f *Footer) indexNames() string {
	var names []string
	for _, level := range f.index() {
		switch {
		case level.column != "":
			names = append(names, "the column "+strconv.Quote(level.column))
		case level.name != nil:
			names = append(names, "a range named "+jsonOf(level.name))
		default:
			names = append(names, "a range without a name")
		}
	}
	return strings.Join(names, ", ")
}

// indexColumns names a column for each range as pandas would.
func indexColumns(levels []indexLevel, taken []string) (columns []Column) {
	for _, level := range levels {
		if level.column != "" {
			continue
		}
		name, _ := level.name.(string)
		isName := func(other string) bool { return strings.EqualFold(name, other) } // as in a database
		for i := 0; name == "" || slices.ContainsFunc(taken, isName); i++ {
			name = fmt.Sprintf("__index_level_%d__", i)
		}
		taken = append(taken, name)
		columns = append(columns, Column{Name: name, IsIndex: true, label: level.name})
	}
	return columns
}

type pandasColumn struct {
	FieldName  string `json:"field_name"`
	PandasType string `json:"pandas_type"`
	NumpyType  string `json:"numpy_type"`
	Metadata   any    `json:"metadata"`
}

func (f *Footer) pandasColumns() []pandasColumn {
	return member[[]pandasColumn](f.lookup(pandasKey), "columns")
}

// categories is for the writers that have no Arrow schema, such as fastparquet.
func (c pandasColumn) categories() Categories {
	if c.PandasType != "categorical" {
		return Categories{}
	}
	metadata, _ := c.Metadata.(jsonObject)
	return Categories{Most: math.MaxInt32, Ordered: metadata["ordered"] == true}
}

// rewritePandas returns the description of an output with so many rows.
func (o *Output) rewritePandas(description string, rows int64) string {
	hasIndex := len(member[[]any](description, "index_columns")) > 0
	if o.storesIndex {
		description = withMember(description, "index_columns", o.storedIndex())
	} else if hasIndex && !o.whole { // it only counts the rows
		description = withMember(description, "index_columns", []pandasRange{{Kind: "range", Stop: rows, Step: 1}})
	}
	added := o.Added()
	if len(added) == 0 {
		return description
	}
	labelLevels := member[[]jsonObject](description, "column_indexes")
	columns := member[[]jsonObject](description, "columns")
	for _, column := range added {
		columns = append(columns, describeToPandas(column, len(labelLevels)))
	}
	description = withMember(description, "columns", columns)
	if len(o.names) == 0 {
		return description
	}
	// pandas would try to read the added names as numbers or dates, like the other labels.
	for i, level := range labelLevels {
		if level["pandas_type"] != "unicode" && level["pandas_type"] != "bytes" {
			labelLevels[i] = jsonObject{
				"name": level["name"], "field_name": level["field_name"],
				"pandas_type": "unicode", "numpy_type": "object", "metadata": nil,
			}
			description = withMember(description, "column_indexes", labelLevels)
		}
	}
	return description
}

// storedIndex returns the columns that make up the index, once all of it is stored.
func (o *Output) storedIndex() (names []string) {
	added := o.Added()
	for _, level := range o.model.index() {
		if level.column == "" {
			level.column = added[0].Name
			added = added[1:]
		}
		names = append(names, level.column)
	}
	return names
}

func describeToPandas(column Column, labelLevels int) jsonObject {
	label, pandasType, numpyType := any(column.Name), "unicode", "object"
	if column.IsIndex {
		label, pandasType, numpyType = column.label, "int64", "int64"
	} else if labelLevels > 1 { // labels are then tuples, as Python spells them
		label = "(" + strconv.Quote(column.Name) + strings.Repeat(`, ""`, labelLevels-1) + ")"
	}
	return jsonObject{
		"name": label, "field_name": column.Name,
		"pandas_type": pandasType, "numpy_type": numpyType, "metadata": nil,
	}
}
