package wording

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/text/han"
)

// simplified leaves a text as it is if it asks about characters, or is Japanese, where 机 is a desk and 機 a machine.
func simplified(text string) string {
	simple := han.SimplifiedText(text)
	if simple == text || hasKana(text) {
		return text
	}
	if len(text) < longestAbout && containsOneOf(simple, characterCues...) {
		return text
	}
	return simple
}

var characterCues = []string{"繁体", "简体", "异体", "别字", "字形", "笔画", "笔顺", "部首", "字怎么", "什么字", "读音", "怎么读"}

// hasKana passes over の, which Chinese writes for 的.
func hasKana(text string) bool {
	const firstByte = 0xE3 // of every kana
	for at := strings.IndexByte(text, firstByte); at >= 0; at = strings.IndexByte(text, firstByte) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if 'ぁ' <= r && r <= 'ヺ' && r != 'の' {
			return true
		}
		text = text[at+size:]
	}
	return false
}

// CompareScripts takes two texts with one wording. Simplifying merges characters, such as 麵 and 面, so it
// explains other characters only between a text that is plainly traditional and one that is not.
func CompareScripts(a, b Plain) (differ, merged bool) {
	if (a.Taken|b.Taken)&Script == 0 {
		return false, false
	}
	differ = strings.ContainsFunc(a.written, han.IsTraditional) != strings.ContainsFunc(b.written, han.IsTraditional)
	if a.written == b.written || differ && !mayKeepCharacters(a.written) && !mayKeepCharacters(b.written) {
		return differ, false
	}
	inA, inB := formsIn(a.written), formsIn(b.written)
	for simple, own := range inA {
		other := inB[simple]
		if other == nil || slices.Equal(own.all, other.all) {
			continue
		}
		if !differ || own.isKept || other.isKept {
			return differ, true
		}
	}
	return differ, false
}

// forms are the ways in which a text writes one simplified character.
type forms struct {
	all    []rune // in order, without repeats in a row
	isKept bool   // one of them would stand in a simplified text too
}

func formsIn(text string) map[rune]*forms {
	found, previous := map[rune]*forms{}, rune(0)
	for at, r := range text {
		simple := han.Simplified(r)
		if found[simple] == nil {
			found[simple] = new(forms)
		}
		f := found[simple]
		if len(f.all) == 0 || f.all[len(f.all)-1] != r {
			f.all = append(f.all, r)
		}
		if simple != r && !han.IsTraditional(r) {
			startsName := func(name string) bool { return strings.HasPrefix(text[at:], name) }
			f.isKept = f.isKept || previous == surname || slices.ContainsFunc(unsimplifiedNames, startsName)
		}
		previous = r
	}
	return found
}

// mayKeepCharacters spares most texts formsIn.
func mayKeepCharacters(text string) bool {
	return strings.ContainsRune(text, surname) || containsOneOf(text, unsimplifiedNames...)
}

// surname comes before one. 於 and 于 are two.
const surname = '姓'

// unsimplifiedNames are written alike in both scripts.
var unsimplifiedNames = []string{"乾卦", "乾坤", "乾隆"}
