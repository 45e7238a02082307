package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker in `make dist` and `make install`.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "devel")
	}
	return cmp.Or(release, "devel")
}
