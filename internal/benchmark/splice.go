//go:build linux

package main

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// spliceQuestions returns n lines, each the first half of one question and the
// second half of another. That keeps the skew of a real vocabulary.
func spliceQuestions(questions []string, n int, seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	questions = distinct(questions)
	spliced := make([]string, n)
	for i := range spliced {
		a, b := []rune(pick(random, questions)), []rune(pick(random, questions))
		spliced[i] = string(a[:(len(a)+1)/2]) + string(b[len(b)/2:])
	}
	return spliced
}

var sentence = regexp.MustCompile(`(?s).+?(?:[。！？]|[.!?]\s+)`)

// spliceDocuments writes size bytes of JSON Lines. A document is 10 to 50 random
// sentences from the stories of one language. One in 25 is instead an earlier
// draft with up to four sentences replaced, so some fall on each side of 0.8.
func spliceDocuments(w io.Writer, size int64, languages ...[]string) error {
	pools := make([][]string, len(languages))
	for i, stories := range languages {
		for _, story := range stories {
			pools[i] = append(pools[i], sentence.FindAllString(story, -1)...)
		}
		pools[i] = distinct(pools[i])
	}
	edits := rand.New(rand.NewPCG(0, 0))
	for id := int64(1); size > 0; id++ {
		// A draft follows from its number, so none has to be remembered.
		draft, replaced := id, 0
		if edits.IntN(25) == 0 {
			draft, replaced = 1+edits.Int64N(id), edits.IntN(5)
		}
		random := rand.New(rand.NewPCG(uint64(draft), 1))
		pool := pick(random, pools)
		sentences := make([]string, 10+random.IntN(41))
		for i := range sentences {
			sentences[i] = pick(random, pool)
		}
		for range replaced {
			sentences[edits.IntN(len(sentences))] = pick(edits, pool)
		}
		line, err := json.Marshal(record{id, strings.Join(sentences, "")})
		if err != nil {
			return err
		}
		n, err := w.Write(append(line, '\n'))
		if err != nil {
			return err
		}
		size -= int64(n)
	}
	return nil
}

func pick[T any](random *rand.Rand, values []T) T { return values[random.IntN(len(values))] }

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
