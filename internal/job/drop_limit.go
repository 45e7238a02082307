package job

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/phrase"
)

// DropLimit is the most records that a job may drop without a decision. A nil one allows all.
type DropLimit struct {
	given   string
	value   float64
	percent bool
}

// ParseDropLimit reads a share such as 20%, or a number of records.
func ParseDropLimit(s string) (*DropLimit, error) {
	digits, percent := strings.CutSuffix(s, "%")
	value, err := strconv.ParseFloat(digits, 64)
	valid := value >= 0 && (percent && value <= 100 || !percent && value == math.Trunc(value))
	if err != nil || !valid {
		return nil, errors.New("must be a share such as 20%, or a number of records")
	}
	return &DropLimit{s, value, percent}, nil
}

// String returns the limit as it was given, or "" for none.
func (l *DropLimit) String() string {
	if l == nil {
		return ""
	}
	return l.given
}

func (l *DropLimit) check(dropped, records int, which, report string) error {
	if l == nil {
		return nil
	}
	amount := float64(dropped)
	if l.percent {
		amount = float64(100*dropped) / float64(max(records, 1))
	}
	if amount <= l.value {
		return nil
	}
	return &TooManyDroppedError{l.given, dropped, records, report, which}
}

// TooManyDroppedError ends a job that its DropLimit stopped. Only the report and the summary were written.
type TooManyDroppedError struct {
	Limit            string
	Dropped, Records int
	Report           string // its path, or ""
	which            string // what follows the count of the dropped
}

func (e *TooManyDroppedError) Error() string {
	advice := fmt.Sprintf("run with %s FILE to see them", option.Report)
	if e.Report != "" {
		advice = "see " + e.Report
	}
	share := 100 * float64(e.Dropped) / float64(e.Records)
	return fmt.Sprintf("stopped by %s %s: the run would drop %s of %s (%.1f%%)%s, "+
		"so no records were written; %s",
		option.MaxDrop, e.Limit, phrase.Number(e.Dropped), phrase.Count(e.Records, "record"), share, e.which, advice)
}
