// Package keep says which of several matching records stays.
package keep

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// Order says which record stays. The zero value keeps the first record.
type Order struct {
	Kind   string
	Column string // for the kinds max and min
}

// Plain lists the kinds that need no column.
var Plain = []string{"first", "last", "longest", "shortest", Commonest}

// Set reads an order as String gives it.
func (o *Order) Set(s string) error {
	kind, column, _ := strings.Cut(s, ":")
	if !slices.Contains(Plain, s) && (kind != "max" && kind != "min" || column == "") {
		return errors.New("must be first, last, longest, shortest, commonest, max:COL or min:COL")
	}
	*o = Order{kind, column}
	return nil
}

func (o Order) String() string {
	switch {
	case o.Column != "":
		return o.Kind + ":" + o.Column
	case o.Kind == "":
		return "first"
	}
	return o.Kind
}

// Reorders reports whether the order is another than the input's.
func (o Order) Reorders() bool { return o.String() != "first" }

// Sign is 1 if the greater value stays, and -1 if the lesser does.
func (o Order) Sign() float64 {
	if o.Kind == "shortest" || o.Kind == "min" {
		return -1
	}
	return 1
}

// Priority ranks record i under an order that reorders, has no column and is not Commonest.
func (o Order) Priority(i int, text string) float64 {
	if o.Kind == "last" {
		return float64(i)
	}
	return o.Sign() * float64(utf8.RuneCountInString(text))
}

// Records are those of a job in memory.
type Records interface {
	Text(i int) string
	// Ranks orders them by the column.
	Ranks(context.Context) ([]float64, error)
}

// Of returns engine.Options.Priority for records in memory, under any order but Commonest.
func (o Order) Of(ctx context.Context, records Records) (func(i int) float64, error) {
	switch {
	case o.Column != "":
		ranks, err := records.Ranks(ctx)
		return func(i int) float64 { return o.Sign() * ranks[i] }, err
	case o.Reorders():
		return func(i int) float64 { return o.Priority(i, records.Text(i)) }, nil
	}
	return nil, nil
}
