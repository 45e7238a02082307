//go:build !purego

package asm

const vector = NEON

// Go runs on no arm64 processor without NEON.
func vectorSupported() bool { return true }
