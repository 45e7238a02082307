package parquetmeta

import "github.com/parquet-go/parquet-go"

// Categories describes a column whose dictionary is a part of its type.
type Categories struct {
	Most    int64 // that the type can number; 0 for any other column
	Ordered bool
}

// Categories describes each of the file's leaves, which are given.
func (f *Footer) Categories(leaves []*parquet.Column) []Categories {
	var all []Categories
	if f.arrow != nil {
		for _, field := range f.arrow.fields {
			all = append(all, field.leaves...)
		}
	}
	if len(all) == len(leaves) {
		return all
	}
	byName := map[string]Categories{}
	for _, column := range f.pandasColumns() {
		byName[column.FieldName] = column.categories()
	}
	all = make([]Categories, len(leaves))
	for i, leaf := range leaves {
		all[i] = byName[leaf.Path()[0]]
	}
	return all
}
