//go:build !unix

package publish

import (
	"io/fs"
	"os"
	"path/filepath"
)

// fileKey is equal for any two names of one file, and seldom otherwise.
func fileKey(info fs.FileInfo) uint64 { return uint64(info.ModTime().UnixNano() ^ info.Size()) }

func groupOf(fs.FileInfo) uint32 { return 0 }

func mayWrite(string) bool { return true }

func copyOwner(*os.File, fs.FileInfo) {}

func absolute(path string) (string, error) { return filepath.Abs(path) }
