package parquetmeta

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// The keys of the metadata that is understood here.
const (
	arrowKey       = "ARROW:schema"
	pandasKey      = "pandas"
	geoKey         = "geo"
	sparkKey       = "org.apache.spark.sql.parquet.row.metadata"
	huggingFaceKey = "huggingface"
)

// entries are key-value metadata.
type entries []entry

type entry struct {
	Key   string              `thrift:"1,required"`
	Value thrift.Null[string] `thrift:"2,optional"`
}

func (all entries) find(key string) int {
	return slices.IndexFunc(all, func(e entry) bool { return e.Key == key })
}

func (all entries) get(key string) string {
	i := all.find(key)
	if i < 0 {
		return ""
	}
	return all[i].Value.V
}

// lookup prefers the copy in Arrow's schema, as pyarrow does.
func (f *Footer) lookup(key string) string {
	if f.arrow != nil && f.arrow.entries.find(key) >= 0 {
		return f.arrow.entries.get(key)
	}
	return f.Entries.get(key)
}

// findMember returns where a JSON object has the value of a name. It reads no
// further than that, since Python may write a NaN, which is not JSON, later on.
func findMember(object, name string) (from, to int, found bool) {
	decoder := json.NewDecoder(strings.NewReader(object))
	opening, err := decoder.Token()
	if err != nil || opening != json.Delim('{') {
		return 0, 0, false
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			break
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			break
		}
		if key == name {
			to = int(decoder.InputOffset())
			return to - len(value), to, true
		}
	}
	return 0, 0, false
}

// member returns the value of a name in a JSON object, and the zero value unless
// there is one of that type.
func member[T any](object, name string) T {
	var value, zero T
	from, to, _ := findMember(object, name)
	decoder := json.NewDecoder(strings.NewReader(object[from:to]))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return zero
	}
	return value
}

// withMember replaces the value of a name, if the JSON object has that name.
func withMember(object, name string, value any) string {
	from, to, found := findMember(object, name)
	if !found {
		return object
	}
	return object[:from] + jsonOf(value) + object[to:]
}

// A jsonObject is a decoded one.
type jsonObject = map[string]any

// jsonOf is for values that were decoded from JSON or are as plain.
func jsonOf(value any) string {
	text, _ := json.Marshal(value) // such values cannot fail
	return string(text)
}
