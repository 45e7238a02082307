package main

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
)

// shinglesOf returns every run of k characters or words, or the whole text if it is shorter.
func shinglesOf(content, unit string, k int) []string {
	var tokens []string
	separator := ""
	if unit == "word" {
		tokens, separator = words(content), " "
	} else {
		tokens = strings.Split(content, "")
	}
	k = min(k, len(tokens))
	shingles := make([]string, len(tokens)-k+1)
	for i := range shingles {
		shingles[i] = strings.Join(tokens[i:i+k], separator)
	}
	return shingles
}

// words returns the runs of letters, the numbers, and every other character but the spaces.
func words(content string) (words []string) {
	runes := []rune(content)
	for start, end := 0, 1; start < len(runes); start, end = end, end+1 {
		if unicode.IsSpace(runes[start]) {
			continue
		}
		continues, joints := unicode.IsMark, ""
		if isSpacedLetter(runes[start]) {
			continues, joints = isSpacedLetter, "'"
		} else if unicode.IsNumber(runes[start]) {
			continues, joints = unicode.IsNumber, ".,"
		}
		for end < len(runes) && (continues(runes[end]) || unicode.IsMark(runes[end]) ||
			strings.ContainsRune(joints, runes[end]) && end+1 < len(runes) && continues(runes[end+1])) {
			end++
		}
		words = append(words, string(runes[start:end]))
	}
	return words
}

func isSpacedLetter(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// A set holds the sorted 64-bit hashes of shingles, which compare faster than strings.
type set []uint64

var seed = maphash.MakeSeed()

func setOf(shingles []string) set {
	hashes := make(set, len(shingles))
	for i, shingle := range shingles {
		hashes[i] = maphash.String(seed, shingle)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func jaccard(a, b set) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}
