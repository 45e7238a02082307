package parquetmeta

import (
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// An Output is a file with rows of one or more inputs.
type Output struct {
	model       *Footer  // the first input, whose schema and metadata stand for all
	columns     []string // the model's, at the top level
	names       []string // of the string columns to add
	whole       bool     // it has all rows of the model, and no others
	storesIndex bool     // the ranges of the pandas index become columns
}

// A Column is one that an output has after those of its inputs.
type Column struct {
	Name    string
	IsIndex bool // it has the numbers of a Range, and else strings
	label   any  // what pandas calls an index
}

// NewOutput starts an output for a file with the given top-level columns. One
// that adds string columns by name has all rows; any other may leave some out.
func NewOutput(model *Footer, columns, names []string) *Output {
	o := &Output{model: model, columns: columns, names: names, whole: len(names) > 0}
	o.storesIndex = !o.whole && !onlyCountsRows(model.index())
	return o
}

// Added returns the index columns, and then those that were asked for.
func (o *Output) Added() (added []Column) {
	if o.storesIndex {
		added = indexColumns(o.model.index(), slices.Concat(o.columns, o.names))
	}
	for _, name := range o.names {
		added = append(added, Column{Name: name})
	}
	return added
}

// elements returns the output's schema, as far as the library knows its types.
func (o *Output) elements() []format.SchemaElement {
	elements := slices.Clone(o.model.elements)
	for _, column := range o.Added() {
		e := format.SchemaElement{Name: column.Name, RepetitionType: thrift.New(format.Required)}
		if column.IsIndex {
			e.Type.Set(format.Int64)
		} else {
			e.Type.Set(format.ByteArray)
			e.ConvertedType.Set(deprecated.UTF8)
			e.LogicalType.Value = new(format.StringType)
		}
		elements = append(elements, e)
		elements[0].NumChildren.Set(elements[0].NumChildren.V + 1)
	}
	return elements
}

// Stored is Footer.Stored for the output's columns.
func (o *Output) Stored() (*parquet.Column, error) { return storedSchema(o.elements()) }

// Footer returns the end of the file, given what the library has written. The
// row groups and their statistics are the library's; nothing of the inputs' is kept.
func (o *Output) Footer(written *format.FileMetaData) ([]byte, error) {
	schema, err := spell(o.elements()...)
	if err != nil {
		return nil, err
	}
	copy(schema[1:], o.model.Schema[1:]) // all but the root, which counts the columns
	orders, err := spell(written.ColumnOrders...)
	if err != nil {
		return nil, err
	}
	metadata := o.rewrite(o.model.Entries, written.NumRows)
	return fileMetadata[format.RowGroup]{
		Version:      written.Version,
		Schema:       schema,
		NumRows:      written.NumRows,
		RowGroups:    written.RowGroups,
		Entries:      o.rewriteArrow(metadata, written.NumRows),
		CreatedBy:    written.CreatedBy,
		ColumnOrders: orders,
	}.encode()
}

// rewriteArrow brings Arrow's schema up to date, which has a copy of the other metadata.
func (o *Output) rewriteArrow(metadata entries, rows int64) entries {
	arrow, added := o.model.arrow, o.Added()
	if arrow == nil {
		return metadata
	}
	inner := o.rewrite(arrow.entries, rows)
	if len(added) > 0 || !slices.Equal(inner, arrow.entries) {
		metadata[metadata.find(arrowKey)].Value.V = arrow.encode(added, inner)
	}
	return metadata
}

// rewrite returns the metadata without what is untrue of the output's rows and columns.
func (o *Output) rewrite(metadata entries, rows int64) (kept entries) {
	added := o.Added()
	for _, e := range metadata {
		switch e.Key {
		case pandasKey:
			e.Value.V = o.rewritePandas(e.Value.V, rows)
		case sparkKey:
			e.Value.V = withSparkFields(e.Value.V, added)
		case geoKey:
			columns := geometryColumns(e.Value.V)
			if !o.whole && columns != nil {
				e.Value.V = withMember(e.Value.V, "columns", columns)
			}
		case "hoodie_min_record_key", "hoodie_max_record_key",
			"org.apache.hudi.bloomfilter", "com.uber.hoodie.bloomfilter", "hoodie_bloom_filter_type_code":
			if !o.whole { // Hudi's summary of the rows
				continue
			}
		case "parquet.avro.schema", "avro.schema", "iceberg.schema":
			if len(added) > 0 { // by these copies of the schema a reader would miss them
				continue
			}
		}
		kept = append(kept, e)
	}
	return kept
}

// geometryColumns returns GeoParquet's description of each, without its summary of the rows.
func geometryColumns(description string) map[string]jsonObject {
	columns := member[map[string]jsonObject](description, "columns")
	for _, column := range columns {
		delete(column, "bbox")
		if column["geometry_types"] != nil {
			column["geometry_types"] = []any{} // which says that they are not known
		}
	}
	return columns
}

func withSparkFields(schema string, added []Column) string {
	if len(added) == 0 {
		return schema
	}
	fields := member[[]any](schema, "fields")
	for _, column := range added {
		field := jsonObject{"name": column.Name, "type": "string", "nullable": false, "metadata": jsonObject{}}
		if column.IsIndex {
			field["type"] = "long"
		}
		fields = append(fields, field)
	}
	return withMember(schema, "fields", fields)
}
