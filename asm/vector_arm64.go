//go:build !purego

package asm

// Go runs on no arm64 processor without NEON.
var levels = []level{{NEON, func() bool { return true }}}
