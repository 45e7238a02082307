package publish

import (
	"bytes"
	"encoding/binary"
	"testing"

	"golang.org/x/sys/unix"
)

func TestACLIsKept(t *testing.T) {
	enter(t, tree{"clean": "old"})
	type entry struct {
		Tag, Permissions uint16
		ID               int32
	}
	// user::rw, user:1234:r, group::none, mask::r, other::none
	acl, err := binary.Append([]byte{2, 0, 0, 0}, binary.LittleEndian, []entry{{1, 6, -1}, {2, 4, 1234}, {4, 0, -1}, {16, 4, -1}, {32, 0, -1}})
	must(t, err)
	if err := unix.Setxattr("clean", aclAttribute, acl, 0); err != nil {
		t.Skip("no access lists here:", err)
	}
	must(t, run(realDisk{}, Options{}, "clean"))
	got := make([]byte, len(acl))
	if _, err := unix.Getxattr("clean", aclAttribute, got); err != nil || !bytes.Equal(got, acl) {
		t.Fatalf("got %v, %v, want %v", got, err, acl)
	}
}
