package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/shingle"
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

// Switch is a setting that is on, off, or left to the preset.
type Switch string

// The positions of a Switch.
const (
	On  Switch = "on"
	Off Switch = "off"
)

// Method is a way to find the pairs that match.
type Method string

// The methods.
const (
	MinHash   Method = "minhash"   // misses pairs as rarely as Options.Recall says
	Exact     Method = "exact"     // misses none; slow where shingles are few and common, as English bigrams are
	Reference Method = "reference" // textbook MinHash on one goroutine, for comparison
)

// Kernel is an instruction set. It never changes a result.
type Kernel = asm.Kernel

// The kernels.
const (
	KernelAuto Kernel = "auto"
	KernelGo          = asm.Go
	KernelAVX2        = asm.AVX2
	KernelNEON        = asm.NEON
)

// Shingle is a run of K characters, or of K words. K is from 1 to 32.
type Shingle struct {
	Words bool
	K     int
}

// Chars returns the shingle of k characters.
func Chars(k int) Shingle { return Shingle{K: k} }

// Words returns the shingle of k words. In a script that is written without
// spaces, each character is a word.
func Words(k int) Shingle { return Shingle{Words: true, K: k} }

// String returns char:K or word:K.
func (s Shingle) String() string {
	if s.Words {
		return "word:" + strconv.Itoa(s.K)
	}
	return "char:" + strconv.Itoa(s.K)
}

// MarshalText returns char:K or word:K.
func (s Shingle) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads char:K or word:K.
func (s *Shingle) UnmarshalText(text []byte) error {
	unit, length, _ := strings.Cut(string(text), ":")
	k, err := strconv.Atoi(length)
	if err != nil || unit != "char" && unit != "word" || k < 1 || k > shingle.MaxK {
		return fmt.Errorf("must be char:K or word:K, with K from 1 to %d", shingle.MaxK)
	}
	*s = Shingle{Words: unit == "word", K: k}
	return nil
}

// OptionError says that a field of Options cannot be used.
type OptionError struct {
	Option  string // the field's name in lower case
	Problem string
}

func (e *OptionError) Error() string { return e.Option + " " + e.Problem }

const (
	defaultRecall = 0.999
	maxThreads    = 4096
)

// Validate returns the [OptionError] that a run would, without needing texts.
func (o Options) Validate() error {
	byHand := o.Bands != 0 || o.Rows != 0
	method := cmp.Or(o.Method, MinHash)
	_, reachable := minhash.Reaching(1, cmp.Or(o.Threshold, 1), cmp.Or(o.Recall, defaultRecall))
	for _, check := range []struct {
		ok              bool
		option, problem string
	}{
		{slices.Contains([]Preset{"", Auto, Question, Post, Document}, o.Preset), "preset", "must be auto, question, post or document"},
		{o.Shingle == Shingle{} || 1 <= o.Shingle.K && o.Shingle.K <= shingle.MaxK, "shingle", fmt.Sprint("must be from 1 to ", shingle.MaxK, " long")},
		{0 <= o.Threshold && o.Threshold <= 1, "threshold", "must be above 0 and at most 1, such as 0.7"},
		{!slices.Contains(o.Ignore, nil), "ignore", "holds a nil pattern"},
		{o.Drop == NoMatch || Similar <= o.Drop && o.Drop <= Same, "drop", "must be same, reworded or similar"},
		{!slices.ContainsFunc(o.Decisions, func(d Decision) bool { return !d.Valid() }), "decisions", "holds an unknown judgement or side"},
		{o.Conflicts == "" || o.Conflicts == On || o.Conflicts == Off, "conflicts", "must be on or off"},
		{method == MinHash || method == Exact || method == Reference, "method", "must be minhash, exact or reference"},
		{0 <= o.Recall && o.Recall < 1, "recall", "must be above 0 and below 1; the exact method misses nothing"},
		{!byHand || 1 <= o.Bands && o.Bands <= minhash.MaxBands, "bands", fmt.Sprint("must be from 1 to ", minhash.MaxBands, ", and come with rows")},
		{!byHand || 1 <= o.Rows && o.Rows <= minhash.MaxRows, "rows", fmt.Sprint("must be from 1 to ", minhash.MaxRows, ", and come with bands")},
		{!byHand || method != Exact, "bands", "have no meaning for the exact method"},
		{!byHand || o.Recall == 0, "recall", "follows from bands and rows; give one or the other"},
		{byHand || method == Exact || reachable, "threshold", "is too low for MinHash to reach the recall; use the exact method"},
		{!o.Audit || method != Reference, "audit", "measures the minhash and exact methods only"},
		{o.Kernel == "" || o.Kernel == KernelAuto || o.Kernel.Supported(), "kernel", fmt.Sprintf("%s cannot run here; the fastest that can is %s", o.Kernel, asm.Best())},
		{0 <= o.Threads && o.Threads <= maxThreads, "threads", fmt.Sprint("must be from 1 to ", maxThreads)},
	} {
		if !check.ok {
			return &OptionError{check.option, check.problem}
		}
	}
	return nil
}
