package work

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var manifest = Manifest{Pin: "a", Stages: []Stage{{"first", 2}, {"second", 1}}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func begin(t *testing.T, dir string, m Manifest) *Folder {
	f := must(Claim(dir))
	t.Cleanup(f.Close)
	must(f.Begin(m))
	return f
}

func put(f *Folder, task Task, data []byte) {
	w := must(f.Create(task))
	defer w.Close()
	for part := range slices.Chunk(data, 5000) {
		must(w.Write(part))
	}
	must(0, w.Commit(len(data)))
}

func get(f *Folder, task Task) ([]byte, error) {
	var length int
	p, err := f.Open(task, &length)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(p, 0, int64(length)))
}

func TestAnyDamageIsFound(t *testing.T) {
	f, task, source := begin(t, t.TempDir(), manifest), Task{"first", 0}, rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	for round := range 300 {
		data := make([]byte, []int{0, 1, 2, 65}[round%4]*pageData+max(round-40, 0)%2*random.IntN(pageData))
		data = data[:max(len(data)-round%40, 0)]
		must(source.Read(data))
		put(f, task, data)
		if got := must(get(f, task)); !bytes.Equal(got, data) {
			t.Fatalf("%d bytes came back changed", len(data))
		}

		stored := must(os.ReadFile(f.pathOf(task)))
		switch at := random.IntN(len(stored)); round % 3 {
		case 0:
			stored[at] ^= 1
		case 1:
			stored = stored[:at]
		default:
			stored = stored[:at/pageSize*pageSize]
		}
		f.Discard(task)
		must(0, os.WriteFile(f.pathOf(task), stored, 0o600))
		if _, err := get(f, task); !errors.As(err, new(*DamagedError)) || f.Done(task) {
			t.Fatalf("round %d: got %v, and done is %v", round, err, f.Done(task))
		}
		f.Discard(task)
	}
}

func TestOnlyTheSameJobResumes(t *testing.T) {
	dir := t.TempDir()
	f := begin(t, dir, manifest)
	put(f, Task{"first", 1}, []byte("one"))
	put(f, Task{"first", 1}, []byte("a later attempt"))
	put(f, Task{"second", 0}, nil)
	if _, err := Claim(dir); err == nil {
		t.Error("two runs share the folder")
	}
	f.Close()

	f = begin(t, dir, manifest)
	if got := slices.Concat(f.Pending()...); !slices.Equal(got, []Task{{"first", 0}, {"second", 0}}) {
		t.Errorf("pending: %v", got)
	}
	if got := must(get(must(Attach(dir)), Task{"first", 1})); string(got) != "one" {
		t.Errorf("the piece holds %q", got)
	}
	f.Close()

	f = begin(t, dir, Manifest{Pin: "b", Stages: manifest.Stages})
	if f.Done(Task{"first", 1}) {
		t.Error("a piece of another job was kept")
	}
}

func TestRemoveLeavesWhatIsNotOurs(t *testing.T) {
	existing := t.TempDir()
	must(0, os.WriteFile(filepath.Join(existing, "mine"), nil, 0o600))
	for _, dir := range []string{existing, filepath.Join(existing, "new", "newer")} {
		f := begin(t, dir, manifest)
		put(f, Task{"first", 0}, nil)
		must(0, f.Remove())
		if left := must(os.ReadDir(existing)); len(left) != 1 || left[0].Name() != "mine" {
			t.Errorf("%s: left %v", dir, left)
		}
	}
}

func TestOtherFilesInOurFolderAreSafe(t *testing.T) {
	dir := t.TempDir()
	f, mine := begin(t, dir, manifest), filepath.Join(dir, FolderName, "clean.txt")
	must(0, os.WriteFile(mine, nil, 0o600))
	must(0, f.Remove())
	if !exists(mine) {
		t.Error("the file is gone")
	}
	if _, err := Claim(dir); err == nil {
		t.Error("a folder of other files was taken for a job's")
	}
}
