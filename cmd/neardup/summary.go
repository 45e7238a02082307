package main

import (
	"encoding/json"
	"io"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/memory"
)

// summary is the JSON of --summary.
type summary struct {
	Records int `json:"records"`
	*outcome
	Pairs      *int               `json:"pairs,omitempty"`
	Copies     int                `json:"copies"`
	Empty      int                `json:"empty"`
	Malformed  int                `json:"malformed"`
	TooLong    int                `json:"too_long"`
	Funnel     engine.Funnel      `json:"funnel"`
	Audit      *engine.Audit      `json:"audit,omitempty"`
	Settings   engine.Settings    `json:"settings"`
	Seconds    map[string]float64 `json:"seconds"`
	PeakMemory int64              `json:"peak_memory_bytes"`
}

// outcome is the part of the summary that only dedup has.
type outcome struct {
	Kept     int `json:"kept"`
	Dropped  int `json:"dropped"`
	Held     int `json:"held"`
	Verdicts struct {
		Same     int `json:"same"`
		Similar  int `json:"similar"`
		Conflict int `json:"conflict"`
	} `json:"verdicts"`
}

func outcomeOf(result *engine.DedupResult) *outcome {
	o := &outcome{Kept: result.Records - result.Dropped, Dropped: result.Dropped, Held: result.Held}
	var counts [engine.Same + 1]int
	for _, f := range result.Findings {
		counts[f.Verdict]++
	}
	o.Verdicts.Same, o.Verdicts.Similar, o.Verdicts.Conflict = counts[engine.Same], counts[engine.Similar], counts[engine.Conflict]
	return o
}

// summarize is called when all else is written.
func (j *job) summarize(stats engine.Stats) summary {
	total := time.Since(j.start)
	seconds, writing := map[string]float64{"read": j.readTime.Seconds(), "total": total.Seconds()}, total-j.readTime
	for _, stage := range stats.Stages {
		seconds[stage.Name] = stage.Time.Seconds()
		writing -= stage.Time
	}
	seconds["write"] = writing.Seconds()
	return summary{
		Records: stats.Records, Copies: stats.Copies, Empty: stats.Empty - j.records.Malformed(), Malformed: j.records.Malformed(),
		TooLong: stats.TooLong, Funnel: stats.Funnel, Audit: stats.Audit, Settings: stats.Settings, Seconds: seconds, PeakMemory: memory.Peak(),
	}
}

func (s summary) write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}
