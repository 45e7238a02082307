//go:build linux

package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/testutil/corpora"
	"github.com/neardup/neardup/internal/text/synthetic"
)

// makeInput writes the file or folder that the name describes into the current folder.
func makeInput(name string) error {
	// An interrupted run must not leave half an input for the next to find.
	part := name + ".part"
	err := os.RemoveAll(part)
	if err != nil {
		return err
	}
	switch stem, kind, _ := strings.Cut(name, "."); kind {
	case "shards":
		err = writeShards(part, stem)
	case "tests":
		err = writeTestSet(part)
	case "decisions":
		err = writeDecisions(part, 100_000)
	default:
		err = writeSynced(part, func(w io.Writer) error { return writeCorpus(w, name) })
	}
	if err != nil {
		return err
	}
	return os.Rename(part, name)
}

// writeSynced makes a file that will not reach the disk during the timings.
func writeSynced(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(file, 1<<20)
	return errors.Join(write(buffer), buffer.Flush(), file.Sync(), file.Close())
}

func writeCorpus(w io.Writer, name string) error {
	if data, err := corpora.Read("corpora/" + name + ".gz"); err == nil {
		_, err = w.Write(data)
		return err
	}
	if name == "docs-4g.jsonl" {
		english, englishErr := stories("en")
		chinese, chineseErr := stories("zh")
		if err := errors.Join(englishErr, chineseErr); err != nil {
			return err
		}
		return spliceDocuments(w, 4e9, english, chinese)
	}
	stem, format, _ := strings.Cut(name, ".")
	lines, err := linesOf(stem)
	if err != nil {
		return err
	}
	return encode(w, format, lines)
}

// linesOf knows the template families, N lines of a shape such as links-N and, for each language such as zh:
//
//	zh-questions    the real questions
//	zh-shuffled     all of them in random order
//	zh-N            N of them
//	zh-spliced-N    N lines made of their halves
func linesOf(name string) ([]string, error) {
	if shape, n, ok := parseShape(name); ok {
		words, err := commonWords(5000)
		if err != nil {
			return nil, err
		}
		return shape.Lines(n, words), nil
	}
	language, variant, _ := strings.Cut(name, "-")
	if family := synthetic.Family(name); family == synthetic.Copies {
		return family.Lines(1_000_000), nil
	} else if language != "zh" && language != "en" {
		return family.Lines(200_000), nil
	}
	lines, err := corpora.Lines("corpora/" + language + "-questions.txt.gz")
	if err != nil || variant == "questions" {
		return lines, err
	}
	count, spliced := strings.CutPrefix(variant, "spliced-")
	n, err := strconv.Atoi(count)
	if err != nil && variant != "shuffled" {
		return nil, fmt.Errorf("cannot make %s", name)
	}
	if spliced {
		// With one seed for all sizes, a small file would be the start of a large one.
		return spliceQuestions(lines, n, uint64(n)), nil
	}
	shuffle(lines)
	return lines[:cmp.Or(n, len(lines))], nil
}

func shuffle(lines []string) {
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
}

func stories(language string) ([]string, error) { return corpusTexts[passage](language + "-docs") }

func corpusTexts[T fmt.Stringer](name string) ([]string, error) {
	return readTexts[T](corpora.Path("corpora/" + name + ".jsonl.gz"))
}

// writeDecisions judges n real pairs, a few by their difference.
func writeDecisions(path string, n int) error {
	lines, err := linesOf("zh-questions")
	if err != nil {
		return err
	}
	result, err := engine.Dedup(context.Background(), engine.Slice(lines), engine.Options{Threshold: 0.5})
	if err != nil {
		return err
	}
	var decisions []engine.Decision
	for i, f := range result.Findings {
		if !f.Dropped && len(decisions) < n {
			d := engine.Decision{
				A:            lines[f.Match],
				B:            lines[f.Record],
				Judgement:    engine.JudgedSame,
				Keep:         engine.KeepA,
				ByDifference: i%500 == 0,
			}
			if i%3 == 0 {
				d.Judgement, d.Keep = engine.JudgedDifferent, ""
			}
			decisions = append(decisions, d)
		}
	}
	return journal.Append(path, decisions...)
}
