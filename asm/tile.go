package asm

// The shape of a Tile.
const (
	TileRows  = 2048
	TileLanes = 512
)

// TileLine has a bit for each lane of a Tile.
type TileLine [TileLanes / 64]uint64

// Tile holds many sets, one to a lane, so that one step compares a member with them all.
// The bit of a lane is set in each row that its set lacks.
type Tile [TileRows]TileLine

// TileStep is how many rows Lacking takes at once.
const TileStep = 8

// MostLacking is the highest limit that Lacking can count to.
const MostLacking = 1<<counterBits - 1

// counterBits is the width of each lane's counter.
const counterBits = 8

// Lacking finds the lanes that lack at most so many of the rows, and reports whether there
// are any. The rows must be a whole number of steps, and are taken modulo TileRows. It stops
// as soon as no lane is left, so the rows that most lanes lack should come first.
func (k Kernel) Lacking(lanes *TileLine, t *Tile, rows []uint16, most uint8) bool {
	rows = rows[:len(rows)/TileStep*TileStep]
	start := &counterStarts[most]
	switch {
	case len(rows) == 0 || !k.hasAVX2():
		return lackingGo(lanes, t, rows, start)
	case k == AVX512:
		return lackingAVX512(lanes, t, rows, start)
	default:
		return lackingAVX2(lanes, t, rows, start)
	}
}

// counters has a word for each bit of the counters of some lanes, the lowest first.
type counters [counterBits]uint64

// counterStarts has, for each limit, counters that overflow once they pass it.
var counterStarts = func() (starts [MostLacking + 1]counters) {
	for most := range starts {
		for bit := range counterBits {
			starts[most][bit] = -uint64((MostLacking - most) >> bit & 1)
		}
	}
	return starts
}()

// addTwo adds two bits to a counter's bit in each lane, and returns the new bit and the carry.
func addTwo(bit, a, b uint64) (sum, carry uint64) {
	either := a ^ b
	return bit ^ either, a&b | bit&either
}

func lackingGo(lanes *TileLine, t *Tile, rows []uint16, start *counters) bool {
	var left uint64
	for word := range lanes {
		c, over := *start, uint64(0)
		for step := rows; len(step) >= TileStep && over != ^uint64(0); step = step[TileStep:] {
			row := func(k int) uint64 { return t[step[k]%TileRows][word] }
			var twosA, twosB, foursA, foursB, carry uint64
			c[0], twosA = addTwo(c[0], row(0), row(1))
			c[0], twosB = addTwo(c[0], row(2), row(3))
			c[1], foursA = addTwo(c[1], twosA, twosB)
			c[0], twosA = addTwo(c[0], row(4), row(5))
			c[0], twosB = addTwo(c[0], row(6), row(7))
			c[1], foursB = addTwo(c[1], twosA, twosB)
			c[2], carry = addTwo(c[2], foursA, foursB)
			for bit := 3; bit < counterBits; bit++ {
				c[bit], carry = c[bit]^carry, c[bit]&carry
			}
			over |= carry
		}
		lanes[word] = ^over
		left |= ^over
	}
	return left != 0
}
