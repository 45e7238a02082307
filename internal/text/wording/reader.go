package wording

import (
	"strings"
	"sync"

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
	// These make variants: the rules on single Chinese characters, and the others.
	characters *[han.Count]character
	ofVariants *Rewriter
}

// usual is kept, since a caller may compare many single pairs.
var usual = sync.OnceValue(func() Method { return newMethod(BuiltIn(), false, true) })

// NewMethod takes nil for the built-in rules. It leaves out the steps for verbatim
// texts, and the variants unless they are wanted.
func NewMethod(rules *Rules, verbatim, withVariants bool) Method {
	switch {
	case rules != nil:
		return newMethod(rules, verbatim, withVariants)
	case !verbatim && withVariants:
		return usual()
	}
	return newMethod(BuiltIn(), verbatim, withVariants)
}

func newMethod(rules *Rules, verbatim, withVariants bool) Method {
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
			text, err := phrases.Fold(buf, han.SimplifiedText(phrase))
			if m.OfFolds != nil {
				text, _ = m.OfFolds.Rewrite(new(normalize.Text), text)
			}
			return text, err
		}
		characters, alike, fillers := newCharacters(rules.alike, rules.fillers)
		m.characters, m.ofVariants = characters, newRewriter(&Rules{equivalents: alike}, fillers, reworded)
	}
	return m
}

// A Reader holds one goroutine's scratch memory. What a method returns is valid until its next call.
type Reader struct {
	*Method
	ignoring normalize.Options
	folder   *normalize.Normalizer // without the patterns to ignore, which are applied first

	refolded, rewritten, sorted, content, written, heard normalize.Text
	columns                                              []normalize.Text
	stepsByCharacter                                     *[1 << 16]Steps
	bare                                                 map[rune]string
}

// NewReader takes the normalizer that makes the folds.
func (m *Method) NewReader(n *normalize.Normalizer) *Reader {
	folder := normalize.New(normalize.Options{Verbatim: n.Verbatim})
	folder.Kernel = n.Kernel
	return &Reader{Method: m, ignoring: n.Options, folder: folder, stepsByCharacter: stepsByCharacter()}
}

// Plain is a text after the steps that come before normalising.
type Plain struct {
	Text       string
	Taken      Steps  // that have changed it
	Stressed   string // by its markup
	HasOptions bool   // in its columns after the first
	// Spacers names the line breaks and spaces that its markup has, if no tag of it encloses anything.
	Spacers string

	written string // before it was simplified
}

// Plain takes a text as it was read, and its fold.
func (r *Reader) Plain(text string, fold normalize.Text) Plain {
	p := Plain{Text: r.ignoring.Cut(text)}
	steps := r.stepsFor(fold)
	if steps == 0 {
		p.written = p.Text
		return p
	}
	take := func(step Steps, result string) {
		if result != p.Text {
			p.Text, p.Taken = result, p.Taken|step
		}
	}
	if steps&Markup != 0 {
		var plain string
		plain, p.Stressed = withoutMarkup(p.Text)
		if plain != p.Text {
			p.Spacers = spacersIn(p.Text)
		}
		take(Markup, plain)
	}
	if steps&LaTeX != 0 {
		take(LaTeX, withAccents(p.Text))
	}
	p.written = p.Text
	if steps&Script != 0 {
		take(Script, simplified(p.Text))
	}
	if steps&Numbering != 0 {
		take(Numbering, withoutNumbering(p.Text))
	}
	if steps&Options != 0 {
		take(Options, withOptionColumns(p.Text))
		p.HasOptions = p.Taken&Options != 0 || r.HasOptions && strings.Contains(p.Text, separator)
	}
	return p
}

// IsPlain reports whether no step would change a text, as is true of most. Its Wording then needs only the fold.
func (r *Reader) IsPlain(fold normalize.Text) bool { return r.stepsFor(fold) == 0 }

// stepsFor rules out the steps that would not change a text, by its fold.
func (r *Reader) stepsFor(fold normalize.Text) (steps Steps) {
	table, wanted := r.stepsByCharacter, r.Steps
	if wanted&Variants != 0 {
		wanted |= LaTeX
	}
	rest := fold
	for ; len(rest) >= 4; rest = rest[4:] { // every character of every text comes here
		steps |= table[uint16(rest[0])] | table[uint16(rest[1])] | table[uint16(rest[2])] | table[uint16(rest[3])]
	}
	for _, c := range rest {
		steps |= table[uint16(c)]
	}
	if steps&Markup != 0 { // it may hide anything
		return wanted
	}
	first := fold.At(0)
	if first.Is(normalize.Digit|normalize.Operator) ||
		first.Rune() == '第' || first.Rune() == 'q' || first.Rune() == '本' {
		steps |= Numbering
	}
	return steps & wanted
}

// stepsByCharacter has the steps that a character of a fold may call for, by its low bits.
var stepsByCharacter = sync.OnceValue(func() *[1 << 16]Steps {
	table := &[1 << 16]Steps{'<': Markup, '&': Markup, '\\': LaTeX, 'b': Options, normalize.ColumnSeparator: Options}
	for r := rune(han.First); r <= han.Last; r++ {
		if han.Simplified(r) != r {
			table[r] = Script
		}
	}
	return table
})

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
