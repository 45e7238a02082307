package job

import (
	"encoding/json"
	"io"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
)

// Summary is what a job writes to Spec.Summary, as JSON.
type Summary struct {
	Version string `json:"version"`
	Records int    `json:"records"`
	Against int    `json:"against"`
	*Outcome
	Pairs      *int               `json:"pairs,omitempty"`
	Copies     int                `json:"copies"`
	Empty      int                `json:"empty"`
	Malformed  int                `json:"malformed"`
	TooLong    int                `json:"too_long"`
	Funnel     engine.Funnel      `json:"funnel"`
	Audit      *engine.Audit      `json:"audit,omitempty"`
	Settings   Settings           `json:"settings"`
	Seconds    map[string]float64 `json:"seconds"`
	Spilled    bool               `json:"spilled"` // the run went through a work folder
	PeakMemory int64              `json:"peak_memory_bytes"`
}

// Settings adds what the job knows to what the engine does.
type Settings struct {
	engine.Settings
	FileSettings
}

// FileSettings is the settings that the engine does not know.
type FileSettings struct {
	Ignore    []string `json:"ignore,omitempty"`
	Text      []string `json:"text,omitempty"`
	ID        string   `json:"id,omitempty"`
	Against   []string `json:"against,omitempty"`
	Agree     []string `json:"agree,omitempty"`
	Disregard []string `json:"disregard,omitempty"`
	Keep      string   `json:"keep,omitempty"`
	Weight    string   `json:"weight,omitempty"`
	Rules     string   `json:"rules,omitempty"`
	Decisions string   `json:"decisions,omitempty"`
	MaxDrop   string   `json:"max_drop,omitempty"`

	Format   string `json:"format,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Sheet    string `json:"sheet,omitempty"`
	Header   string `json:"header,omitempty"`
	OnError  string `json:"on_error"`

	AgainstText     []string `json:"against_text,omitempty"`
	AgainstID       string   `json:"against_id,omitempty"`
	AgainstFormat   string   `json:"against_format,omitempty"`
	AgainstEncoding string   `json:"against_encoding,omitempty"`
	AgainstSheet    string   `json:"against_sheet,omitempty"`
	AgainstHeader   string   `json:"against_header,omitempty"`
}

func (j *job) settings() FileSettings {
	in, pool := &j.Reading, &j.AgainstReading
	s := FileSettings{
		Ignore: j.ignored(), Against: j.Against, OnError: "stop",
		Text: in.Text, ID: in.ID, Format: in.Format, Encoding: in.Encoding, Sheet: in.Sheet, Header: in.Header,
		AgainstText: pool.Text, AgainstID: pool.ID, AgainstFormat: pool.Format,
		AgainstEncoding: pool.Encoding, AgainstSheet: pool.Sheet, AgainstHeader: pool.Header,
	}
	if in.KeepMalformed {
		s.OnError = "keep"
	}
	return s
}

func (j *dedupJob) addSettings(s *Settings) {
	s.Keep, s.Weight = j.spec.Keep.String(), j.Reading.Weight
	s.Rules, s.Decisions = j.spec.Rules, j.spec.Decisions
	s.Agree, s.Disregard = j.spec.Agree, j.Reading.Agree.Disregard
	s.MaxDrop = j.spec.MaxDrop.String()
}

// summarize is called when all else is written.
func (j *job) summarize(stats engine.Stats) Summary {
	total := time.Since(j.start)
	seconds := map[string]float64{"read": j.readTime.Seconds(), "total": total.Seconds()}
	writing := total - j.readTime
	for _, stage := range stats.Stages {
		seconds[stage.Name] += stage.Time.Seconds()
		writing -= stage.Time
	}
	seconds["write"] = writing.Seconds()
	return Summary{
		Version:    j.Version,
		Records:    stats.Records,
		Against:    stats.Against,
		Copies:     stats.Copies,
		Empty:      stats.Empty - j.records.Malformed(),
		Malformed:  j.records.Malformed(),
		TooLong:    stats.TooLong,
		Funnel:     stats.Funnel,
		Audit:      stats.Audit,
		Settings:   Settings{stats.Settings, j.settings()},
		Seconds:    seconds,
		Spilled:    j.folder != nil,
		PeakMemory: memory.Peak(),
	}
}

func writeSummary(w io.Writer, summary any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(summary)
}
