package publish

import (
	"cmp"
	"io/fs"
	"os"
)

// Privacy says who must not read a new file, because they cannot read the files
// that its texts come from. The zero value leaves that to the umask.
type Privacy struct {
	denied fs.FileMode
	group  uint32 // if others are denied and the group is not, the one group that may read
}

const (
	groupBits fs.FileMode = 0o070
	otherBits fs.FileMode = 0o007
)

// PrivacyOf shuts out whoever cannot read a file.
func PrivacyOf(info fs.FileInfo) Privacy { return Privacy{}.and(info) }

// and also shuts out whoever cannot read info, if that is a regular file.
func (p Privacy) and(info fs.FileInfo) Privacy {
	switch {
	case info == nil || !info.Mode().IsRegular() || info.Mode()&0o044 == 0o044:
		return p
	case info.Mode()&0o040 == 0:
		return Privacy{denied: groupBits | otherBits}
	}
	return Privacy{p.deniedIn(info) | otherBits, groupOf(info)}
}

// deniedIn returns the permissions that a file must lack, given its group.
func (p Privacy) deniedIn(info fs.FileInfo) fs.FileMode {
	if p.denied != 0 && groupOf(info) != p.group {
		return p.denied | groupBits
	}
	return p.denied
}

// Create makes a file that does not exist yet, and opens it for writing.
func (p Privacy) Create(name string) (*os.File, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666&^p.denied)
	if err != nil || p.denied != otherBits {
		return f, err
	}
	info, err := f.Stat()
	if err == nil && p.deniedIn(info) == p.denied {
		return f, nil
	}
	// It fell to another group. A chmod would not shut out someone who has it open.
	if err := cmp.Or(err, f.Close(), os.Remove(name)); err != nil {
		return nil, err
	}
	return Privacy{denied: groupBits | otherBits}.Create(name)
}
