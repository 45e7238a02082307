//go:build !linux

package publish

import "os"

func withWriteBack(f *os.File) file { return f }

func copyACL(*os.File, string) {}
