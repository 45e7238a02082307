package work

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const temporaryFolderPrefix = "." + FolderName + "-"

// Temporary claims a new folder in parent, for a job that nobody will resume.
func Temporary(parent string) (*Folder, error) {
	dir, err := os.MkdirTemp(parent, temporaryFolderPrefix)
	if err != nil {
		return nil, folderIn(parent).cannotWrite(err)
	}
	f, err := Claim(dir)
	if err == nil {
		err = f.markMade(1)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return f, err
}

// Sweep removes the temporary folders that killed runs have left in parent. It
// leaves those of running jobs and of other users.
func Sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if entry.IsDir() && isTemporary(entry.Name()) {
			removeAbandoned(filepath.Join(parent, entry.Name()))
		}
	}
}

// isTemporary tells the names that Temporary gives from those that a user chose.
func isTemporary(name string) bool {
	number, hasPrefix := strings.CutPrefix(name, temporaryFolderPrefix)
	_, err := strconv.ParseUint(number, 10, 64)
	return hasPrefix && err == nil
}

func removeAbandoned(dir string) {
	// The mark is made under the lock, so a run that is only starting has none.
	made, err := os.Stat(folderIn(dir).file(madeName))
	if err != nil || !isPrivate(made) {
		return
	}
	f, err := Claim(dir)
	if err != nil {
		return
	}
	defer f.Close()
	if f.lock.Locked() {
		_ = f.Remove()
	}
}
