//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/base/work"
)

func TestARunInMemoryRemovesTheWorkOfAKilledOne(t *testing.T) {
	for _, command := range []string{"dedup - -o out", "dedup - -o -", "pairs -"} {
		t.Run(command, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("TMPDIR", ".")
			killed := exec.CommandContext(t.Context(), "neardup", strings.Fields(command+" --memory 64MiB")...)
			stdin, err := killed.StdinPipe()
			check(t, err)
			check(t, killed.Start())
			// This is more than a pipe holds, so the run is copying it to its folder by the end.
			_, err = stdin.Write([]byte(strings.Repeat("a private text\n", 100_000)))
			check(t, err)
			check(t, killed.Process.Kill())
			_ = killed.Wait() // it was killed
			folders, err := filepath.Glob("." + work.FolderName + "-*")
			check(t, err)
			if len(folders) != 1 {
				t.Fatalf("the killed run left the folders %v", folders)
			}

			_, s := outcomeOf(t, "echo text | neardup "+command)
			_, err = os.Stat(folders[0])
			if s.Spilled || !os.IsNotExist(err) {
				t.Errorf("spilled is %v, and looking for the folder gives %v", s.Spilled, err)
			}
		})
	}
}
