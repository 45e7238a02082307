package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// literal returns the value of a string literal, or of a sum of them.
func literal(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(node.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, isLeft := literal(node.X)
		right, isRight := literal(node.Y)
		return left + right, isLeft && isRight
	}
	return "", false
}

// inspect visits the syntax beneath the paths, but for tests and the catalogue.
func inspect(t *testing.T, visit func(ast.Node), paths ...string) {
	t.Helper()
	for _, root := range paths {
		check(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || path == "chinese.go" {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				visit(node)
			}
			return nil
		}))
	}
}

func TestCatalogueKeysAreInTheSource(t *testing.T) {
	texts := map[string]bool{}
	inspect(t, func(node ast.Node) {
		if text, ok := literal(node); ok {
			texts[text] = true
		}
	}, ".", "../../internal/corpus", "../../internal/walk")
	for english := range chinese() {
		if !texts[english] {
			t.Errorf("nothing says %q", english)
		}
	}
	for _, note := range chineseNotes {
		// One note names its folder itself, and one shares its end with an error.
		if !texts[note.english] && !texts["%s: "+note.english] && !texts[strings.TrimPrefix(note.english, "reading ")] {
			t.Errorf("no note says %q", note.english)
		}
	}
}

func TestClosingLinesAreInTheCatalogue(t *testing.T) {
	keyAt := map[string]int{"say": 0, "logf": 0, "words": 0, "translate": 0, "counted": 1}
	inspect(t, func(node ast.Node) {
		call, isCall := node.(*ast.CallExpr)
		if !isCall {
			return
		}
		if name, isName := call.Fun.(*ast.Ident); isName {
			if at, translates := keyAt[name.Name]; translates {
				if key, ok := literal(call.Args[at]); ok && key != "%s" && chinese()[key] == "" {
					t.Errorf("chinese.go lacks %q", key)
				}
			}
		}
	}, "messages.go", "dedup_messages.go", "pairs.go", "events.go", "language.go")
}

// arguments lists a format's verbs by the number of their argument, as in "2 .0f".
func arguments(format string) (verbs []string) {
	next := 1
	for _, match := range regexp.MustCompile(`%([\d.]*)(?:\[(\d+)\])?(.?)`).FindAllStringSubmatch(format, -1) {
		if match[3] == "%" {
			continue
		}
		if match[2] != "" {
			next, _ = strconv.Atoi(match[2])
		}
		verbs = append(verbs, strconv.Itoa(next)+" "+match[1]+match[3])
		next++
	}
	slices.Sort(verbs)
	return verbs
}

func TestTranslationsTakeTheSameArguments(t *testing.T) {
	all := maps.Clone(chinese())
	for _, note := range chineseNotes {
		all[note.english] = note.chinese
		if strings.Count(note.english, "%") != strings.Count(note.english, "%s") {
			t.Errorf("%q has a verb that translateNote cannot match", note.english)
		}
	}
	for english, translated := range all {
		if want, got := arguments(english), arguments(translated); !slices.Equal(got, want) {
			t.Errorf("%q takes %q, but %q takes %q", english, want, translated, got)
		}
	}
}

func TestDurationsInChinese(t *testing.T) {
	inChinese.Store(true)
	defer inChinese.Store(false)
	for d, want := range map[time.Duration]string{
		12 * time.Millisecond:   "12 毫秒",
		1500 * time.Millisecond: "1.5 秒",
		3723 * time.Second:      "1 小时 2 分 3 秒",
	} {
		if got := duration(d); got != want {
			t.Errorf("%v is %q, want %q", d, got, want)
		}
	}
}

func TestNoSpaceStandsBetweenChineseWords(t *testing.T) {
	inChinese.Store(true)
	defer inChinese.Store(false)
	for from, want := range map[string]string{
		counted(5, "file"): "从 5 个文件读取了 2 条判定。",
		"a.csv":            "从 a.csv 读取了 2 条判定。",
	} {
		if got := words("Read %s from %s.", counted(2, "decision"), from); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
