//go:build linux

package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The test set is a folder, as decon wants it.
const (
	testSet   = "items.tests"
	itemCount = 100_000
	// itemWords is the least length of an item that is made of questions. The mean is then about 45, as in GSM8K.
	itemWords = 40
)

const plantedBytes = 100e6

// An item has the fields that decon requires.
type item struct {
	Question    string `json:"question"`
	Benchmark   string `json:"eval_key"`
	Split       string `json:"split"`
	Index       int    `json:"eval_instance_index"`
	ID          int    `json:"doc_id"`
	Fingerprint string `json:"fingerprint"`
}

func (i item) String() string { return i.Question }

func writeTestSet(folder string) error {
	english, englishErr := testItems("en")
	chinese, chineseErr := testItems("zh")
	if err := errors.Join(englishErr, chineseErr); err != nil {
		return err
	}
	var items []item
	for i, text := range slices.Concat(english, chinese) {
		digest := sha256.Sum256([]byte(text))
		items = append(items, item{text, "items", "test", i, i, fmt.Sprintf("%x", digest[:8])})
	}
	return writeFolder(folder, items)
}

// testItems returns one language's half of the test set: the problems of GSM8K
// for English, and then random questions strung together.
func testItems(language string) (items []string, _ error) {
	if language == "en" {
		test, testErr := corpusTexts[item]("benchmarks/gsm8k-test")
		train, trainErr := corpusTexts[item]("benchmarks/gsm8k-train")
		if err := errors.Join(testErr, trainErr); err != nil {
			return nil, err
		}
		items = slices.Concat(test, train)
	}
	questions, err := linesOf(language + "-questions")
	if err != nil {
		return nil, err
	}
	s := scripts[language]
	// Long questions often quote the news, and one of them could make up half an item.
	questions = slices.DeleteFunc(distinct(questions), func(q string) bool { return len(s.words(q)) > itemWords/2 })
	shuffle(questions)
	var words []string
	for _, question := range questions {
		words = append(words, s.words(question)...)
		if len(words) >= itemWords {
			items = append(items, strings.Join(words, s.space))
			words = nil
		}
	}
	return items[:itemCount/2], nil
}

// A script says how a language is written.
type script struct {
	space       string // between words
	answerLabel string
	strangeWord string
}

var scripts = map[string]script{
	"en": {" ", "\nAnswer: ", "walnut"},
	"zh": {"", "\n答案：", "榛"},
}

func (s script) words(text string) []string { return strings.Split(text, s.space) }

// A plant is a way in which a document holds a test item.
type plant int

const (
	untouched plant = iota
	verbatim
	answered
	changed // in one word of twenty
	plantKinds
)

// plantOf follows from a document's id, so the shards need no key. One in ten has an item.
func plantOf(id int) plant {
	if id%10 != 0 {
		return untouched
	}
	return verbatim + plant(id/10%3)
}

func plantedDocuments(language string) ([]string, error) {
	news, newsErr := stories(language)
	items, itemsErr := testItems(language)
	if err := errors.Join(newsErr, itemsErr); err != nil {
		return nil, err
	}
	var spliced bytes.Buffer
	if err := spliceDocuments(&spliced, plantedBytes, news); err != nil {
		return nil, err
	}
	rows, err := decodeRows[passage](&spliced)
	documents := stringsOf(rows)
	random := rand.New(rand.NewPCG(2, 0))
	for i, document := range documents {
		if kind := plantOf(i + 1); kind != untouched {
			sentences := sentence.FindAllString(document, -1)
			planted := "\n" + scripts[language].disguise(random, pick(random, items), kind) + "\n"
			documents[i] = strings.Join(slices.Insert(sentences, random.IntN(len(sentences)+1), planted), "")
		}
	}
	return documents, err
}

func (s script) disguise(random *rand.Rand, item string, kind plant) string {
	switch kind {
	case answered:
		return fmt.Sprint(item, s.answerLabel, random.IntN(1000))
	case changed:
		words := s.words(item)
		for i := random.IntN(min(20, len(words))); i < len(words); i += 20 {
			words[i] = s.strangeWord
		}
		return strings.Join(words, s.space)
	}
	return item
}
