package job

import (
	"context"
	"errors"
	"fmt"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
)

// Forecast is what a job would do. Its Time includes the reading.
type Forecast struct {
	*engine.Forecast
	Texts engine.Texts // that the examples are indexes into
	Notes []string     // on how the files were read
}

// Plan foresees a job without doing it. It works in memory only.
func Plan(ctx context.Context, spec Spec, events Events) (Forecast, error) {
	if len(spec.Inputs) == 0 {
		typical, err := engine.Plan(ctx, nil, spec.Options)
		return Forecast{Forecast: typical}, err
	}
	j, err := newJob(spec, events)
	if err != nil {
		return Forecast{}, err
	}
	events.Searching(j.inputs.Paths())
	defer events.Searched()
	m, err := j.loadWhole(ctx)
	if err != nil {
		return Forecast{}, err
	}
	spec.Options.Progress = events.Progress
	forecast, err := engine.Plan(ctx, m.records, spec.Options)
	if err != nil {
		return Forecast{}, err
	}
	forecast.Time += j.readTime
	return Forecast{forecast, m.records, j.notes}, nil
}

// Load only reads the texts of the inputs into memory.
func Load(ctx context.Context, spec Spec, events Events) (engine.Texts, error) {
	j, err := newJob(spec, events)
	if err != nil {
		return nil, err
	}
	m, err := j.loadWhole(ctx)
	if err != nil {
		return nil, err
	}
	return m.records, nil
}

// loadWhole is load for work that cannot turn to the disk.
func (j *job) loadWhole(ctx context.Context) (*inMemory, error) {
	m, err := j.load(ctx)
	if errors.Is(err, corpus.ErrTooLarge) {
		err = fmt.Errorf("the input does not fit in the %s of memory here; give this command a part of it", j.limit)
	}
	return m, err
}
