package normalize

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// This file reads the surroundings of a place where two texts differ.

// reach is how many characters are read around a place, which keeps long texts linear.
const reach = 300

// Lists of words, each between two spaces.
const (
	yesOrNo       = " yes no true false "
	negationWords = " no not never nope don't dont nein nicht non pas não nie нет не нельзя "
	questionWords = " what what's whats which who who's whom whose when where where's why how how's" +
		" wer wie wo warum wann welche comment pourquoi quel quelle combien qué cómo dónde cuál cuándo почему как где "
	auxiliaries = " am is are was were do does did can could will would shall should may have has" +
		" isn't aren't don't doesn't didn't can't won't "
)

func isAmong(list string, word Text) bool {
	word = slices.Clone(word[:placeUpTo(word, len(word)).start])
	lower(word)
	return isListed(list, word)
}

func isOneWord(text Text) bool {
	start := text.skip(0, Space|Punctuation)
	end := text.skip(start, Letter|Mark)
	return text.skip(end, Space|Punctuation) == len(text)
}

// isShouted reports whether a place lies in a word of capitals that is too long for
// an acronym which is also a word, as WHO and AIDS are.
func isShouted(p place) bool {
	const shortest = 6
	start, end := p.end, p.end
	for p.end-start < shortest && p.text.At(start-1).Is(upper) {
		start--
	}
	for end-p.end < shortest && p.text.At(end).Is(upper) {
		end++
	}
	return end-start >= shortest && end > p.end
}

// isTitle reports whether a text starts all of its longer words with a capital, as a
// headline does. It then says nothing by those. A few words may just be a name.
func isTitle(text Text) bool {
	const longWord, leastCapitalised = 4, 4
	capitalised := 0
	for i := 0; i < len(text); {
		end := text.WordEnd(i)
		switch {
		case text[i].Is(upper):
			capitalised++
		case text[i].Is(Unspaced), text[i].Is(Letter) && end-i >= longWord:
			return false
		}
		i = end
	}
	return capitalised >= leastCapitalised
}

func startsSentence(p place) bool { return p.start == 0 || p.has(".。!?:\n") }

func isPronounI(p place) bool {
	return p.right().lowered().Rune() == 'i' && p.start < p.end && p.left().Is(Letter) &&
		!p.text.At(p.end+1).Is(Letter|Digit)
}

// pauses reports whether a gap does the work of a comma. In Chinese, a space does.
func pauses(p place) bool {
	return p.has(",.。、;:!?،\n") || p.start < p.end && (p.left()|p.right()).Is(Unspaced)
}

func isQuoted(p place) bool { return p.has(`"“「」『』`) }

// isWide reports whether a gap parts two columns, or is the blank of an exercise.
func isWide(p place) bool {
	const leastSpaces = 4
	isOnlySpace := p.marks().skip(0, Space) == len(p.marks())
	return !p.has("\n") && (p.has("\t") || isOnlySpace && len(p.marks()) >= leastSpaces)
}

func isThousandsSeparator(p place) bool {
	return len(p.marks()) == 1 && p.has(",") && p.left().Is(Digit) && p.text.skip(p.end, Digit) == p.end+3
}

// followsNegation reports whether a comma here makes an answer of a negation: No, refund needed.
func followsNegation(p place) bool {
	const longest = 8
	start := p.start
	for p.start-start <= longest && (p.text.At(start-1).Is(Letter|Unspaced) || p.text.At(start-1).Rune() == '\'') {
		start--
	}
	word := p.text[start:p.start]
	return isAmong(negationWords, word) || isListed(" 不 不是 不要 不用 不对 不能 不行 没 没有 沒有 别 いや ", word)
}

