package asm

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

func TestDecode(t *testing.T) {
	good := []string{"a", "\x00", "\x7f", "sixteen letters.", "\u0080", "é", "\u07ff", "\u0800", "中", "\uffff"}
	bad := []string{"\x80", "\xbf", "\xc0\x80", "\xc1\xbf", "\xc3", "\xe0\x9f\xbf", "\xe4", "\xe4\xb8", "\xf0", "\xf4\x8f\xbf", "\xff", "😀"}
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		page, room := guarded[byte](t, os.Getpagesize()), guarded[uint16](t, 1024)
		for range 200_000 {
			var s string
			for range random.IntN(24) {
				if random.IntN(16) == 0 {
					s += bad[random.IntN(len(bad))]
				} else {
					s += good[random.IntN(len(good))]
				}
			}
			// The text ends near the unreadable page, ahead of bytes that would continue it.
			placed := s + strings.Repeat("\xb8", random.IntN(3*DecodeWidth))
			at := page[len(page)-len(placed):]
			copy(at, placed)
			points := room[len(room)-len(s)-DecodeWidth:]
			n := k.Decode(points, unsafe.String(unsafe.SliceData(at), len(s)))

			want := utf16.Encode([]rune(s))
			if !utf8.ValidString(s) || len(want) > utf8.RuneCountInString(s) {
				if n != -1 {
					t.Fatalf("%q was not refused", s)
				}
			} else if n < 0 || !slices.Equal(points[:n], want) {
				t.Fatalf("%q: got %d of %x", s, n, points)
			}
		}
	})
}

func TestWhere(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for room := range 2 * WhereWidth {
			words := fill(random, guarded[uint32](t, room+1))[:random.IntN(room+2)]
			mask := uint32(1)<<random.IntN(32) | 1<<random.IntN(32)
			value := random.Uint32() & mask
			var want uint64
			for i, word := range words {
				if word&mask == value {
					want |= 1 << i
				}
			}
			if got := k.Where(words, mask, value); got != want {
				t.Fatalf("%d words: got %x, want %x", len(words), got, want)
			}
		}
	})
}
