package format

import "github.com/neardup/neardup/internal/corpus/batch"

// A Selection tells a writer about the records from one up to another. It is called
// from many goroutines, for modest ranges that roughly ascend.
type Selection func(from, to int) (Selected, error)

// Selected answers for the records of one range, on one goroutine.
type Selected struct {
	// Keep says whether a record is written. WriteAnnotated does not ask.
	Keep func(i int) bool
	// Values appends a record's value for each column that WriteAnnotated adds.
	Values func(i int, dst []string) []string
}

// mostSelected is the longest range that a Selection is asked about.
const mostSelected = batch.MaxRows / 64 * 64

// Each visits the records from one up to another in ranges of a modest length.
// That of all but the last is a multiple of 64, so a bit for each record fills whole words.
func (s Selection) Each(from, to int, visit func(from, to int, selected Selected) error) error {
	for ; from < to; from += mostSelected {
		end := min(to, from+mostSelected)
		selected, err := s(from, end)
		if err == nil {
			err = visit(from, end, selected)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// FirstKept returns to if no record is.
func (s Selection) FirstKept(from, to int) (int, error) {
	for step := 1; from < to; step = min(16*step, mostSelected) {
		end := min(to, from+step)
		selected, err := s(from, end)
		if err != nil {
			return 0, err
		}
		for ; from < end; from++ {
			if selected.Keep(from) {
				return from, nil
			}
		}
	}
	return to, nil
}

// KeepingAll returns the selection with its values alone.
func (s Selection) KeepingAll() Selection {
	return func(from, to int) (Selected, error) {
		selected, err := s(from, to)
		selected.Keep = func(int) bool { return true }
		return selected, err
	}
}
