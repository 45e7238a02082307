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

// A recallSource says how the recall of a job is measured.
type recallSource int

const (
	byExact    recallSource = iota // against all pairs of the exact method
	byAudit                        // estimated by --audit, where the exact method is too slow
	unmeasured                     // even one more run is too slow
	byDrops                        // of the records that it removes, against the exact method
	byPlants                       // of the records that it removes, against those that hold a test item
)

func (j job) listsPairs() bool {
	return j.program() == "pairs" || j.program() == "engine.Pairs" || j.isPeer()
}

// measureScore judges the job that has just run. The runs that it takes are not timed.
func measureScore(ctx context.Context, space *workspace, j job) (score, error) {
	switch j.recall {
	case byPlants:
		return scoreInChild(ctx, space, scorePlantsCommand, j.input())
	case byDrops:
		if _, err := answerTo(ctx, space, remotePairsOf(j.input())); err != nil {
			return score{}, err
		}
		return scoreInChild(ctx, space, scoreDropsCommand, j.input())
	}
	recall, err := measureRecall(ctx, space, j)
	return score{Recall: recall}, err
}

// measureRecall returns the table's cell for a job that may list pairs.
func measureRecall(ctx context.Context, space *workspace, j job) (string, error) {
	switch {
	case !j.listsPairs() || j.recall == unmeasured:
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

// exactPairs opens the exact method's answer at the job's settings.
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
	path, err := answerTo(ctx, space, arguments)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

func answerFile(arguments []string) string { return strings.Join(arguments, " ") }

// answerTo returns the path of what neardup prints for the arguments. Jobs share it where they can.
func answerTo(ctx context.Context, space *workspace, arguments []string) (string, error) {
	path := space.path(answerFile(arguments))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	_, err = execute(ctx, space.scratch, file, append([]string{space.binary}, arguments...)...)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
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
