// Package judge gives one pair of records its verdict. Matches are found by the
// blunt fold, which may have lost anything; this is the careful look that decides.
package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/text/wording"
)

// Policy is the settings that bear on a verdict.
type Policy struct {
	Threshold shingle.Threshold
	Conflicts bool // texts can conflict; content always can
}

// Judge holds one goroutine's scratch memory. It takes texts that the run has
// read already, and so are valid UTF-8.
type Judge struct {
	Policy
	source      *record.Source
	texts       *normalize.Normalizer
	cells       *normalize.Normalizer // --ignore is not for these
	cutter      shingle.Cutter
	examiner    verdict.Examiner
	forms       [2]normalize.Text
	wordings    [2]normalize.Text
	ownShingles []uint64
	values      [2]content.Values
}

// New returns a judge that reads texts as the source does.
func New(source *record.Source, p Policy) *Judge {
	return &Judge{
		Policy: p,
		source: source,
		texts:  source.NewNormalizer(source.Normalize),
		cells:  source.NewNormalizer(normalize.Options{Verbatim: source.Normalize.Verbatim}),
		cutter: source.NewCutter(),
	}
}

// ForWorkers returns a judge for each of the source's workers.
func ForWorkers(source *record.Source, p Policy) []*Judge {
	judges := make([]*Judge, source.Threads())
	for worker := range judges {
		judges[worker] = New(source, p)
	}
	return judges
}

// Result is what a judge says of a pair.
type Result struct {
	Verdict    verdict.Verdict
	Similarity float64
	// OfTexts is the verdict that the texts alone would get.
	OfTexts verdict.Verdict
	// OneText is set if the texts differ in nothing but capitals, spaces and marks.
	OneText bool
	// TextConflict says why the texts conflict, if they do.
	TextConflict string
	// Columns names the content that the record has and the keeper lacks, if the texts match.
	Columns []string
	// NormalForms, unless nil, has the keeper's and the record's, until the judge's next call.
	NormalForms *[2]normalize.Text
}

// Pair gives the first verdict that applies, were the record to be dropped for the keeper.
func (j *Judge) Pair(keeper, r record.Record) Result {
	result := j.ofTexts(keeper.Text, r.Text)
	result.Verdict = result.OfTexts
	if result.Verdict != verdict.None {
		result.Columns = j.LostColumns(keeper, r)
	}
	if len(result.Columns) > 0 {
		result.Verdict = verdict.Conflict
	}
	return result
}

func (j *Judge) ofTexts(a, b string) (result Result) {
	j.forms[0], _ = j.texts.Fold(j.forms[0], a)
	if a == b && len(j.forms[0]) > 0 {
		return Result{OfTexts: verdict.Same, Similarity: 1, OneText: true}
	}
	j.forms[1], _ = j.texts.Fold(j.forms[1], b)
	if len(j.forms[0]) == 0 || len(j.forms[1]) == 0 {
		return result
	}
	foldsEqual := slices.Equal(j.forms[0], j.forms[1])
	tooLong := j.source.TooLong(j.forms[0]) || j.source.TooLong(j.forms[1])
	result.Similarity, result.OneText = 1, foldsEqual
	if !foldsEqual {
		result.Similarity = j.similarity()
	}
	sharesWording := foldsEqual || !tooLong && j.equalAfter(j.source.FoldRewriter)
	reaches := foldsEqual || !tooLong && result.Similarity >= float64(j.Threshold)
	if !sharesWording && !reaches {
		return result
	}

	j.readNormalForms(j.texts, a, b)
	result.OfTexts = verdict.Similar
	if sharesWording {
		result.OfTexts, result.TextConflict = j.ofOneWording(a, b, foldsEqual)
	} else if j.Conflicts {
		result.TextConflict = j.examiner.WhyConflict(j.forms[0], j.forms[1])
	}
	switch {
	case result.TextConflict == "":
	case j.Conflicts:
		result.OfTexts = verdict.Conflict
	case reaches:
		result.OfTexts, result.TextConflict = verdict.Similar, ""
	default:
		result.OfTexts, result.TextConflict = verdict.None, ""
	}
	return result
}

// readNormalForms makes those of two texts the forms at hand.
func (j *Judge) readNormalForms(n *normalize.Normalizer, a, b string) {
	j.forms[0], _ = n.Text(j.forms[0], a)
	j.forms[1], _ = n.Text(j.forms[1], b)
}

// ofOneWording checks what the folds suggest, against the normal forms at hand.
func (j *Judge) ofOneWording(a, b string, foldsEqual bool) (_ verdict.Verdict, conflict string) {
	closest := verdict.Same
	if !foldsEqual || !slices.Equal(j.forms[0], j.forms[1]) {
		closest = verdict.Reworded
	}
	if closest == verdict.Reworded && !j.equalAfter(j.source.Rewriter) {
		return verdict.Conflict, cmp.Or(j.examiner.WhyConflict(j.forms[0], j.forms[1]), string(normalize.OfMark))
	}
	return closest, string(j.markBetween(a, b))
}

func (j *Judge) markBetween(a, b string) normalize.Meaning {
	return j.texts.MarkBetween(&j.forms, normalize.Written{Text: a}, normalize.Written{Text: b})
}

// similarity measures the folds at hand.
func (j *Judge) similarity() float64 {
	j.ownShingles = append(j.ownShingles[:0], j.cutter.Cut(j.forms[0])...)
	others := len(j.cutter.Cut(j.forms[1]))
	return shingle.Jaccard(j.cutter.Overlap(j.ownShingles, 0), len(j.ownShingles), others)
}

// equalAfter reports whether the rules, which may be nil, make the forms at hand equal.
func (j *Judge) equalAfter(rules *wording.Rewriter) bool {
	if rules == nil {
		return false
	}
	a, _ := rules.Rewrite(&j.wordings[0], j.forms[0])
	b, _ := rules.Rewrite(&j.wordings[1], j.forms[1])
	return slices.Equal(a, b)
}

// MarksAgree reports whether two texts with one normal form are the same.
func (j *Judge) MarksAgree(a, b string) bool { return j.markBetween(a, b) == "" }

// IsCopy is a quick way to the verdict Same, for records whose texts have one normal form.
func (j *Judge) IsCopy(keeper, r record.Record) bool {
	return j.MarksAgree(keeper.Text, r.Text) && j.Covers(keeper, r)
}

// Reason says in plain English why the pair got its verdict.
func (r *Result) Reason() string {
	if len(r.Columns) == 0 {
		return cmp.Or(r.TextConflict, verdict.Describe(r.Verdict).Meaning)
	}
	reason := "other content in " + strings.Join(r.Columns, ", ")
	if r.TextConflict != "" {
		return r.TextConflict + "; " + reason
	}
	return reason
}

// Explain is Pair for two records whose verdict is known, without their similarity.
// Only a conflict takes any work.
func (j *Judge) Explain(known verdict.Verdict, keeper, r record.Record) Result {
	result := Result{Verdict: known, OfTexts: known}
	if known != verdict.Conflict {
		return result
	}
	// Most conflicts are of numbers or negations, which need neither folds nor shingles.
	if j.Conflicts && j.Covers(keeper, r) {
		j.readNormalForms(j.texts, keeper.Text, r.Text)
		result.TextConflict = j.examiner.WhyConflict(j.forms[0], j.forms[1])
		result.NormalForms = &j.forms
	}
	if result.TextConflict == "" {
		return j.Pair(keeper, r)
	}
	return result
}
