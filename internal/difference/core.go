package difference

import (
	"slices"

	"github.com/neardup/neardup/internal/normalize"
)

// Core is what remains of two texts without their common start and end, and
// where it lies. Pairs with equal Cores differ in the same way.
type Core struct {
	Opening, Ending bool   // it reaches the start of the texts, or their end
	Lesser, Greater string // the two remainders, in an order of their own; an empty one is Lesser
}

// CoreOf returns the Core of two texts, in either order.
func CoreOf(a, b normalize.Text) Core {
	start, end := commonEnds(a, b)
	a, b = a[start:len(a)-end], b[start:len(b)-end]
	if slices.CompareFunc(a, b, func(x, y normalize.Char) int { return int(x.Rune() - y.Rune()) }) > 0 {
		a, b = b, a
	}
	return Core{Opening: start == 0, Ending: end == 0, Lesser: a.String(), Greater: b.String()}
}
