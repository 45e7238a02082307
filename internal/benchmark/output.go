//go:build linux

package main

import (
	"crypto/sha256"
	"encoding/json"
	"os"
	"slices"

	"github.com/neardup/neardup/engine"
)

// output is what a run under a memory limit and its twin are compared by.
type output struct {
	digest  [sha256.Size]byte
	spilled bool
}

func readOutput(space *workspace, j job) (output, error) {
	names, words := []string{stdoutFile}, j.words()
	if i := slices.Index(words, "-o"); i >= 0 {
		names = append(names, words[i+1], words[i+1]+".report.csv")
	}
	hash := sha256.New()
	for _, name := range names {
		if err := copyFile(hash, space.path(name)); err != nil {
			return output{}, err
		}
	}
	s, err := readSummary(space)
	return output{[sha256.Size]byte(hash.Sum(nil)), s.Spilled}, err
}

type summary struct {
	Spilled bool
	Audit   engine.Audit
}

func readSummary(space *workspace) (s summary, err error) {
	data, err := os.ReadFile(space.path(summaryFile))
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, err
}
