//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// A recallSource says how the recall of a job that lists pairs is measured.
type recallSource int

const (
	byExact    recallSource = iota // against all pairs of the exact method
	byAudit                        // estimated by --audit, where the exact method is too slow
	unmeasured                     // even one more run is too slow
)

// measureRecall returns the table's cell for the job that has just run. The runs
// that it takes are not timed.
func measureRecall(ctx context.Context, space *workspace, j job) (string, error) {
	listsPairs := j.program() == "pairs" || j.program() == "engine.Pairs" || j.isPeer()
	switch {
	case !listsPairs || j.recall == unmeasured:
		return "", nil
	case j.recall == byAudit:
		if _, err := space.run(ctx, append(space.commandLine(j), "--audit", "--summary", summaryFile)...); err != nil {
			return "", err
		}
		s, err := readSummary(space)
		return "≈ " + formatRecall(s.Audit.Recall), err
	}
	exact, err := exactPairs(ctx, space, j)
	if err != nil {
		return "", err
	}
	defer exact.Close()
	found, err := os.Open(space.path(stdoutFile))
	if err != nil {
		return "", err
	}
	defer found.Close()
	share, err := shareFound(found, exact)
	return formatRecall(share), err
}

// formatRecall rounds down, so that only a full recall reads as 1.
func formatRecall(share float64) string { return fmt.Sprintf("%.5f", math.Floor(share*1e5)/1e5) }

// exactPairs opens the exact method's answer at the job's settings. Jobs share it where they can.
func exactPairs(ctx context.Context, space *workspace, j job) (*os.File, error) {
	arguments, words := []string{"pairs", j.input(), "--method", "exact"}, j.words()
	if j.isPeer() {
		arguments = append(arguments, "--normalize", "none", "--preset", string(peerTaskFor(j.input()).preset))
	}
	for _, flag := range []string{"--shingle", "--threshold"} {
		if i := slices.Index(words, flag); i >= 0 {
			arguments = append(arguments, words[i:i+2]...)
		}
	}
	path := space.path(strings.Join(arguments, " "))
	if file, err := os.Open(path); err == nil {
		return file, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	_, err = execute(ctx, space.scratch, file, append([]string{space.binary}, arguments...)...)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return os.Open(path)
}

// shareFound compares two listings of pairs in the same order. It is an error if
// the first has a pair, or a similarity, that the exact one lacks.
func shareFound(found, exact io.Reader) (float64, error) {
	foundRows, exactRows := bufio.NewScanner(found), bufio.NewScanner(exact)
	foundRows.Scan() // the headers
	exactRows.Scan()
	var hits, all float64
	pending := foundRows.Scan()
	for exactRows.Scan() {
		all++
		if pending && string(foundRows.Bytes()) == string(exactRows.Bytes()) {
			hits++
			pending = foundRows.Scan()
		}
	}
	if err := errors.Join(foundRows.Err(), exactRows.Err()); err != nil {
		return 0, err
	}
	if pending {
		return 0, fmt.Errorf("false pair: the exact method does not list %q", foundRows.Text())
	}
	if all == 0 {
		return 1, nil
	}
	return hits / all, nil
}
