package engine_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func TestCancellingStopsEveryStage(t *testing.T) {
	texts := engine.Slice(append(synthetic.Questions(2000, 1), synthetic.Endings.Lines(500)...))
	for _, stage := range dedupOf(t, texts, engine.Options{}).Stages {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := engine.Dedup(ctx, texts, engine.Options{Progress: func(name string, _ float64) {
			if name == stage.Name {
				cancel()
			} else if ctx.Err() != nil {
				t.Errorf("%s began after %s was cancelled", name, stage.Name)
			}
		}})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", stage.Name, err)
		}
		cancel()
	}
}

func TestInvalidUTF8NamesTheFirstText(t *testing.T) {
	texts := engine.Slice(synthetic.Questions(5000, 1))
	texts[1234], texts[4000] = "\xff", "\xe4\xb8"
	for _, method := range []engine.Method{engine.MinHash, engine.Exact, engine.Reference} {
		_, err := engine.Pairs(t.Context(), texts, engine.Options{Method: method})
		if bad, ok := errors.AsType[*engine.TextError](err); !ok || bad.Index != 1234 {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for option, all := range map[string][]engine.Options{
		"threshold": {{Threshold: 1.1}, {Threshold: -1}, {Threshold: math.NaN()}, {Threshold: 1e-6}},
		"shingle":   {{Shingle: engine.Words(0)}, {Shingle: engine.Chars(33)}},
		"recall":    {{Recall: 1}, {Recall: 0.9, Bands: 2, Rows: 2}},
		"rows":      {{Bands: 4}, {Bands: 4, Rows: 33}},
		"bands":     {{Rows: 4}, {Bands: 4, Rows: 4, Method: engine.Exact}},
		"drop":      {{Drop: engine.Conflict}},
		"kernel":    {{Kernel: "mmx"}},
		"preset":    {{Preset: "poem"}},
	} {
		for _, opts := range all {
			_, err := engine.Dedup(t.Context(), engine.Slice{"a"}, opts)
			if bad, ok := errors.AsType[*engine.OptionError](err); !ok || bad.Option != option {
				t.Errorf("%+v: got %v", opts, err)
			}
		}
	}
}
