package wording

import (
	"math"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/text/normalize"
)

// leastLeft is how many characters must remain when an opening or an ending is
// removed. In a shorter text, it is likely to be the point.
const leastLeft = 4

// Rewriter applies rules. It is safe for concurrent use.
type Rewriter struct {
	openings, endings []normalize.Text // longest first
	replacements      [][]replacement  // each list longest first
	listOf            [2048]uint16     // by the low bits of a phrase's first character; list 0 is empty
	followers         [2048]uint32     // likewise: a bit for each second character of those phrases, by its low bits
	mayOpen, mayEnd   [2048]bool       // likewise, by the character at the very start or end
}

// nothing stands for what a filler is replaced by. No phrase can be this.
const nothing = "\n"

type replacement struct {
	phrase, by normalize.Text
	rule       string // its name
}

// A form turns a phrase into what the texts will be: their fold, or their normal form.
type form func(buf normalize.Text, s string) (normalize.Text, error)

// newRewriter also removes the fillers, wherever they stand. It returns nil if there are no rules.
func newRewriter(rules *Rules, fillers []string, form form) *Rewriter {
	if len(rules.equivalents)+len(rules.openings)+len(rules.endings)+len(fillers) == 0 {
		return nil
	}
	spell := func(phrases []string) (texts []normalize.Text) {
		for _, phrase := range phrases {
			if text, _ := form(nil, phrase); len(text) > 0 {
				texts = append(texts, text)
			}
		}
		return texts
	}
	r := &Rewriter{
		openings:     spell(rules.openings),
		endings:      spell(rules.endings),
		replacements: make([][]replacement, 1),
	}
	for _, phrases := range [][]normalize.Text{r.openings, r.endings} {
		slices.SortStableFunc(phrases, func(a, b normalize.Text) int { return len(b) - len(a) })
	}

	for _, opening := range r.openings {
		r.mayOpen[lowBits(opening[0])] = true
	}
	for _, ending := range r.endings {
		r.mayEnd[lowBits(ending[len(ending)-1])] = true
	}

	// Rules that share a phrase are one rule, worded as the first of them is.
	same := map[string]string{}
	root := func(phrase string) string {
		for same[phrase] != "" {
			phrase = same[phrase]
		}
		return phrase
	}
	spelled := map[string]normalize.Text{}
	for _, rule := range rules.equivalents {
		texts := spell(rule)
		for _, text := range texts {
			spelled[text.String()] = text
			if first, other := root(texts[0].String()), root(text.String()); first != other {
				same[other] = first
			}
		}
	}
	named := map[string][]string{} // the phrases of each rule, by its root
	for _, text := range spell(slices.Concat(rules.equivalents...)) {
		phrase := text.String()
		if !slices.Contains(named[root(phrase)], phrase) {
			named[root(phrase)] = append(named[root(phrase)], phrase)
		}
	}
	for _, text := range spell(fillers) {
		spelled[text.String()], same[root(text.String())] = text, nothing
	}
	delete(same, nothing)
	// A phrase that is only replaced by itself is listed so that no other is found
	// inside it. Where none can be, leave it out: these are the commonest by far.
	starts := map[normalize.Char]bool{}
	for _, phrase := range spelled {
		starts[phrase[0]] = true
	}
	for name, phrase := range spelled {
		if root(name) == name && !slices.ContainsFunc(phrase[1:], func(c normalize.Char) bool { return starts[c] }) &&
			!hasPrefixAmong(name, spelled) {
			continue
		}
		list := &r.listOf[lowBits(phrase[0])]
		if *list == 0 {
			*list, r.replacements = uint16(len(r.replacements)), append(r.replacements, nil)
		}
		r.followers[lowBits(phrase[0])] |= followersIn(phrase)
		rule := strings.Join(named[root(name)], " = ")
		r.replacements[*list] = append(r.replacements[*list], replacement{phrase, spelled[root(name)], rule})
	}
	for _, list := range r.replacements {
		slices.SortFunc(list, func(a, b replacement) int { return len(b.phrase) - len(a.phrase) })
	}
	return r
}

func lowBits(c normalize.Char) normalize.Char { return c % 2048 }

func followersIn(phrase normalize.Text) uint32 {
	if len(phrase) == 1 {
		return math.MaxUint32
	}
	return 1 << (phrase[1] % 32)
}

