package difference

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/text/normalize"
)

// Core is what remains of two texts without their common start and end, and
// where it lies. Pairs with equal Cores differ in the same way.
type Core struct {
	Opening, Ending bool   // it reaches the start of the texts, or their end
	Anywhere        bool   // it stands for the same remainders at any place; see WithoutPlace
	Lesser, Greater string // the two remainders, in an order of their own; an empty one is Lesser
}

// CoreOf returns the Core of two texts, in either order.
func CoreOf(a, b normalize.Text) Core {
	start, end := CommonEnds(a, b)
	lesser, greater := ordered(a[start:len(a)-end], b[start:len(b)-end])
	return Core{Opening: start == 0, Ending: end == 0, Lesser: lesser.String(), Greater: greater.String()}
}

// WithoutPlace returns what the Cores of one edit have in common, wherever it is made.
func (c Core) WithoutPlace() Core {
	// A word takes the space after it with it, but the last word the space before it.
	a, b := strings.TrimSpace(c.Lesser), strings.TrimSpace(c.Greater)
	return Core{Anywhere: true, Lesser: min(a, b), Greater: max(a, b)}
}

func ordered(a, b normalize.Text) (lesser, greater normalize.Text) {
	if slices.CompareFunc(a, b, func(x, y normalize.Char) int { return int(x.Rune() - y.Rune()) }) > 0 {
		return b, a
	}
	return a, b
}
