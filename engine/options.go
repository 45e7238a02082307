package engine

import (
	"regexp"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Options adjust a run. The zero value of each field is its default.
type Options struct {
	// Preset supplies Shingle, Threshold and Conflicts. By default it is
	// chosen by the typical length of the texts.
	Preset Preset
	// Shingle is what texts are cut into, such as Chars(2) or Words(5).
	Shingle Shingle
	// Threshold is the least Jaccard similarity of a match, above 0 and up to 1.
	Threshold float64
	// Verbatim compares code points as they are, without evening out case,
	// width, spaces and punctuation.
	Verbatim bool
	// Ignore removes what these patterns match from each text before all else.
	Ignore []*regexp.Regexp

	// Against is a pool of texts that always win. They are matched by the
	// others, but never dropped, held or compared with each other.
	Against Texts
	// OnlyAgainst has Dedup leave the texts uncompared with each other: each is
	// dropped or held only for one of Against.
	OnlyAgainst bool

	// Drop is the loosest verdict that Dedup drops: Same, the default,
	// Reworded or Similar.
	Drop Verdict
	// Conflicts says whether texts can get the verdict Conflict. Content always can.
	Conflicts Switch
	// Rules are the wording rules behind the verdict Reworded. The default is
	// BuiltInRules(), and new(Rules) has none.
	Rules *Rules
	// Decisions are people's judgements, which outrank every verdict.
	Decisions []Decision
	// Priority, if set, ranks the texts for Dedup: of texts that match, the one
	// with the highest stays. Among equals, as by default, the earliest does.
	Priority func(i int) float64

	// Method is how pairs are found. The default is MinHash.
	Method Method
	// Recall is the least chance of finding a pair that sits exactly at the
	// threshold. The default is 0.999.
	Recall float64
	// Bands and Rows, given together, replace the banding planned for Recall.
	Bands, Rows int
	// Seed picks the hash functions.
	Seed uint64
	// Audit has the run measure its own recall on a sample, in Stats.Audit.
	Audit bool

	// Kernel is the instruction set to use. The default is the fastest at hand.
	Kernel Kernel
	// Threads is the most goroutines at work. The default is GOMAXPROCS.
	Threads int
	// Progress, if set, is told the current stage, as Stats.Stages names it, and
	// roughly which share of the run is done. Calls come one at a time, and should
	// return quickly.
	Progress func(stage string, done float64)
}

// Validate returns the [OptionError] that a run would, without needing texts.
func (o Options) Validate() error { return pipeline.Spec(o).Validate() }

// Settle returns the settings of a run on these texts, which may be nil, as far as they
// can be told at once. Bands and Rows are zero if they are left to the run, or to [Plan].
func (o Options) Settle(texts Texts) (Settings, error) { return pipeline.Spec(o).Settle(texts) }

// OptionError says that a field of Options cannot be used. Its field Option has that
// field's name in lower case, and Problem the rest of the message.
type OptionError = pipeline.OptionError

// Settings are the options in force, with every default filled in: Preset, Shingle,
// Threshold, Verbatim, Drop, Conflicts, Method, Bands, Rows, Recall, Seed, Kernel and
// Threads. Past LongestText characters, unless that is zero, a text is only checked
// for copies. The method Chance says how likely a pair of some similarity is to be compared.
type Settings = pipeline.Settings

// Preset is a set of defaults for one kind of text.
type Preset = pipeline.Preset

// The presets.
const (
	Auto     = pipeline.Auto     // one of the others, by the typical length of the texts
	Question = pipeline.Question // Chars(2) at 0.7
	Post     = pipeline.Post     // Chars(5) at 0.7
	Document = pipeline.Document // Words(5) at 0.8, without conflicts
)

// Switch is a setting that is on, off, or left to the preset.
type Switch = pipeline.Switch

// The positions of a Switch.
const (
	On  = pipeline.On
	Off = pipeline.Off
)

// Method is a way to find the pairs that match.
type Method = pipeline.Method

// The methods.
const (
	MinHash   = pipeline.MinHash   // misses pairs as rarely as Options.Recall says
	Exact     = pipeline.Exact     // misses none; slow where shingles are few and common, as English bigrams are
	Reference = pipeline.Reference // textbook MinHash on one goroutine, for comparison
)

// Kernel is an instruction set. It never changes a result.
type Kernel = asm.Kernel

// The kernels.
const (
	KernelAuto   = pipeline.FastestKernel
	KernelGo     = asm.Go
	KernelAVX2   = asm.AVX2
	KernelAVX512 = asm.AVX512
	KernelNEON   = asm.NEON
)

// Shingle is a run of K characters, or if Words is set, of K words. K is from 1 to 32.
// As text it is char:K or word:K.
type Shingle = shingle.Spec

// Chars returns the shingle of k characters.
func Chars(k int) Shingle { return Shingle{K: k} }

// Words returns the shingle of k words. In a script that is written without
// spaces, each character is a word.
func Words(k int) Shingle { return Shingle{Words: true, K: k} }
