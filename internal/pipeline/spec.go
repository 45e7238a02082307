package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/text/wording"
)

// Spec is what a run is asked to do. It is engine.Options, which documents the
// fields; the compiler refuses to convert one to the other if they differ.
//
// A field travels to the tasks of a job on disk unless its tag says otherwise. Those
// that stay behind are records, or belong to one machine and never change a result.
type Spec struct {
	Preset    Preset
	Shingle   shingle.Spec `json:",omitzero"`
	Threshold float64
	Verbatim  bool
	Ignore    []*regexp.Regexp

	Against     record.Texts `json:"-"`
	OnlyAgainst bool

	Drop      verdict.Verdict
	Conflicts Switch
	Rules     *wording.Rules
	Decisions []decision.Decision `json:"-"`
	Priority  func(i int) float64 `json:"-"`

	Method      Method
	Recall      float64
	Bands, Rows int
	Seed        uint64
	Audit       bool

	Kernel   asm.Kernel                       `json:"-"`
	Threads  int                              `json:"-"`
	Progress func(stage string, done float64) `json:"-"`
}

// MarshalBinary gives the fields that travel, always in the same bytes.
func (s Spec) MarshalBinary() ([]byte, error) { return json.Marshal(s) }

// UnmarshalBinary reads what MarshalBinary gave.
func (s *Spec) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, s) }

// ForPairs leaves out what only bears on a verdict, since a list of pairs has none.
func (s Spec) ForPairs() Spec {
	s.Rules = new(wording.Rules)
	s.Decisions = nil
	s.Priority = nil
	s.OnlyAgainst = false
	return s
}

// Switch is a setting that is on, off, or left to the preset.
type Switch string

// The positions of a Switch.
const (
	On  Switch = "on"
	Off Switch = "off"
)

// Method is a way to find the pairs that match.
type Method string

// The methods.
const (
	MinHash   Method = "minhash"
	Exact     Method = "exact"
	Reference Method = "reference"
)

// FastestKernel leaves the choice of the kernel to the machine.
const FastestKernel asm.Kernel = "auto"

// OptionError says that a field of the options cannot be used.
type OptionError struct {
	Option  string // the field's name in lower case
	Problem string
}

func (e *OptionError) Error() string { return e.Option + " " + e.Problem }

const (
	defaultRecall = 0.999
	maxThreads    = 4096
)

// Validate returns an OptionError for the first field that cannot be used.
func (s Spec) Validate() error {
	byHand := s.Bands != 0 || s.Rows != 0
	method := cmp.Or(s.Method, MinHash)
	_, reachable := minhash.Reaching(1, cmp.Or(s.Threshold, 1), cmp.Or(s.Recall, defaultRecall))
	isUnknown := func(d decision.Decision) bool { return !d.Valid() }
	checks := []struct {
		option  string
		ok      bool
		problem string
	}{
		{"preset", slices.Contains(Presets, cmp.Or(s.Preset, Auto)), mustBe(Presets...)},
		{"shingle", s.Shingle == shingle.Spec{} || s.Shingle.Valid(), mustCount(shingle.MaxK) + " long"},
		{"threshold", 0 <= s.Threshold && s.Threshold <= 1, "must be above 0 and at most 1, such as 0.7"},
		{"ignore", !slices.Contains(s.Ignore, nil), "holds a nil pattern"},
		{"drop", slices.Contains(verdict.Droppable(), cmp.Or(s.Drop, verdict.Same)), mustBe(verdict.Droppable()...)},
		{"decisions", !slices.ContainsFunc(s.Decisions, isUnknown), "holds an unknown judgement or side"},
		{"conflicts", s.Conflicts == "" || s.Conflicts == On || s.Conflicts == Off, mustBe(On, Off)},
		{"method", method == MinHash || method == Exact || method == Reference, mustBe(MinHash, Exact, Reference)},
		{"recall", 0 <= s.Recall && s.Recall < 1, "must be above 0 and below 1; the exact method misses nothing"},
		{
			"bands", !byHand || 1 <= s.Bands && s.Bands <= minhash.MaxBands,
			mustCount(minhash.MaxBands) + ", and come with rows",
		},
		{
			"rows", !byHand || 1 <= s.Rows && s.Rows <= minhash.MaxRows,
			mustCount(minhash.MaxRows) + ", and come with bands",
		},
		{"bands", !byHand || method != Exact, "have no meaning for the exact method"},
		{"recall", !byHand || s.Recall == 0, "follows from bands and rows; give one or the other"},
		{
			"threshold", byHand || method == Exact || reachable,
			"is too low for MinHash to reach the recall; use the exact method",
		},
		{"audit", !s.Audit || method != Reference, "measures the minhash and exact methods only"},
		{
			"kernel", s.Kernel == "" || s.Kernel == FastestKernel || s.Kernel.Supported(),
			fmt.Sprintf("%s cannot run here; the fastest that can is %s", s.Kernel, asm.Best()),
		},
		{"threads", 0 <= s.Threads && s.Threads <= maxThreads, mustCount(maxThreads)},
	}
	for _, check := range checks {
		if !check.ok {
			return &OptionError{check.option, check.problem}
		}
	}
	return nil
}

func mustCount(most int) string { return fmt.Sprint("must be from 1 to ", most) }

func mustBe[T any](values ...T) string {
	var names []string
	for _, value := range values {
		names = append(names, fmt.Sprint(value))
	}
	last := len(names) - 1
	return "must be " + strings.Join(names[:last], ", ") + " or " + names[last]
}
