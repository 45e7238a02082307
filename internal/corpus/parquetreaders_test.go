package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/neardup/neardup/internal/corpus/source"
)

// A readersJob is an output for testdata/parquet/compare.py to check.
type readersJob struct {
	Inputs []string `json:"inputs"`
	Output string   `json:"output"`
	Kept   []int    `json:"kept"`
	Added  []string `json:"added"`
}

// readersPython returns a Python with the readers. One that is asked for by name must have them.
func readersPython(t *testing.T) string {
	named := os.Getenv("NEARDUP_PYTHON")
	python := cmp.Or(named, "python3")
	out, err := exec.Command(python, "-c", "import duckdb, pandas, pyarrow").CombinedOutput()
	if err != nil && named == "" {
		t.Skip("needs pyarrow, pandas and DuckDB in python3, or in the Python that NEARDUP_PYTHON names")
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", python, err, out)
	}
	return python
}

func runScript(t *testing.T, python string, stdin []byte, script string, args ...string) {
	path := filepath.Join(parquetData, script)
	_, err := os.ReadFile(path) // so that a change in it ends the caching of the test's result
	check(t, err)
	command := exec.CommandContext(t.Context(), python, append([]string{path}, args...)...)
	command.Stdin = bytes.NewReader(stdin)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func TestOtherReadersAgree(t *testing.T) {
	python, root := readersPython(t), t.TempDir()
	runScript(t, python, nil, "cases.py", root)
	cases, err := os.ReadDir(root)
	check(t, err)
	var jobs []readersJob
	for _, entry := range cases {
		t.Run(entry.Name(), func(t *testing.T) {
			jobs = append(jobs, writeOutputs(t, filepath.Join(root, entry.Name()))...)
		})
	}
	list, err := json.Marshal(jobs)
	check(t, err)
	runScript(t, python, list, "compare.py")
}

// writeOutputs writes each kind of output for the inputs in a folder, unless they are to be refused.
func writeOutputs(t *testing.T, folder string) (jobs []readersJob) {
	inputs, err := filepath.Glob(filepath.Join(folder, "*.parquet"))
	check(t, err)
	c, err := readPaths(text("1"), inputs...)
	check(t, err)
	refusal, err := os.ReadFile(filepath.Join(folder, "refusal"))
	if err == nil {
		err := c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: len(inputs)}, io.Discard, keeping(without()), true)
		failsWith(t, err, "a.parquet and ", "b.parquet differ in ", string(refusal), "FOLDER/")
		return nil
	}
	save := func(name, data string, keep func(int) bool, added ...string) {
		job := readersJob{inputs, filepath.Join(folder, name+".parquet"), []int{}, append([]string{}, added...)}
		for i := range c.Len() {
			if keep(i) {
				job.Kept = append(job.Kept, i)
			}
		}
		check(t, os.WriteFile(job.Output, []byte(data), 0o666))
		jobs = append(jobs, job)
	}
	most := func(i int) bool { return i%11 != 1 }
	few := func(i int) bool { return !most(i) }
	none := func(int) bool { return false }
	save("kept", written(t, c, source.Stdio, most), most)
	save("dropped", only(t, c, few), few)
	save("empty", only(t, c, none), none)
	save("annotated", annotated(t, c, addedValues), without(), addedNames...)
	return jobs
}