// asksByItsWords reports whether the last sentence of a text is a question whatever mark ends it.
func asksByItsWords(text Text) bool {
	start := len(text)
	for start > max(len(text)-reach, 0) && !text[start-1].In("。!?") &&
		(text[start-1] != dot || !text.At(start).Is(Space)) {
		start--
	}
	sentence := text[start:]
	if chineseQuestion().MatchString(sentence.String()) {
		return true
	}
	first := sentence.skip(0, Space|Punctuation)
	for i := first; i < len(sentence); {
		end := sentence.WordEnd(i)
		word := sentence[i:end]
		if word[0].Is(Letter) && (isAmong(questionWords, word) || i == first && isAmong(auxiliaries, word)) {
			return true
		}
		i = end
	}
	return false
}

// chineseQuestion also knows Japanese endings, and the blank of an exam question.
var chineseQuestion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[吗嗎么麼嘛呢啥哪谁誰几幾何怎咋否¿]|多[少久大长長远遠高]|` +
		`是不是|有没有|有沒有|能不能|可不可|会不会|要不要|好不好|还是|\(\s*\)|__|[是为為か]$`)
})

func isAddressCharacter(c Char) bool { return ' ' < c.Rune() && c.Rune() < utf8.RuneSelf }

// isInAddress reports whether a character is part of a link, a mail address, a path or a file name.
func isInAddress(text Text, at int) bool {
	start, end := at, at
	for at-start < reach && isAddressCharacter(text.At(start-1)) {
		start--
	}
	for end-at < reach && isAddressCharacter(text.At(end)) {
		end++
	}
	token := text[start:end]
	return end > at && slices.ContainsFunc(token, func(c Char) bool { return c.In(`./\@`) }) &&
		address().MatchString(token.String())
}

var address = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)://|\w@\w|\w\.[a-z]{2,}/|^["'(]?([~.]+/|/\w+/|[a-z]:\\)\w|` +
		`\w\.(png|jpe?g|gif|svg|webp|bmp|mp[34]|wav|pdf|docx?|xlsx?|html?|txt|csv|json|zip)\b`)
})

// dotsInPath counts those that name a folder beside a slash, as in ../src or src/..
// A single one after a slash may end a sentence.
func dotsInPath(p place) int {
	marks, count := p.marks(), 0
	switch {
	case p.right().In(`/\`):
		for marks.At(len(marks)-1-count) == dot {
			count++
		}
	case p.left().In(`/\`) && marks.At(0) == dot && marks.At(1) == dot && marks.At(2) != dot:
		count = 2
	}
	return count
}

// quotedBlank counts the spaces between two quotes that hold nothing else, or returns -1 if a gap has no such pair.
func quotedBlank(p place) int {
	marks := p.marks()
	for at, c := range marks {
		if end := marks.skip(at+1, Space); c.In(`'"`) && marks.At(end) == c {
			return end - at - 1
		}
	}
	return -1
}

// endsInComment reports whether the last line of a text has the start of a comment in it.
func endsInComment(text Text) bool {
	line := text[max(len(text)-reach, 0):].String()
	line = " " + strings.ReplaceAll(line[strings.LastIndexByte(line, '\n')+1:], "\t", " ")
	return strings.Contains(line, " //") || strings.Contains(line, ";//") || strings.Contains(line, " #") ||
		strings.HasPrefix(strings.TrimSpace(line), "--") || strings.Contains(line, "; --")
}

// standsForItself reports whether gap a has a word made of marks, as in "cd ..", that gap b lacks.
func standsForItself(a, b place) bool {
	marks := a.marks()
	from := marks.skip(0, Space)
	word := marks[from:marks.skip(from, Punctuation)].String()
	isWord := from > 0 && (marks.skip(from, Punctuation) < len(marks) || a.right() == 0)
	if !isWord || !slices.Contains([]string{".", "..", ":", "::", ";", ";;"}, word) {
		return false
	}
	other := strings.TrimSpace(b.marks().String())
	if word == "." { // it may just end a sentence, and then any mark may
		return other == ""
	}
	return other != word
}
