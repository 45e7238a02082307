//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/neardup/neardup/engine"
)

// timePairs also lists the pairs as the command does, so that their recall can be measured.
func timePairs(path string) error {
	result, err := timeCall(path, engine.Pairs)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintln(out, "a\tb\tsimilarity")
	for _, p := range result.Pairs {
		fmt.Fprintf(out, "%d\t%d\t%.6f\n", p.A+1, p.B+1, p.Similarity)
	}
	return out.Flush()
}

func timeDedup(path string) error {
	_, err := timeCall(path, engine.Dedup)
	return err
}

func timeDecontaminate(path string) error {
	documents, documentsErr := readTexts[passage](path)
	items, itemsErr := readTexts[item](testSet)
	if err := errors.Join(documentsErr, itemsErr); err != nil {
		return err
	}
	benchmarks := []engine.Texts{engine.Slice(items)}
	_, err := timeAlone(func() ([]engine.Contamination, error) {
		return engine.Decontaminate(context.Background(), engine.Slice(documents), benchmarks, engine.ContainOptions{})
	})
	return err
}

// timeAlone leaves the time of a call in elapsedFile.
func timeAlone[R any](call func() (R, error)) (R, error) {
	start := time.Now()
	result, err := call()
	return result, errors.Join(err, os.WriteFile(elapsedFile, []byte(time.Since(start).String()), 0o666))
}

// timeCall times the library on a file's lines.
func timeCall[R any](path string, call func(context.Context, engine.Texts, engine.Options) (*R, error)) (*R, error) {
	lines, err := readLines(path)
	if err != nil {
		return nil, err
	}
	return timeAlone(func() (*R, error) { return call(context.Background(), engine.Slice(lines), engine.Options{}) })
}

func readLines(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// A second copy of the text would count towards the peak.
	var text strings.Builder
	text.Grow(int(info.Size()))
	if err := copyFile(&text, path); err != nil {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n"), nil
}
