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
	reader      *wording.Reader
	plain       [2]wording.Plain
	options     [2][]string // of the pair at hand, if they stand in another order
	ownShingles []uint64
	values      [2]content.Values
}

// New returns a judge that reads texts as the source does.
func New(source *record.Source, p Policy) *Judge {
	texts := source.NewNormalizer(source.Normalize)
	return &Judge{
		Policy: p,
		source: source,
		texts:  texts,
		cells:  source.NewNormalizer(normalize.Options{Verbatim: source.Normalize.Verbatim}),
		cutter: source.NewCutter(),
		reader: source.Wording.NewReader(texts),
	}
}

// ForWorkers returns a judge for each of the source's workers.
func ForWorkers(source *record.Source, p Policy) []*Judge {
	if judges, found := source.Reused[p].([]*Judge); found {
		return judges
	}
	judges := make([]*Judge, source.Threads())
	for worker := range judges {
		judges[worker] = New(source, p)
	}
	if source.Reused != nil {
		source.Reused[p] = judges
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
	Aspects      verdict.Aspects // in which they do
	// Evened is what had to be evened out for texts that are Reworded, and ByRules says that rules were needed too.
	Evened  wording.Steps
	ByRules bool
	// Loosely says why texts match that neither reach the threshold nor share their wording.
	Loosely string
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
		result.Columns = slices.Collect(j.lost(keeper, r, j.options))
	}
	if len(result.Columns) > 0 {
		result.Verdict = verdict.Conflict
	}
	return result
}

func (j *Judge) ofTexts(a, b string) (result Result) {
	j.options = [2][]string{}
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
	result.Similarity = 1
	if !foldsEqual {
		result.Similarity = j.similarity()
	}
	sharesWording := foldsEqual && (tooLong || j.spellOneWording(a, b))
	result.OneText = sharesWording
	j.plain = [2]wording.Plain{{Text: j.texts.Cut(a)}, {Text: j.texts.Cut(b)}}
	reaches := foldsEqual || !tooLong && result.Similarity >= float64(j.Threshold)
	if !foldsEqual && !tooLong {
		sharesWording = j.readWordings(a, b)
	}
	if !sharesWording && !reaches && !tooLong {
		result.Loosely = j.reader.WhyVariants(j.wordings[0], j.wordings[1])
	}
	switch {
	case sharesWording:
		j.ofOneWording(&result, reaches)
	case reaches:
		result.OfTexts = verdict.Similar
		j.readNormalForms(j.texts, a, b)
		j.noteAspects(&result, verdict.Numbers|verdict.Negations|verdict.Order)
	case result.Loosely != "":
		result.OfTexts = verdict.Variant
		j.readNormalForms(j.cells, j.plain[0].Text, j.plain[1].Text)
		j.noteAspects(&result, verdict.Numbers|verdict.Negations)
	}
	switch {
	case result.TextConflict == "":
	case j.Conflicts:
		result.OfTexts = verdict.Conflict
	case reaches:
		result.OfTexts, result.TextConflict, result.Aspects = verdict.Similar, "", 0
	default:
		result.OfTexts, result.TextConflict, result.Aspects = verdict.None, "", 0
	}
	return result
}

// noteAspects looks for a conflict in the normal forms at hand.
func (j *Judge) noteAspects(result *Result, wanted verdict.Aspects) {
	if j.Conflicts {
		result.Aspects = j.examiner.Differing(j.forms[0], j.forms[1]) & wanted
		result.TextConflict = result.Aspects.Reason()
	}
}

// readNormalForms makes those of two texts the forms at hand.
func (j *Judge) readNormalForms(n *normalize.Normalizer, a, b string) {
	j.forms[0], _ = n.Text(j.forms[0], a)
	j.forms[1], _ = n.Text(j.forms[1], b)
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

// MarksAgree reports whether two texts with one normal form are the same.
func (j *Judge) MarksAgree(a, b string) bool { return j.markBetween(a, b) == "" }

// IsCopy is a quick way to the verdict Same, for records whose texts have one normal form.
func (j *Judge) IsCopy(keeper, r record.Record) bool {
	return j.MarksAgree(keeper.Text, r.Text) && j.Covers(keeper, r)
}

// Reason says in plain English why the pair got its verdict.
func (r *Result) Reason() string {
	if len(r.Columns) == 0 {
		return cmp.Or(r.OfTextsReason(), verdict.Describe(r.Verdict).Meaning)
	}
	reason := "other content in " + strings.Join(r.Columns, ", ")
	if ofTexts := r.OfTextsReason(); ofTexts != "" {
		return ofTexts + "; " + reason
	}
	return reason
}

// OfTextsReason is "" where the verdict of the texts says it all.
func (r *Result) OfTextsReason() string {
	if r.OfTexts != verdict.Reworded || r.Evened == 0 {
		return cmp.Or(r.TextConflict, r.Loosely)
	}
	reasons := r.Evened.Reasons()
	if r.ByRules {
		reasons = append(reasons, verdict.Describe(verdict.Reworded).Meaning)
	}
	return strings.Join(reasons, "; ")
}

// Explain is Pair for two records whose verdict and similarity are known. Most take little work.
func (j *Judge) Explain(known verdict.Verdict, similarity float64, keeper, r record.Record) Result {
	result := Result{Verdict: known, OfTexts: known, Similarity: similarity}
	if known == verdict.Same || known == verdict.Similar || known == verdict.None {
		return result
	}
	// Most conflicts are of numbers or negations, which need neither folds nor shingles.
	mayHaveOptions := j.source.Wording.HasOptions || wording.MayListOptions(r.Text)
	if known == verdict.Conflict && similarity >= float64(j.Threshold) && !mayHaveOptions && j.Covers(keeper, r) {
		j.readNormalForms(j.texts, keeper.Text, r.Text)
		j.noteAspects(&result, verdict.Numbers|verdict.Negations|verdict.Order)
		result.NormalForms = &j.forms
	}
	if result.TextConflict == "" {
		return j.Pair(keeper, r)
	}
	return result
}
