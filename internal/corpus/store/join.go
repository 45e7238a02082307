package store

import (
	"reflect"

	"github.com/neardup/neardup/internal/corpus/batch"
)

// Agree reports whether the portions of a file were all read alike. They were then read as the whole file would be.
// A column that only some of them have would have changed how the others are read.
func Agree(portions []Entry) bool {
	how := func(e *Entry) batch.Summary {
		summary := e.Summary
		summary.Counts = batch.Counts{}
		return summary
	}
	for k := range portions {
		if !reflect.DeepEqual(how(&portions[k]), how(&portions[0])) {
			return false
		}
	}
	return true
}

// Join returns the entry of a whole file, given those of its portions, which agree and have been located.
func Join(portions []Entry) Entry {
	whole := portions[0]
	for _, portion := range portions[1:] {
		for _, b := range portion.Batches {
			b.First += whole.Summary.Records
			b.LinesBefore += whole.Lines
			whole.Batches = append(whole.Batches, b)
		}
		whole.Summary.Add(portion.Summary.Counts)
		if whole.Fault.Line == 0 && portion.Fault.Line > 0 {
			whole.Fault = batch.PortionFault{Line: whole.Lines + portion.Fault.Line, Why: portion.Fault.Why}
		}
		whole.Lines += portion.Lines
	}
	return whole
}
