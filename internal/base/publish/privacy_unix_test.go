//go:build unix

package publish

import (
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func TestPrivacy(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	type modes map[string]fs.FileMode
	for name, c := range map[string]struct{ before, after modes }{
		"a read-only source": {modes{"in": 0o444, "config": 0o600, "summary": 0o600}, modes{"out": 0o644, "report": 0o644, "summary": 0o600}},
		"the umask":          {modes{"in": 0o777}, modes{"out": 0o644}},
		"a private source":   {modes{"in": 0o400}, modes{"out": 0o600, "report": 0o600, "companion": 0o600, "summary": 0o644}},
		"a group's source":   {modes{"in": 0o640}, modes{"out": 0o640}},
		"a private output":   {modes{"in": 0o644, "out": 0o600}, modes{"report": 0o600, "companion": 0o600}},
		"a shared output":    {modes{"in": 0o600, "out": 0o664}, modes{"out": 0o664, "report": 0o600}},
		"a private report":   {modes{"report": 0o600, "companion": 0o644}, modes{"companion": 0o600}},
		"a shared report":    {modes{"in": 0o600, "report": 0o660, "companion": 0o660}, modes{"companion": 0o660}},
		"a new report":       {modes{"in": 0o600, "companion": 0o644}, modes{"report": 0o600, "companion": 0o600}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for path, mode := range c.before {
				must(t, os.WriteFile(path, nil, mode))
				must(t, os.Chmod(path, mode))
			}
			outputs := []string{"companion", "report", "out", "summary"}
			s, err := Prepare(outputs, Options{Inputs: []string{"config"}, Sources: []string{"in"}, Public: "summary", Followers: map[string]string{"companion": "report"}})
			must(t, err)
			for _, path := range outputs {
				must(t, s.Write(path, func(io.Writer) error { return nil }))
			}
			must(t, s.Commit())
			for path, want := range c.after {
				info, err := os.Stat(path)
				must(t, err)
				if info.Mode() != want {
					t.Errorf("%s has the mode %v, want %v", path, info.Mode(), want)
				}
			}
		})
	}
}

func TestAnotherGroupIsShutOut(t *testing.T) {
	t.Chdir(t.TempDir())
	folder, err := os.Stat(".")
	must(t, err)
	f, err := Privacy{otherBits, groupOf(folder) + 1}.Create("out")
	must(t, err)
	must(t, f.Close())
	info, err := os.Stat("out")
	must(t, err)
	if info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
