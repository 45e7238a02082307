package keep

import (
	"cmp"
	"context"
	"math"
	"slices"
	"testing"

	"github.com/neardup/neardup/internal/base/radix"
)

type records struct{}

func (records) Text(i int) string { return []string{"abcd", "长句子", "ab", "abcde", "xy"}[i] }

func (records) Ranks(context.Context) ([]float64, error) {
	return []float64{math.NaN(), 7, -1, 7, 0}, nil
}

// Length is in characters, a record without a value comes last, and the earlier wins a tie.
func TestWhichRecordsStayFirst(t *testing.T) {
	for name, want := range map[string][]int{
		"last":     {4, 3, 2, 1, 0},
		"longest":  {3, 0, 1, 2, 4},
		"shortest": {2, 4, 1, 0, 3},
		"max:n":    {1, 3, 4, 2, 0},
		"min:n":    {2, 4, 1, 3, 0},
	} {
		var order Order
		if err := order.Set(name); err != nil || order.String() != name {
			t.Fatalf("%s is read as %v, with the error %v", name, order, err)
		}
		priority, _ := order.Of(t.Context(), records{})
		got := []int{0, 1, 2, 3, 4}
		slices.SortStableFunc(got, func(a, b int) int {
			return cmp.Compare(radix.Descending(priority(a)), radix.Descending(priority(b)))
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", name, got, want)
		}
	}
}

func TestTheFirstNeedsNoOrdering(t *testing.T) {
	if priority, _ := new(Order).Of(t.Context(), records{}); priority != nil {
		t.Error("the default has a priority")
	}
}

func TestUnknownOrdersAreRefused(t *testing.T) {
	for _, name := range []string{"", "best", "max", "max:", "first:n"} {
		if new(Order).Set(name) == nil {
			t.Errorf("%q is taken", name)
		}
	}
}
