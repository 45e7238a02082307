package column

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// partners turn a name that is mostly bookkeeping into content: the source of a
// translation, what a user says to an assistant, the subject of a mail or a fact.
var partners = map[string]wordList{
	"source":  " target ",
	"src":     " tgt trg ",
	"user":    " assistant bot ",
	"subject": " body relation predicate ",
}

// roleOf goes by a column's name, its first values and the other columns.
func roleOf(c Column, all []Column) Role {
	byName, partner := RoleOfName(c.Name), partners[fold(c.Name)]
	isNoStamp := func(value string) bool { return !IsStamp([]byte(value)) }
	switch {
	case partner != "" && slices.ContainsFunc(all, func(other Column) bool { return partner.has(other.folded) }):
		return AllContent
	case byName != AllContent && byName != AnswersWithin && c.mostlyHas(isSentence):
		return AllContent
	case byName != AllContent || IsContentName(c.Name):
		return byName
	case c.countsRows():
		return Bookkeeping
	case len(c.Values) > 0 && !slices.ContainsFunc(c.Values, isNoStamp):
		return UnlessStamp
	}
	return AllContent
}

// namesAPage is for the bookkeeping that tells two works with one title apart.
func namesAPage(name string) bool {
	return wordList(" url link doi author 作者 链接 网址 ").has(bare(name))
}

func (c Column) mostlyHas(kind func(value string) bool) bool {
	count := 0
	for _, value := range c.Values {
		if kind(value) {
			count++
		}
	}
	return 2*count > len(c.Values)
}

// isSentence reports whether a value is too long a phrase for a name or a category.
func isSentence(value string) bool {
	const leastSpaces, leastChinese = 12, 40
	isChinese := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	chinese := len([]rune(value)) - len(slices.DeleteFunc([]rune(value), isChinese))
	return !strings.Contains(value, ListSeparator) &&
		(strings.Count(value, " ") >= leastSpaces || chinese >= leastChinese)
}

// countsRows reports whether the first values are 1, 2, 3 or the like. Under a
// name they must be many, since a few answers may happen to run so.
func (c Column) countsRows() bool {
	const leastNamed = 10
	if len(c.Values) < 2 || c.Name != "" && len(c.Values) < leastNamed {
		return false
	}
	first, err := strconv.Atoi(c.Values[0])
	for k, value := range c.Values {
		if value != strconv.Itoa(first+k) {
			return false
		}
	}
	return err == nil && (len(c.Values) >= leastNamed || c.IsFirst && first <= 1)
}

// IsStamp reports whether a value is a date with a time of day, or a UUID. A date
// alone may well be an answer, and so may one at midnight, as programs store it.
func IsStamp(value []byte) bool {
	return stampPattern().Match(value) && !midnightPattern().Match(value)
}

var (
	stampPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?[ T]\d\d?:\d\d[\d:.]*( ?(Z|UTC|[-+][\d:]+))?|` +
			`<?(urn:uuid:)?[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}>?)$`)
	})
	midnightPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[ T]00?:00(:00)?Z?$`) })
)

const mediaExtensions wordList = " png jpg jpeg gif svg webp bmp tif tiff emf wmf avif heic swf" +
	" mp3 wav flac ogg opus aac m4a mp4 webm mov avi mkv "

// NamesMedia reports whether a value is a picture or a recording, or the address of one.
func NamesMedia(value []byte) bool {
	if bytes.HasPrefix(value, []byte("data:")) || bytes.HasPrefix(value, []byte("[picture ")) {
		return true
	}
	value, _, _ = bytes.Cut(value, []byte("?"))
	extension := bytes.TrimSpace(value[bytes.LastIndexByte(value, '.')+1:])
	return len(extension) < len(value) && len(extension) <= len("jpeg") &&
		mediaExtensions.has(strings.ToLower(string(extension)))
}
