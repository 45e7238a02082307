package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// dropLimit is the value of --max-drop. A nil one allows everything.
type dropLimit struct {
	given   string
	value   float64
	percent bool
}

func parseDropLimit(s string) (*dropLimit, error) {
	digits, percent := strings.CutSuffix(s, "%")
	value, err := strconv.ParseFloat(digits, 64)
	if valid := value >= 0 && (percent && value <= 100 || !percent && value == math.Trunc(value)); err != nil || !valid {
		return nil, errors.New("must be a share such as 20%, or a number of records")
	}
	return &dropLimit{s, value, percent}, nil
}

func (l *dropLimit) exceeded(dropped, records int) bool {
	if l != nil && l.percent {
		return float64(100*dropped)/float64(max(records, 1)) > l.value
	}
	return l != nil && float64(dropped) > l.value
}

func (l *dropLimit) refusal(dropped, records int, report string) error {
	advice := "run with --report FILE to see them"
	if report != "" {
		advice = "see " + report
	}
	return fmt.Errorf("%w %s: the run would drop %s of %s (%.1f%%) without a decision, so no records were written; %s",
		errTooManyDropped, l.given, number(dropped), count(records, "record"), 100*float64(dropped)/float64(records), advice)
}
