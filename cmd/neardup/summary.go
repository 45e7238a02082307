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
	Version string `json:"version"`
	Records int    `json:"records"`
	Against int    `json:"against"`
	*outcome
	Pairs      *int               `json:"pairs,omitempty"`
	Copies     int                `json:"copies"`
	Empty      int                `json:"empty"`
	Malformed  int                `json:"malformed"`
	TooLong    int                `json:"too_long"`
	Funnel     engine.Funnel      `json:"funnel"`
	Audit      *engine.Audit      `json:"audit,omitempty"`
	Settings   settings           `json:"settings"`
	Seconds    map[string]float64 `json:"seconds"`
	PeakMemory int64              `json:"peak_memory_bytes"`
}

// settings adds what the command knows to what the engine does.
type settings struct {
	engine.Settings
	Ignore    []string `json:"ignore,omitempty"`
	Text      []string `json:"text,omitempty"`
	ID        string   `json:"id,omitempty"`
	Against   []string `json:"against,omitempty"`
	Keep      string   `json:"keep,omitempty"`
	Rules     string   `json:"rules,omitempty"`
	Decisions string   `json:"decisions,omitempty"`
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
		Version: version(), Against: stats.Against, Records: stats.Records, Copies: stats.Copies, Empty: stats.Empty - j.records.Malformed(), Malformed: j.records.Malformed(),
		TooLong: stats.TooLong, Funnel: stats.Funnel, Audit: stats.Audit, Settings: settings{Settings: stats.Settings, Ignore: j.ignored(), Text: j.reading.Text, ID: j.reading.ID, Against: j.poolPaths},
		Seconds: seconds, PeakMemory: memory.Peak(),
	}
}

func (s summary) write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}
