package publish

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Options describes the rest of the run.
type Options struct {
	// Inputs are the files that the run reads, "-" for Stdin.
	Inputs []string
	// Sources are the inputs whose texts go into the outputs. Nobody may read a
	// new output who cannot read them, and every output that exists already.
	Sources []string
	// Public is an output that holds no texts, and so is outside that rule.
	Public string
	// Followers maps an output to another. Even if it exists already, nobody may
	// read it who cannot read the other.
	Followers map[string]string
	// Folders are made, along with any folders that outputs need in them.
	Folders []string
	// Stdin and Stdout default to those of the process.
	Stdin, Stdout *os.File
}

// Prepare checks that every output can be written, and that none is an input
// or another output. The outputs are listed in the order of publication, with
// "-" for Stdout. The caller must end the set with Commit or Abort.
func Prepare(outputs []string, opts Options) (*Set, error) {
	return prepare(realDisk{}, outputs, opts)
}

func prepare(d disk, outputs []string, opts Options) (*Set, error) {
	opts.Stdin, opts.Stdout = cmp.Or(opts.Stdin, os.Stdin), cmp.Or(opts.Stdout, os.Stdout)
	s := &Set{disk: d, byPath: make(map[string]*output, len(outputs)), names: newTemporaryNames()}
	s.running, s.stop = context.WithCancelCause(context.Background())
	var err error
	for _, root := range opts.Folders {
		err = cmp.Or(err, s.makeFolders(outputs, root))
	}
	if err == nil {
		err = s.addOutputs(outputs, opts)
	}
	if err == nil {
		err = s.checkFolders()
	}
	if err != nil {
		return nil, s.fail(err)
	}
	return s, nil
}

// makeFolders comes first, so that an output in the way of another's folder is
// caught like any output that is a folder.
func (s *Set) makeFolders(outputs []string, root string) error {
	if err := s.makeFolder(filepath.Clean(root)); err != nil {
		return cannotWrite(root, err)
	}
	seen := map[string]bool{}
	for _, path := range outputs {
		folder := filepath.Dir(path)
		if seen[folder] {
			continue
		}
		seen[folder] = true
		if isWithin(root, folder) {
			if err := s.makeFolder(folder); err != nil {
				return cannotWrite(path, err)
			}
		}
	}
	return nil
}

func isWithin(root, folder string) bool {
	root, rootErr := filepath.Abs(root)
	folder, folderErr := filepath.Abs(folder)
	below, err := filepath.Rel(root, folder)
	return cmp.Or(rootErr, folderErr, err) == nil && filepath.IsLocal(below)
}

// makeFolder is os.MkdirAll with a record of what it made.
func (s *Set) makeFolder(folder string) error {
	info, err := os.Stat(folder)
	if err == nil && !info.IsDir() {
		return errNotFolder
	}
	if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
		return err
	}
	if err := s.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := s.disk.mkdir(folder); errors.Is(err, fs.ErrExist) {
		return nil // another run was quicker
	} else if err != nil {
		return err
	}
	s.madeFolders = append(s.madeFolders, folder)
	return nil
}

func (s *Set) addOutputs(outputs []string, opts Options) error {
	taken, privacy := claimInputs(opts)
	links, existing := resolver{}, map[string]fs.FileInfo{}
	for _, path := range outputs {
		o, info, err := links.locate(path, opts.Stdout)
		if err != nil {
			return cannotWrite(path, err)
		}
		if err := taken.claimOutput(o, info); err != nil {
			return err
		}
		if info != nil && o.stdio == nil {
			if err := checkWritable(path, info); err != nil {
				return cannotWrite(path, err)
			}
		}
		s.byPath[path] = o
		if info != nil && path != opts.Public {
			existing[path], privacy = info, privacy.and(info)
		}
		if !o.isStream() {
			s.files = append(s.files, o)
		}
	}
	for _, o := range s.files {
		switch leader, follows := opts.Followers[o.path]; {
		case o.path == opts.Public:
		case existing[o.path] == nil, follows && existing[leader] == nil:
			o.privacy = privacy
		case follows:
			o.privacy = PrivacyOf(existing[leader])
		}
	}
	return nil
}

// checkWritable honours a read-only mark even for root, and although a rename
// would not need the permission.
func checkWritable(path string, info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return errFolder
	case info.Mode().IsRegular() && info.Mode().Perm()&0o222 == 0, !mayWrite(path):
		return errReadOnly
	}
	return nil
}

// checkFolders sweeps each folder and tries a temporary in it, which is the
// only sure test of permissions, mounts and quotas.
func (s *Set) checkFolders() error {
	seen := map[string]bool{}
	for _, o := range s.files {
		folder := filepath.Dir(o.target)
		if seen[folder] {
			continue
		}
		seen[folder] = true
		s.names.sweep(folder)
		probe := s.names.beside(o.target)
		f, err := s.disk.create(probe, "", Privacy{})
		if err == nil {
			err = cmp.Or(f.Close(), s.disk.remove(probe))
		}
		if err != nil {
			return cannotWrite(o.path, err)
		}
	}
	return nil
}
