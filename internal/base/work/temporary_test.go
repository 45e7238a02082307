package work

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSweepRemovesOnlyWhatKilledRunsLeft(t *testing.T) {
	parent := t.TempDir()
	running := must(Temporary(parent))
	defer running.Close()
	killed := must(Temporary(parent))
	named := must(Claim(filepath.Join(parent, temporaryFolderPrefix+"mine")))
	for _, f := range []*Folder{killed, named} {
		must(f.Begin(manifest))
		put(f, Task{"first", 0}, []byte("a text"))
		f.Close()
	}

	Sweep(parent)
	for f, want := range map[*Folder]bool{running: true, killed: false, named: true} {
		if exists(f.Dir()) != want {
			t.Errorf("%s exists: got %v", f.Dir(), !want)
		}
	}
}

func TestSweepFinishesARemovalThatStoppedHalfway(t *testing.T) {
	parent := t.TempDir()
	f := must(Temporary(parent))
	// A folder with contents cannot be deleted as a piece is.
	obstacle := filepath.Join(f.pathOf(Task{"second", 0}), "obstacle")
	must(0, os.MkdirAll(obstacle, 0o700))
	if f.Remove() == nil {
		t.Fatal("the removal met no obstacle")
	}
	must(0, os.Remove(obstacle))

	Sweep(parent)
	if exists(f.Dir()) {
		t.Error("the folder is left")
	}
}
