package engine

import (
	"cmp"
	"runtime"
	"slices"
	"unicode/utf8"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/reference"
)

// Preset is a set of defaults for one kind of text.
type Preset string

// The presets.
const (
	Auto     Preset = "auto"     // one of the others, by the typical length of the texts
	Question Preset = "question" // Chars(2) at 0.7
	Post     Preset = "post"     // Chars(5) at 0.7
	Document Preset = "document" // Words(5) at 0.8, without conflicts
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

// A question fits two lines of a page, and a post a paragraph.
const (
	widestQuestion = 160
	widestPost     = 400
)

func presetFor(width int) Preset {
	switch {
	case width <= widestQuestion:
		return Question
	case width <= widestPost:
		return Post
	}
	return Document
}

// typicalWidth is the median width of a fixed sample of the texts. A Chinese
// character is two wide, as on a terminal, which puts both languages on one scale.
func typicalWidth(texts Texts, ignoring normalize.Options) int {
	var widths []int
	for _, i := range record.Sample(texts.Len(), 1024, 0) {
		const mostRead = 1 << 14 // bytes: patterns are slow
		text := texts.Text(i)
		if text = ignoring.Cut(text[:min(len(text), mostRead)]); text != "" {
			text = text[:min(len(text), 2*widestPost)]
			widths = append(widths, (len(text)+utf8.RuneCountInString(text))/2)
		}
	}
	if len(widths) == 0 {
		return 0
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}
