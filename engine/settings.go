package engine

import (
	"cmp"
	"runtime"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/reference"
)

// Settings are the options in force, with every default filled in.
type Settings struct {
	Preset    Preset  `json:"preset"`
	Shingle   Shingle `json:"shingle"`
	Threshold float64 `json:"threshold"`
	// LongestText, unless zero, is the most characters that a text may have and
	// still be called similar. Auto sets it, since long texts share most short
	// shingles whatever they say. Longer texts are only checked for copies.
	LongestText int     `json:"longest_text,omitempty"`
	Verbatim    bool    `json:"verbatim"`
	Drop        Verdict `json:"drop"`
	Conflicts   bool    `json:"conflicts"`
	Method      Method  `json:"method"`
	Bands       int     `json:"bands,omitempty"`
	Rows        int     `json:"rows,omitempty"`
	Recall      float64 `json:"recall"` // the chance of finding a pair at the threshold
	Seed        uint64  `json:"seed"`
	Kernel      Kernel  `json:"kernel"`
	Threads     int     `json:"threads"`
}

// Chance returns how likely a pair of this similarity is to be compared.
func (s Settings) Chance(similarity float64) float64 {
	if s.Method == Exact {
		return 1
	}
	return s.banding().Chance(similarity)
}

func (s Settings) banding() minhash.Banding { return minhash.Banding{Bands: s.Bands, Rows: s.Rows} }

// assumeBanding stands in for planning where no data is sampled: as many rows
// as reach the recall within the textbook's signature. It then puts the recall
// that the banding gives in place of the one asked for.
func (s *Settings) assumeBanding() {
	for rows := 16; s.Method != Exact && s.Bands == 0; rows-- {
		if b, _ := minhash.Reaching(rows, s.Threshold, s.Recall); b.Bands*rows <= reference.Permutations || rows == 1 {
			s.Bands, s.Rows = b.Bands, rows
			if s.Method == Reference {
				s.Bands = max(b.Bands, reference.Permutations/rows)
			}
		}
	}
	s.Recall = s.Chance(s.Threshold)
}

// Settle returns the settings of a run on these texts, as far as they can be told
// at once. Bands and Rows are zero if they are left to the run, or to [Plan].
func (o Options) Settle(texts Texts) (Settings, error) {
	if err := o.Validate(); err != nil {
		return Settings{}, err
	}
	if o.Against != nil && o.Against.Len() > 0 {
		texts = o.Against // the pool decides the preset, which then stays the same night after night
	}
	auto := cmp.Or(o.Preset, Auto) == Auto
	if auto {
		o.Preset = presetFor(typicalWidth(texts, normalize.Options{Ignore: o.Ignore}))
	}
	var s Settings
	switch o.Preset {
	case Question:
		s = Settings{Shingle: Chars(2), Threshold: 0.7, Conflicts: true, LongestText: 500}
	case Post:
		s = Settings{Shingle: Chars(5), Threshold: 0.7, Conflicts: true, LongestText: 20_000}
	default:
		s = Settings{Shingle: Words(5), Threshold: 0.8}
	}
	if !auto || o.Shingle != (Shingle{}) {
		s.LongestText = 0
	}
	if o.Conflicts != "" {
		s.Conflicts = o.Conflicts == On
	}
	s.Preset, s.Verbatim, s.Bands, s.Rows, s.Seed = o.Preset, o.Verbatim, o.Bands, o.Rows, o.Seed
	s.Shingle, s.Threshold = cmp.Or(o.Shingle, s.Shingle), cmp.Or(o.Threshold, s.Threshold)
	s.Drop, s.Method, s.Recall = cmp.Or(o.Drop, Same), cmp.Or(o.Method, MinHash), cmp.Or(o.Recall, defaultRecall)
	s.Kernel, s.Threads = o.Kernel, cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if cmp.Or(s.Kernel, KernelAuto) == KernelAuto {
		s.Kernel = asm.Best()
	}
	if s.Method == Reference {
		s.Kernel, s.Threads = KernelGo, 1
	}
	return s, nil
}
