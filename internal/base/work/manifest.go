package work

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/cespare/xxhash/v2"
)

const manifestName = "manifest.json"

// Manifest says what a job is.
type Manifest struct {
	// Pin is a hash of all that the pieces depend on: inputs, settings and program.
	Pin    string  `json:"pin"`
	Stages []Stage `json:"stages"`
	// Job is what a task needs to know to do its part.
	Job []byte `json:"job"`
}

// Stage is a set of tasks that need only the stages before it.
type Stage struct {
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
}

// Task is one of a stage's tasks, counted from 0.
type Task struct {
	Stage string
	Index int
}

func (t Task) String() string { return fmt.Sprintf("%s.%d", t.Stage, t.Index) }

// Spool is the stage of the pieces that hold what came from pipes. They are
// written ahead of the manifest, which pins their contents.
const Spool = "spool"

type storedManifest struct {
	Manifest
	Checksum uint64 `json:"checksum,string"`
}

func (m Manifest) checksum() uint64 { return xxhash.Sum64(fmt.Append(nil, m)) }

func (f *Folder) readManifest() (Manifest, error) {
	var stored storedManifest
	text, err := os.ReadFile(f.file(manifestName))
	if err == nil && (json.Unmarshal(text, &stored) != nil || stored.Checksum != stored.checksum()) {
		err = fmt.Errorf("%s is damaged; run the command that started the job again", f.file(manifestName))
	}
	return stored.Manifest, err
}

// Begin makes m the folder's job. It keeps the pieces of an earlier run with the
// same pin, and reports whether it found and deleted those of another.
func (f *Folder) Begin(m Manifest) (stale bool, err error) {
	earlier, unreadable := f.readManifest()
	stale = unreadable == nil && (earlier.Pin != m.Pin || !slices.Equal(earlier.Stages, m.Stages))
	_ = removeAll(f.path, temporaryPattern)
	if stale { // a stale piece that stays fails its checksums
		for _, stage := range earlier.Stages {
			_ = removeAll(f.path, regexp.QuoteMeta(stage.Name)+`\.\d+\`+pieceSuffix)
		}
	}
	f.Manifest = m
	text, _ := json.MarshalIndent(storedManifest{m, m.checksum()}, "", "  ") // of strings and numbers
	file, err := f.Scratch()
	if err != nil {
		return false, err
	}
	defer file.Close()
	_, err = file.WriteAt(append(text, '\n'), 0)
	if err = cmp.Or(err, f.cannotWrite(file.file.Close())); err != nil {
		return false, err
	}
	return stale, f.cannotWrite(os.Rename(file.file.Name(), f.file(manifestName)))
}

// Has reports whether the job has such a task.
func (m Manifest) Has(t Task) bool {
	return slices.ContainsFunc(m.Stages, func(s Stage) bool {
		return s.Name == t.Stage && 0 <= t.Index && t.Index < s.Tasks
	})
}

// Done reports whether a task has left its piece.
func (f *Folder) Done(t Task) bool {
	_, err := os.Stat(f.pathOf(t))
	return err == nil
}

// Pending returns the tasks that have yet to run, stage by stage. It deletes the
// pieces of all stages after the first unfinished one: they were made from a
// piece that is gone, and may not fit the one that takes its place.
func (f *Folder) Pending() (stages [][]Task) {
	for _, stage := range f.Stages {
		var tasks []Task
		for i := range stage.Tasks {
			t := Task{stage.Name, i}
			if len(stages) > 0 {
				f.Discard(t)
			}
			if !f.Done(t) {
				f.forget(t)
				tasks = append(tasks, t)
			}
		}
		if tasks != nil {
			stages = append(stages, tasks)
		}
	}
	return stages
}

// IsBlank reports whether the folder has no job yet, of this run or an earlier one.
func (f *Folder) IsBlank() bool {
	_, err := os.Stat(f.file(manifestName))
	return err != nil
}
