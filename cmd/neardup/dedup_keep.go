package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/corpus"
)

// keepOrder is the value of --keep.
type keepOrder struct{ given, kind, column string }

// plainOrders need no column.
var plainOrders = []string{"first", "last", "longest", "shortest"}

func (k *keepOrder) set(s string) error {
	kind, column, _ := strings.Cut(s, ":")
	switch {
	case slices.Contains(plainOrders, s), (kind == "max" || kind == "min") && column != "":
		*k = keepOrder{s, kind, column}
		return nil
	}
	return errors.New("must be first, last, longest, shortest, max:COL or min:COL")
}

func (k *keepOrder) priority(ctx context.Context, records *corpus.Corpus) (func(i int) float64, error) {
	sign := 1.0
	if k.kind == "shortest" || k.kind == "min" {
		sign = -1
	}
	switch k.kind {
	case "last":
		return func(i int) float64 { return float64(i) }, nil
	case "longest", "shortest":
		return func(i int) float64 { return sign * float64(utf8.RuneCountInString(records.Text(i))) }, nil
	case "max", "min":
		ranks, err := records.Ranks(ctx)
		return func(i int) float64 { return sign * ranks[i] }, err
	}
	return nil, nil
}
