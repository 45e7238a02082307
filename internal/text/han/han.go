// Package han knows the simplified form of each Chinese character, and its sound.
//
// The table is derived from the Unihan database, © Unicode, Inc.; see docs/credits.md.
// It is used where it lies in the program, so it takes no time to load.
package han

import (
	_ "embed" // for the table
	"unicode/utf8"
)

//go:generate go run ./generate /usr/share/unicode table.bin

// The characters that the table covers: all but some very rare ones.
const (
	First = 0x4E00
	Last  = 0x9FFF
	Count = Last - First + 1
)

// AlsoSimplified marks in the table a character that has a simplified form, but that simplified texts use too.
const AlsoSimplified = 1 << 15

// table has two little-endian 16-bit numbers for each character: its simplified form, and its syllable,
// which may have the bit AlsoSimplified.
//
//go:embed table.bin
var table string

func entry(r rune, half int) uint16 {
	at := 4*int(r-First) + 2*half
	return uint16(table[at]) | uint16(table[at+1])<<8
}

// Simplified returns the simplified form of a character, or else the character itself.
func Simplified(r rune) rune {
	if r < First || r > Last {
		return r
	}
	return rune(entry(r, 0))
}

// SimplifiedText is Simplified for each character of a text. It copies only a text that changes.
func SimplifiedText(text string) string {
	var simple []byte
	// All characters of the table take three bytes, of which the first tells them.
	for at := 0; at+2 < len(text); at++ {
		if text[at] < 0xE4 || text[at] > 0xE9 {
			continue
		}
		r := rune(text[at]&0x0F)<<12 | rune(text[at+1]&0x3F)<<6 | rune(text[at+2]&0x3F)
		if other := Simplified(r); other != r {
			if simple == nil {
				simple = []byte(text)
			}
			utf8.EncodeRune(simple[at:at+3], other)
		}
		at += 2
	}
	if simple == nil {
		return text
	}
	return string(simple)
}

// Syllable numbers the commonest Mandarin reading of a character, without its tone. It is 0 if there is none.
func Syllable(r rune) uint16 {
	if r < First || r > Last {
		return 0
	}
	return entry(r, 1) &^ AlsoSimplified
}

// IsTraditional reports whether a character shows a text to be traditional. 乾 and 著 do not.
func IsTraditional(r rune) bool { return Simplified(r) != r && entry(r, 1)&AlsoSimplified == 0 }
