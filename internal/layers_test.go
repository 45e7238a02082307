package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/neardup/neardup/"

// A package may import those of its own line and of later lines. A folder stands for
// all beneath it that no line names. docs/architecture.md says what each is for.
var layers = []string{
	"internal/benchmark internal/testutil",
	"cmd",
	"internal/review internal/serve",
	"internal/job",
	"internal/report",
	"internal/disk",
	"internal/corpus",
	"internal/corpus/format/*",
	"internal/corpus/format internal/corpus/merge internal/corpus/store",
	"internal/corpus/pick",
	"internal/corpus/column",
	"internal/corpus/batch",
	"internal/corpus/jsonscan internal/corpus/rank",
	"internal/corpus/source",
	"internal/corpus/reading internal/corpus/show",
	"internal/contamination",
	"engine",
	"internal/index",
	"internal/pipeline",
	"internal/walk",
	"internal/decision",
	"internal/search",
	"internal/judge",
	"internal/text",
	"internal/base",
	"asm",
}

func layerOf(t *testing.T, folder string) int {
	for above := folder; above != "."; above = path.Dir(above) {
		for _, name := range []string{above, path.Dir(above) + "/*"} {
			layer := slices.IndexFunc(layers, func(line string) bool { return slices.Contains(strings.Fields(line), name) })
			if layer >= 0 {
				return layer
			}
		}
	}
	t.Fatalf("%s is in no layer", folder)
	return 0
}

func TestImportsPointDown(t *testing.T) {
	imports := 0
	err := fs.WalkDir(os.DirFS(".."), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../"+file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			if imported, isOurs := strings.CutPrefix(name, module); isOurs {
				imports++
				if layerOf(t, imported) < layerOf(t, path.Dir(file)) {
					t.Errorf("%s imports %s, which lies above it", file, imported)
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("found %d imports, and the error %v", imports, err)
	}
}
