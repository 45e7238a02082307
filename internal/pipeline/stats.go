package pipeline

import (
	"math"
	"slices"
	"time"

	"github.com/neardup/neardup/internal/search/audit"
)

// Stats describe a run.
type Stats struct {
	Settings Settings
	Records  int
	Against  int // texts in the pool
	Empty    int // texts with nothing to compare
	TooLong  int // texts past Settings.LongestText
	Copies   int // texts equal to an earlier one but for spelling
	Funnel   Funnel
	Audit    *audit.Recall // nil unless the run was audited
	Stages   []Stage
}

// Funnel counts the pairs of distinct texts left after each step.
type Funnel struct {
	AllPairs   int64 `json:"all_pairs"`
	Compared   int64 `json:"compared"`   // by their sketches, once for each bucket they share
	Candidates int64 `json:"candidates"` // compared exactly
	Confirmed  int64 `json:"confirmed"`
}

// Counts are what the stages tell of their work. Those of a job's parts add up.
type Counts struct {
	Empty, TooLong, Copies          int // the first and last leave out the pool
	DistinctInPool                  int
	Compared, Candidates, Confirmed int64
}

// Add adds the counts of another part.
func (c *Counts) Add(other Counts) {
	c.Empty += other.Empty
	c.TooLong += other.TooLong
	c.Copies += other.Copies
	c.DistinctInPool += other.DistinctInPool
	c.Compared += other.Compared
	c.Candidates += other.Candidates
	c.Confirmed += other.Confirmed
}

// Fill enters the counts of a whole run into stats that have its number of records.
func (c *Counts) Fill(s *Stats) {
	s.Empty, s.TooLong, s.Copies = c.Empty, c.TooLong, c.Copies
	s.Funnel = Funnel{c.allPairs(s.Records), c.Compared, c.Candidates, c.Confirmed}
}

// allPairs is how many pairs the distinct texts among so many records make.
func (c *Counts) allPairs(records int) int64 {
	distinct := float64(records - c.Empty - c.Copies)
	if distinct*(distinct/2+float64(c.DistinctInPool)) >= 1<<62 {
		return math.MaxInt64
	}
	return int64(distinct)*int64(distinct-1)/2 + int64(distinct)*int64(c.DistinctInPool)
}

// Stage is the wall-clock time spent in one part of a run.
type Stage struct {
	Name string
	Time time.Duration
}

// Stopwatch times the stages of a run.
type Stopwatch struct {
	Stages  []Stage
	Current string
	since   time.Time
}

// Begin books the time so far to the current stage, and starts another. "" is none.
func (s *Stopwatch) Begin(stage string) {
	now := time.Now()
	if s.Current != "" {
		i := slices.IndexFunc(s.Stages, func(earlier Stage) bool { return earlier.Name == s.Current })
		if i < 0 {
			i = len(s.Stages)
			s.Stages = append(s.Stages, Stage{Name: s.Current})
		}
		s.Stages[i].Time += now.Sub(s.since)
	}
	s.Current, s.since = stage, now
}
