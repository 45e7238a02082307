//go:build !unix

package source

// dropPages leaves it to the system, which takes back mapped pages as it needs them.
func dropPages([]byte) {}
