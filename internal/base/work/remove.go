package work

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// The names of the files that a job makes. Nothing else is ever deleted.
const (
	piecePattern     = `[a-z]+\.\d+\` + pieceSuffix
	temporaryPattern = temporaryPrefix + `\d+`
	logPattern       = `[a-z]+-[\d_]+\.log|task\.sh|redo`
)

// Remove closes the folder and deletes all that the job has put there.
func (f *Folder) Remove() error {
	made, _ := os.ReadFile(f.file(madeName))
	_ = os.Remove(f.file(manifestName)) // first, so that no task starts on what remains
	f.Close()
	var err error
	// A task may still have been making a file.
	for attempt := 0; attempt < 3 && exists(f.path); attempt++ {
		err = cmp.Or(removeAll(f.file(logsName), logPattern), removeAll(f.path, piecePattern+"|"+temporaryPattern))
		// The marks go last: if we are killed before, Sweep knows the folder by them.
		if err == nil {
			err = removeAll(f.path, madeName+"|"+lockName)
		}
		// A folder stays if the user has put something there.
		_, _ = os.Remove(f.file(logsName)), os.Remove(f.path)
	}
	for dir := filepath.Clean(f.dir); len(made) > 0 && os.Remove(dir) == nil; dir = filepath.Dir(dir) {
		made = made[1:]
	}
	return err
}

// removeAll deletes the files of a folder whose names match.
func removeAll(dir, pattern string) (first error) {
	entries, _ := os.ReadDir(dir)
	ours := regexp.MustCompile("^(" + pattern + ")$")
	for _, entry := range entries {
		if !ours.MatchString(entry.Name()) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, entry.Name())); !errors.Is(err, fs.ErrNotExist) {
			first = cmp.Or(first, err)
		}
	}
	return first
}
