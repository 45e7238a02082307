package index

import (
	"errors"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/text/record"
)

// decisions finds those on pairs and on records by the folds of their texts. What they
// mean for a shortlist is left to package decision.
type decisions struct {
	all    []decision.Decision
	folds  [][2]uint32        // the keys of each decision's texts
	byFold map[uint32][]int32 // indexes into all
}

func newDecisions(reading *record.Source, all []decision.Decision) (decisions, error) {
	d := decisions{slices.Clone(all), make([][2]uint32, len(all)), map[uint32][]int32{}}
	sides := make(record.List, 2)
	reader := reading.Of(sides, 0, 1).Reader(0)
	for i := range all {
		sides[0].Text, sides[1].Text = all[i].A, all[i].B
		for side := range sides {
			fold, err := reader.Fold(side)
			if err != nil {
				return decisions{}, fmt.Errorf("decision at index %d: %w", i, errors.Unwrap(err))
			}
			d.folds[i][side] = collapse.Key(fold)
		}
		for _, key := range slices.Compact(slices.Clone(d.folds[i][:])) {
			if key != 0 && !all[i].IsWide() {
				d.byFold[key] = append(d.byFold[key], int32(i))
			}
		}
	}
	return d, nil
}

// appendPartners appends the folds of the texts that decisions name together with a fold.
func (d *decisions) appendPartners(folds []uint32, fold uint32) []uint32 {
	for _, i := range d.byFold[fold] {
		folds = append(folds, d.folds[i][:]...)
	}
	return folds
}

// among returns, in their order, the decisions that can bear on the records with some folds, which ascend.
func (d *decisions) among(folds []uint32) (found []decision.Decision) {
	var indexes []int32
	for _, fold := range folds {
		for _, i := range d.byFold[fold] {
			_, hasB := slices.BinarySearch(folds, d.folds[i][1])
			if d.folds[i][0] == fold && (hasB || d.all[i].OnRecord) {
				indexes = append(indexes, i)
			}
		}
	}
	slices.Sort(indexes)
	for _, i := range indexes {
		found = append(found, d.all[i])
	}
	return found
}
