package decision

import (
	"github.com/neardup/neardup/internal/text/normalize"
)

// Words is the words that some edits put in or take out. Two texts that differ only
// by those edits have the same residue, which is how they are found. Nil has no edits.
type Words map[uint64]bool

func (w *Words) add(normalForm string) {
	if *w == nil {
		*w = Words{}
	}
	text, _ := normalize.New(normalize.Options{Verbatim: true}).Text(nil, normalForm)
	for hash := range text.WordHashes() {
		(*w)[hash] = true
	}
}

// Residue is a hash of a normal form without these words, and without spaces.
func (w Words) Residue(text normalize.Text) (residue uint64) {
	for hash := range text.WordHashes() {
		if !w[hash] {
			residue = residue*0x9E3779B97F4A7C15 + residue>>32 + hash
		}
	}
	return residue
}
