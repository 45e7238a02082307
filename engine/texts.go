package engine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/neardup/neardup/internal/text/record"
)

// Texts are the input of a run. Results name a text by its index.
type Texts = interface {
	// Len returns the number of texts, which is at most MaxTexts.
	Len() int
	// Text returns one text, in UTF-8. It is called from many goroutines,
	// and may be called several times for an index.
	Text(i int) string
}

// MaxTexts is the most texts that one run takes.
const MaxTexts = record.MaxRecords

// Slice makes Texts of a slice, without copying it.
type Slice []string

// Len implements Texts.
func (s Slice) Len() int { return len(s) }

// Text implements Texts.
func (s Slice) Text(i int) string { return s[i] }

// Collect reads all texts of an iterator.
func Collect(texts iter.Seq[string]) Slice { return slices.Collect(texts) }

// TextError is the error of a run that met a text which is not valid UTF-8.
type TextError struct {
	Index   int  // of the first such text
	Against bool // it is in Options.Against
	Err     error
}

func (e *TextError) Error() string {
	if e.Against {
		return fmt.Sprintf("text at index %d of Against: %v", e.Index, e.Err)
	}
	return fmt.Sprintf("text at index %d: %v", e.Index, e.Err)
}

func (e *TextError) Unwrap() error { return e.Err }