// Rewrite returns the one wording of a text, and whether that is another than
// it has. The result may lie in text, or in the scratch memory.
func (r *Rewriter) Rewrite(scratch *normalize.Text, text normalize.Text) (_ normalize.Text, changed bool) {
	return r.rewrite(scratch, text, nil)
}

// rewrite notes each use of a rule, unless used is nil.
func (r *Rewriter) rewrite(scratch *normalize.Text, text normalize.Text, used *uses) (_ normalize.Text, changed bool) {
	whole := len(text)
	if whole > 0 && (r.mayOpen[lowBits(text[0])] || r.mayEnd[lowBits(text[whole-1])]) {
		text = r.trim(text, used)
	}
	out, copied := (*scratch)[:0], 0
	for i := r.nextStart(text, 0); i < len(text); i = r.nextStart(text, i+1) {
		list := r.listOf[lowBits(text[i])]
		for k := range r.replacements[list] {
			rep := &r.replacements[list][k]
			if text.At(i+len(rep.phrase)-1) == rep.phrase[len(rep.phrase)-1] && standsAt(text, i, rep.phrase) {
				if rep.by == nil || &rep.by[0] != &rep.phrase[0] {
					out, copied = append(append(out, text[copied:i]...), rep.by...), i+len(rep.phrase)
					used.note(rep.rule, rep.phrase, len(out))
				}
				i += len(rep.phrase) - 1
				break
			}
		}
	}
	if copied == 0 {
		return text, len(text) < whole
	}
	out = append(out, text[copied:]...)
	*scratch = out
	return out, true
}

// nextStart returns the first place from one on where a phrase may start, or else the text's length.
func (r *Rewriter) nextStart(text normalize.Text, from int) int {
	if from >= len(text) {
		return len(text)
	}
	followers := r.followers[lowBits(text[from])]
	for k, next := range text[from+1:] {
		if followers>>(next%32)&1 != 0 {
			return from + k
		}
		followers = r.followers[lowBits(next)]
	}
	if followers == math.MaxUint32 {
		return len(text) - 1
	}
	return len(text)
}

func (r *Rewriter) trim(text normalize.Text, used *uses) normalize.Text {
	for before := 0; before != len(text); {
		before = len(text)
		for _, opening := range r.openings {
			if len(text)-len(opening) >= leastLeft && text[0] == opening[0] && standsAt(text, 0, opening) &&
				!isAbout(text[len(opening):]) {
				text = text[len(opening):]
				used.note(openingRule, opening, 0)
				for len(text) > 1 && text[0].Is(normalize.Space) {
					text = text[1:]
				}
				break
			}
		}
		for _, ending := range r.endings {
			left := len(text) - len(ending)
			if left >= leastLeft && text[left] == ending[0] && standsAt(text, left, ending) {
				text = text[:left]
				used.note(endingRule, ending, 0)
				for len(text) > 1 && text[len(text)-1].Is(normalize.Space) {
					text = text[:len(text)-1]
				}
				break
			}
		}
	}
	return text
}

// isAbout reports whether rest makes the opening before it the subject: 你好的英文, 你好用英语怎么说.
func isAbout(rest normalize.Text) bool {
	return rest[0].Rune() == '的' || rest[0].Rune() == '用' && rest.At(2).In("语文") ||
		rest.At(1).In("语文") && rest[0].In("英日韩法德俄粤")
}

// standsAt reports whether the phrase is at i, and is no part of a longer word or number.
func standsAt(text normalize.Text, i int, phrase normalize.Text) bool {
	end := i + len(phrase)
	return end <= len(text) && slices.Equal(text[i:end], phrase) && !joined(text.At(i-1), phrase[0]) &&
		!joined(text[end-1], text.At(end))
}

func joined(a, b normalize.Char) bool {
	_, aIsNumeral := normalize.NumeralValue(a)
	_, bIsNumeral := normalize.NumeralValue(b)
	return (a & b).Is(normalize.Letter|normalize.Digit) || aIsNumeral && bIsNumeral ||
		a.Is(normalize.Letter) && b.In("#+")
}

func hasPrefixAmong(phrase string, others map[string]normalize.Text) bool {
	for end := range phrase {
		if others[phrase[:end]] != nil {
			return true
		}
	}
	return false
}
