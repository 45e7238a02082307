package source

import (
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/corpus/reading"
)

func TestEveryPythonNameLeadsToItsEncoding(t *testing.T) {
	for _, names := range pythonNames {
		for name := range strings.FieldsSeq(names.python) {
			err := CheckEncoding(reading.Options{Encoding: name})
			if err != nil || webName(name) != names.web {
				t.Errorf("%s leads to %s, want %s: %v", name, webName(name), names.web, err)
			}
		}
	}
}
