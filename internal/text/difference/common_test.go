package difference

import (
	"math/rand/v2"
	"testing"
)

func TestCommonWordsAreTheMost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var c commonWords
	for range 200 {
		some := func() (words []uint64) {
			for range random.IntN(200) {
				words = append(words, uint64(random.IntN(9))<<random.IntN(2))
			}
			return words
		}
		a, b := some(), some()
		c.measure(a, b)
		below, longest := make([]int, len(b)+1), make([]int, len(b)+1)
		for i := len(a) - 1; i >= 0; i-- {
			below, longest = longest, below
			for j := len(b) - 1; j >= 0; j-- {
				longest[j] = max(below[j], longest[j+1])
				if a[i] == b[j] {
					longest[j] = below[j+1] + 1
				}
				if c.canSpare(i, j) != (longest[j] == below[j]) {
					t.Fatalf("%v and %v at %d, %d", a, b, i, j)
				}
			}
		}
	}
}
