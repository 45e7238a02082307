package pick

import (
	"slices"
	"testing"
)

func TestDifferentTuplesGiveDifferentTexts(t *testing.T) {
	letters := []string{"", "a", "\x1f", separatorPicture, escapePicture}
	var cells []string
	for _, a := range letters {
		for _, b := range letters {
			cells = append(cells, a+b)
		}
	}
	slices.Sort(cells)
	cells = slices.Compact(cells)
	seen := map[string][3]string{}
	for i := range len(cells) * len(cells) * len(cells) {
		three := [3]string{cells[i%len(cells)], cells[i/len(cells)%len(cells)], cells[i/len(cells)/len(cells)]}
		var joiner tuple
		for _, cell := range three {
			joiner.add([]byte(cell))
		}
		joined := string(joiner.text())
		if other, taken := seen[joined]; taken {
			t.Fatalf("%q and %q both give %q", other, three, joined)
		}
		seen[joined] = three
	}
}
