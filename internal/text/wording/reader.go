package wording

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/text/han"
	"github.com/neardup/neardup/internal/text/normalize"
)

// A Method is some rules, ready for the texts of a run. The zero value has none.
type Method struct {
	Steps
	// HasOptions says that the columns of a text are a stem and its options.
	HasOptions bool
	// These apply the rules to a fold, and to a normal form. They are nil without rules.
	OfFolds, OfNormalForms *Rewriter
	ofVariants             *Rewriter
}

// NewMethod leaves out the steps for verbatim texts, and the variants unless they are wanted.
func NewMethod(rules *Rules, verbatim, withVariants bool) Method {
	phrases := normalize.New(normalize.Options{Verbatim: verbatim})
	m := Method{OfFolds: newRewriter(rules, nil, phrases.Fold), OfNormalForms: newRewriter(rules, nil, phrases.Text)}
	if !verbatim {
		m.Steps = rules.steps
	}
	if !withVariants {
		m.Steps &^= Variants
	}
	if m.Steps&Variants != 0 {
		// These see a text that the other rules have been applied to.
		reworded := func(buf normalize.Text, phrase string) (normalize.Text, error) {
			text, err := phrases.Fold(buf, strings.Map(han.Simplified, phrase))
			if m.OfFolds != nil {
				text, _ = m.OfFolds.Rewrite(new(normalize.Text), text)
			}
			return text, err
		}
		m.ofVariants = newRewriter(&Rules{equivalents: rules.alike}, rules.fillers, reworded)
	}
	return m
}

// A Reader holds one goroutine's scratch memory. What a method returns is valid until its next call.
type Reader struct {
	*Method
	ignoring normalize.Options
	folder   *normalize.Normalizer // without the patterns to ignore, which are applied first

	refolded, rewritten, sorted, content, tokens normalize.Text
	columns                                      []normalize.Text
	bare                                         map[rune]string
}

// NewReader takes the normalizer that makes the folds.
func (m *Method) NewReader(n *normalize.Normalizer) *Reader {
	folder := normalize.New(normalize.Options{Verbatim: n.Verbatim})
	folder.Kernel = n.Kernel
	return &Reader{Method: m, ignoring: n.Options, folder: folder}
}

// Plain is a text after the steps that come before normalising.
type Plain struct {
	Text       string
	Taken      Steps  // that have changed it
	Stressed   string // by its markup
	HasOptions bool   // in its columns after the first
}

// Plain takes a text as it was read, and its fold.
func (r *Reader) Plain(text string, fold normalize.Text) Plain {
	p := Plain{Text: r.ignoring.Cut(text)}
	take := func(step Steps, result string) {
		if result != p.Text {
			p.Text, p.Taken = result, p.Taken|step
		}
	}
	if r.Steps&Markup != 0 {
		var plain string
		plain, p.Stressed = withoutMarkup(p.Text)
		take(Markup, plain)
	}
	if r.Steps&Variants != 0 {
		take(LaTeX, withAccents(p.Text))
	}
	if r.Steps&Script != 0 && (p.Taken != 0 || hasTraditional(fold)) {
		take(Script, simplified(p.Text))
	}
	if r.Steps&Numbering != 0 {
		take(Numbering, withoutNumbering(p.Text))
	}
	if r.Steps&Options != 0 {
		take(Options, withOptionColumns(p.Text))
		p.HasOptions = p.Taken&Options != 0 || r.HasOptions && strings.Contains(p.Text, separator)
	}
	return p
}

func hasTraditional(text normalize.Text) bool {
	return slices.ContainsFunc(text, func(c normalize.Char) bool { return han.Simplified(c.Rune()) != c.Rune() })
}

// simplified leaves a text as it is if it asks about characters.
func simplified(text string) string {
	simple := strings.Map(han.Simplified, text)
	for _, cue := range [...]string{"繁体", "简体", "异体", "别字", "字形", "笔画", "笔顺", "部首", "字怎么", "什么字", "读音", "怎么读"} {
		if strings.Contains(simple, cue) {
			return text
		}
	}
	return simple
}

// Wording returns the one wording of a plain text, given the fold of the text as it was read.
func (r *Reader) Wording(p Plain, fold normalize.Text) normalize.Text {
	if p.Taken != 0 {
		r.refolded, _ = r.folder.Fold(r.refolded, p.Text) // it is made of a text that has a fold
		if len(r.refolded) > 0 {
			fold = r.refolded
		}
	}
	if r.OfFolds != nil {
		fold, _ = r.OfFolds.Rewrite(&r.rewritten, fold)
	}
	if p.HasOptions {
		return r.sortOptions(fold)
	}
	return fold
}
