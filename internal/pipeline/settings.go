package pipeline

import (
	"cmp"
	"runtime"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/text/wording"
)

// Settings are the options in force, with every default filled in.
type Settings struct {
	Preset    Preset       `json:"preset"`
	Shingle   shingle.Spec `json:"shingle"`
	Threshold float64      `json:"threshold"`
	// LongestText, unless zero, is the most characters that a text may have and
	// still be called similar. Auto sets it, since long texts share most short
	// shingles whatever they say. Longer texts are only checked for copies.
	LongestText int             `json:"longest_text,omitempty"`
	Verbatim    bool            `json:"verbatim"`
	Drop        verdict.Verdict `json:"drop"`
	Conflicts   bool            `json:"conflicts"`
	OnlyAgainst bool            `json:"only_against,omitempty"`
	Method      Method          `json:"method"`
	Bands       int             `json:"bands,omitempty"`
	Rows        int             `json:"rows,omitempty"`
	Recall      float64         `json:"recall"` // the chance of finding a pair at the threshold
	Seed        uint64          `json:"seed"`
	Kernel      asm.Kernel      `json:"kernel"`
	Threads     int             `json:"threads"`
}

// Chance returns how likely a pair of this similarity is to be compared.
func (s Settings) Chance(similarity float64) float64 {
	if s.Method == Exact {
		return 1
	}
	return s.banding().Chance(similarity)
}

func (s Settings) banding() minhash.Banding { return minhash.Banding{Bands: s.Bands, Rows: s.Rows} }

// Settle fills in the defaults, as far as they can be told at once. texts may be nil.
// Bands and Rows stay zero if they are left to Plan.Fit.
func (s Spec) Settle(texts record.Texts) (Settings, error) {
	if err := s.Validate(); err != nil {
		return Settings{}, err
	}
	if s.Against != nil && s.Against.Len() > 0 {
		texts = s.Against // the pool decides the preset, which then stays the same night after night
	}
	byLength := cmp.Or(s.Preset, Auto) == Auto
	if byLength {
		s.Preset = presetFor(typicalWidth(texts, normalize.Options{Ignore: s.Ignore}))
	}
	preset := defaults[s.Preset]
	settings := Settings{
		Preset:    s.Preset,
		Shingle:   cmp.Or(s.Shingle, preset.Shingle),
		Threshold: cmp.Or(s.Threshold, preset.Threshold),
		Verbatim:  s.Verbatim,
		Drop:      cmp.Or(s.Drop, verdict.Same),
		Conflicts: s.Conflicts == On || s.Conflicts == "" && preset.Conflicts,
		Method:    cmp.Or(s.Method, MinHash),
		Bands:     s.Bands,
		Rows:      s.Rows,
		Recall:    cmp.Or(s.Recall, defaultRecall),
		Seed:      s.Seed,

		OnlyAgainst: s.OnlyAgainst,
	}
	if byLength && s.Shingle == (shingle.Spec{}) {
		settings.LongestText = preset.LongestText
	}
	settings.Kernel, settings.Threads = s.Machine()
	return settings, nil
}

// Machine returns the kernel and the number of threads for a run on this machine.
func (s Spec) Machine() (kernel asm.Kernel, threads int) {
	if s.Method == Reference {
		return asm.Go, 1
	}
	threads = cmp.Or(s.Threads, runtime.GOMAXPROCS(0))
	if cmp.Or(s.Kernel, FastestKernel) == FastestKernel {
		return asm.Best(), threads
	}
	return s.Kernel, threads
}

// Reading returns how a run with these settings reads its texts: a Source that has none yet.
func (s Spec) Reading(settings Settings) record.Source {
	spelling := normalize.Options{Verbatim: settings.Verbatim, Ignore: s.Ignore}
	return record.Source{
		Normalize:  spelling,
		Shingle:    settings.Shingle,
		Kernel:     settings.Kernel,
		LongestCut: settings.LongestText,
		Wording:    wording.NewMethod(s.Rules, settings.Verbatim, settings.Preset != Document),
	}
}
