package parquetmeta

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Two files with the same Parquet types can still mean different things by the
// same bytes: seconds and nanoseconds, or label 0 as "spam" and as "ham". An
// output has room for one meaning only.

// Join takes in a further input, whose Parquet types must be those of the first.
// It fails if the first one's metadata would be wrong for its rows.
func (o *Output) Join(other *Footer) error {
	ours, theirs := o.model.meanings(), other.meanings()
	subjects := slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs))
	slices.Sort(subjects)
	for _, subject := range subjects {
		if ours[subject] != theirs[subject] {
			const none = "nothing special"
			a, b := cmp.Or(ours[subject], none), cmp.Or(theirs[subject], none)
			return fmt.Errorf("%s (%.100s against %.100s)", subject, a, b)
		}
	}
	o.whole = false
	o.storesIndex = o.storesIndex || !onlyCountsRows(o.model.index()) || !onlyCountsRows(other.index())
	if o.storesIndex && o.model.lookup(pandasKey) == "" {
		return fmt.Errorf("the pandas index (none against %s)", other.indexNames())
	}
	return nil
}

// meanings returns what the metadata adds to the Parquet types, by its subject.
func (f *Footer) meanings() map[string]string {
	all := map[string]string{"the pandas index": f.indexNames()}
	note := func(column string, traits ...string) {
		subject := fmt.Sprintf("the type of the column %q", column)
		for _, trait := range traits {
			all[subject] = strings.TrimPrefix(all[subject]+", "+trait, ", ")
		}
	}
	for i, e := range f.elements {
		note(e.Name, hiddenType(e, f.Schema[i])...)
	}
	if f.arrow != nil {
		for _, field := range f.arrow.fields {
			note(field.name, field.traits...)
		}
	}
	for _, column := range f.pandasColumns() {
		// Read as plain integers, those with gaps would turn into floats.
		if strings.HasPrefix(strings.TrimPrefix(column.NumpyType, "U"), "Int") {
			note(column.FieldName, "pandas' "+column.NumpyType)
		}
		if f.arrow == nil && column.categories().Most > 0 {
			note(column.FieldName, "pandas' categories")
		}
	}
	for name, feature := range member[map[string]jsonObject](f.lookup(huggingFaceKey), "info")["features"] {
		if strings.Contains(jsonOf(feature), `"ClassLabel"`) {
			note(name, jsonOf(feature))
		}
	}
	for name, geometry := range geometryColumns(f.lookup(geoKey)) {
		note(name, jsonOf(geometry))
	}
	for _, key := range []string{"org.apache.spark.legacyDateTime", "org.apache.spark.legacyINT96"} {
		if f.Entries.find(key) >= 0 {
			all["Spark's calendar"] += key + " "
		}
	}
	return all
}

// hiddenType names a type that the library shows as its stored type, so that a
// comparison of the library's schemas passes over it.
func hiddenType(e format.SchemaElement, stored verbatim) []string {
	var element struct {
		LogicalType verbatim `thrift:"10,optional"`
	}
	switch e.LogicalType.Value.(type) {
	case *format.Float16Type:
		return []string{"16-bit floats"}
	case nil:
		err := thrift.Unmarshal(new(thrift.CompactProtocol), stored.bytes, &element)
		from, to := element.LogicalType.from, element.LogicalType.to
		if err == nil && from < to {
			return []string{fmt.Sprintf("the unknown type %x", stored.bytes[from:to])}
		}
	}
	return nil
}
