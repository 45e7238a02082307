package work

import (
	"os"
	"path/filepath"
	"strings"
)

const temporaryFolderPrefix = "." + FolderName + "-"

// Temporary claims a new folder in parent, for a job that nobody will resume. It
// first removes those that killed runs have left there.
func Temporary(parent string) (*Folder, error) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), temporaryFolderPrefix) && entry.IsDir() {
			removeAbandoned(filepath.Join(parent, entry.Name()))
		}
	}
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

func removeAbandoned(dir string) {
	// The mark is made under the lock, so a run that is only starting has none.
	made, err := os.Stat(folderIn(dir).file(madeName))
	if err != nil || !isPrivate(made) {
		return
	}
	if f, err := Claim(dir); err == nil && f.lock.Locked() {
		_ = f.Remove()
	}
}
