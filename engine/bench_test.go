package engine_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/testutil/corpora"
)

// realTexts reads one of the real corpora, or skips.
func realTexts(t testing.TB, name string) engine.Slice {
	t.Helper()
	corpora.Require(t)
	lines, err := corpora.Lines(name)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(name, ".jsonl") {
		for i, line := range lines {
			var document struct{ Text string }
			if err := json.Unmarshal([]byte(line), &document); err != nil {
				t.Fatal(err)
			}
			lines[i] = document.Text
		}
	}
	return lines
}

func BenchmarkLibrary(b *testing.B) {
	for _, name := range []string{"zh-questions.txt", "en-questions.txt", "zh-docs.jsonl", "en-docs.jsonl"} {
		b.Run(name, func(b *testing.B) {
			texts := realTexts(b, "corpora/"+name+".gz")
			b.Run("Pairs", func(b *testing.B) {
				for b.Loop() {
					pairsOf(b, texts, engine.Options{})
				}
			})
			b.Run("Dedup", func(b *testing.B) {
				for b.Loop() {
					dedupOf(b, texts, engine.Options{})
				}
			})
		})
	}
}

func pairsOf(t testing.TB, texts engine.Slice, opts engine.Options) *engine.PairsResult {
	t.Helper()
	result, err := engine.Pairs(t.Context(), texts, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func dedupOf(t testing.TB, texts engine.Slice, opts engine.Options) *engine.DedupResult {
	t.Helper()
	result, err := engine.Dedup(t.Context(), texts, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
