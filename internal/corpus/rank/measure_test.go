package rank

import (
	"cmp"
	"math/big"
	"testing"
)

// Numbers that are taken compare as exact fractions do.
func FuzzNumbersAgainstFractions(f *testing.F) {
	f.Add("1234567890123456789", "1.2345678901234567891e18")
	f.Add("-0.000999999999999999999", "-1e-3")
	f.Fuzz(func(t *testing.T, a, b string) {
		x, xOK := readNumber(a)
		y, yOK := readNumber(b)
		if !xOK || !yOK || x.Coarse == 0 || y.Coarse == 0 { // 0 may have any exponent
			return
		}
		exactX, _ := new(big.Rat).SetString(a)
		exactY, _ := new(big.Rat).SetString(b)
		got := cmp.Or(cmp.Compare(x.Coarse, y.Coarse), cmp.Compare(x.Fine, y.Fine))
		if want := exactX.Cmp(exactY); got != want {
			t.Errorf("%s against %s gives %d, want %d", a, b, got, want)
		}
	})
}
