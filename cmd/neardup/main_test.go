package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on the PATH as neardup.
func TestMain(m *testing.M) { testscript.Main(inEnglish{m}, map[string]func(){"neardup": main}) }

// inEnglish hides the developer's locale from the tests. It leaves alone a neardup that a test gives another.
type inEnglish struct{ *testing.M }

func (m inEnglish) Run() int {
	if err := os.Setenv("LC_ALL", "C"); err != nil {
		panic(err)
	}
	return m.M.Run()
}

func TestScripts(t *testing.T) { runScripts(t, false) }

// Every result and message must hold for a run in a work folder too.
func TestScriptsAsTasks(t *testing.T) { runScripts(t, true) }

func runScripts(t *testing.T, asTasks bool) {
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join(testdata, "script"),
		Setup: func(env *testscript.Env) error { env.Setenv("TESTDATA", testdata); return nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits N ARGS... runs neardup, and wants the exit status N.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if asTasks && len(args) > 1 && (args[1] == "dedup" || args[1] == "pairs") && !slices.Contains(args, "reference") {
					args = slices.Insert(args, 2, "--work-dir="+t.TempDir())
				}
				status := 0
				if failure, ok := errors.AsType[*exec.ExitError](ts.Exec("neardup", args[1:]...)); ok {
					status = failure.ExitCode()
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("the exit status is %d", status)
				}
			},
			// unescape FILE turns Go's escapes in a file into the bytes.
			"unescape": func(ts *testscript.TestScript, _ bool, args []string) {
				text, err := strconv.Unquote(`"` + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "") + `"`)
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
			},
		},
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// succeed runs a program, and returns its standard output.
func succeed(t *testing.T, program string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &messages)
	}
	return string(output)
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func writeLines(t *testing.T, path string, lines []string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(strings.Join(append(lines[:len(lines):len(lines)], ""), "\n")), 0o666))
}
