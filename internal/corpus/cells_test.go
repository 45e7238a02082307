package corpus

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadColumns(t *testing.T) {
	create(t, files{"t.csv": "x;y;z\n1;2;3\n;\"a;b\";\n", "bad.csv": "x,y\n1,\xff\n"})
	c, err := ReadColumns(t.Context(), "t.csv", Options{Text: []string{"z", "y", "x"}})
	check(t, err)
	cells := make([]string, 3)
	for i, want := range [][]string{{"3", "2", "1"}, {"", "a;b", ""}} {
		c.Cells(i, cells)
		equal(t, "cells", cells, want)
	}
	if _, err := ReadColumns(t.Context(), "t.csv", Options{Text: []string{"x", "w"}}); !errors.Is(err, ErrColumns) {
		t.Errorf("a missing column gives %v", err)
	}
	_, err = ReadColumns(t.Context(), "bad.csv", Options{Text: []string{"x"}})
	failsWith(t, err, "bad.csv, line 2")
	if strings.Contains(err.Error(), "--on-error") {
		t.Errorf("%v suggests a flag", err)
	}
}

func TestOwnFilesAreNoInput(t *testing.T) {
	create(t, files{"in/a": "", "in/a.log": "", "in/log": "", "in/blog": "", "in/b": "", "in/b.side": ""})
	in, err := Find([]string{"in"}, Options{Format: "document", OwnSuffixes: []string{".log", "/log"}, CompanionSuffix: ".side"})
	check(t, err)
	equal(t, "paths", in.Paths(), []string{filepath.FromSlash("in/a"), filepath.FromSlash("in/blog")})
}
