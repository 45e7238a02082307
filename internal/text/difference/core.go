package difference

import (
	"slices"

	"github.com/neardup/neardup/internal/text/normalize"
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
	lesser, greater := ordered(a[start:len(a)-end], b[start:len(b)-end])
	return Core{Opening: start == 0, Ending: end == 0, Lesser: lesser.String(), Greater: greater.String()}
}

// Remainders returns the parts of the texts that make their Core.
func Remainders(a, b normalize.Text) (lesser, greater normalize.Text) {
	start, end := commonEnds(a, b)
	return ordered(a[start:len(a)-end], b[start:len(b)-end])
}

func ordered(a, b normalize.Text) (lesser, greater normalize.Text) {
	if slices.CompareFunc(a, b, func(x, y normalize.Char) int { return int(x.Rune() - y.Rune()) }) > 0 {
		return b, a
	}
	return a, b
}
