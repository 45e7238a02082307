package publish

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is the longest chain of symbolic links that Linux follows.
const maxLinks = 40

// IsStream reports whether path is "-", a pipe, a device or an open descriptor
// such as /dev/stdout. A stream is written in place, and never renamed.
func IsStream(path string) bool {
	o, _, err := resolver{}.locate(path, os.Stdout)
	return err == nil && o.isStream()
}

// resolver remembers the real path of each folder, since a set of many files
// has few folders.
type resolver map[string]string

// locate finds where the bytes for path would go, and what is there now: info
// is nil if nothing is.
func (r resolver) locate(path string, stdout *os.File) (o *output, info fs.FileInfo, err error) {
	o = &output{path: path}
	if path == "-" {
		o.stdio = stdout
	} else {
		o.target, err = r.follow(path)
	}
	if err != nil {
		return nil, nil, err
	}
	if isDescriptor(o.target) {
		// Opened anew, these two would lose their position in a redirected file.
		o.stdio = map[string]*os.File{"1": stdout, "2": os.Stderr}[filepath.Base(o.target)]
		o.target = ""
	}
	if o.stdio != nil {
		info, err = o.stdio.Stat()
	} else {
		info, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && !o.isStream():
		return o, nil, nil
	case err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice|fs.ModeSocket) != 0:
		o.target = ""
	}
	return o, info, err
}

// follow is filepath.EvalSymlinks for a path that may not exist yet. It cleans
// no path before resolving it, since link/.. is not the link's own folder.
func (r resolver) follow(path string) (string, error) {
	if path == "" {
		return "", errNoName
	}
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := r.realFolder(folder)
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if isDescriptor(path) {
			return path, nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // no link; Stat reports any other trouble
		}
		path = link
		if !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link
		}
	}
	return "", syscall.ELOOP
}

func (r resolver) realFolder(folder string) (resolved string, err error) {
	if resolved, ok := r[folder]; ok {
		return resolved, nil
	}
	if strings.HasPrefix(folder, `\\.\`) {
		return folder, nil // Windows devices and pipes lie in no real folder
	}
	resolved, err = absolute(folder)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err == nil {
		r[folder] = resolved
	}
	return resolved, err
}

// isDescriptor recognises where /dev/stdout and /dev/fd/N lead.
func isDescriptor(resolved string) bool {
	folder, _ := filepath.Split(resolved)
	return folder == "/dev/fd/" || strings.HasPrefix(folder, "/proc/") && strings.HasSuffix(folder, "/fd/")
}
