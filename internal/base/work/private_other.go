//go:build !unix

package work

import "io/fs"

// isPrivate cannot tell here: a folder has the rights of the one that it is in.
func isPrivate(fs.FileInfo) bool { return true }
