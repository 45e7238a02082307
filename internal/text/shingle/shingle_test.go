package shingle

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/normalize"
)

func TestWordsAreCutAsWordEndSaysAndHashedApart(t *testing.T) {
	parts := []string{"a", "b", "word", "eightish", strings.Repeat("long", 15), " ", " ", " ", "\n", "'", "1", ".", "中", "\u0301", "\x00"}
	random, decoder := rand.New(rand.NewPCG(1, 2)), normalize.New(normalize.Options{Verbatim: true})
	wordOf := map[uint64]string{}
	for range 20_000 {
		var s strings.Builder
		for range random.IntN(40) {
			s.WriteString(parts[random.IntN(len(parts))])
		}
		text, _ := decoder.Text(nil, s.String())
		var want []uint64
		for i := 0; i < len(text); i = text.WordEnd(i) {
			if word := text[i:text.WordEnd(i)]; !word[0].Is(normalize.Space) {
				alone := (&Cutter{Spec: Spec{Words: true, K: 1}}).tokens(slices.Clip(word))[0]
				if other, met := wordOf[alone]; met && other != word.String() {
					t.Fatalf("%q and %q have one hash", other, word)
				}
				want, wordOf[alone] = append(want, alone), word.String()
			}
		}
		if got := (&Cutter{Spec: Spec{Words: true, K: 1}, Set: Set{Kernel: asm.Best()}}).tokens(text); !slices.Equal(got, want) {
			t.Fatalf("%q: got %x, want %x", text, got, want)
		}
	}
}
