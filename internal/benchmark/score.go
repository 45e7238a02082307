//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// A score says how well a job chose the records that it removed.
type score struct{ Recall, Note string }

// These subcommands score keptFolder against the input that they are given, and print the score.
const (
	scoreDropsCommand  = "score-drops"
	scorePlantsCommand = "score-plants"
)

// MinHash only estimates, and each rival cuts words in its own way, so many wrong drops are
// near misses. Those without a partner even at this similarity are counted apart.
const remotely = 0.5

func remotePairsOf(input string) []string {
	return []string{"pairs", input, "--method", "exact", "--threshold", fmt.Sprint(remotely), "--id", "id"}
}

// scoreInChild keeps the records out of this process's memory.
func scoreInChild(ctx context.Context, space *workspace, subcommand, input string) (s score, _ error) {
	var printed strings.Builder
	if _, err := execute(ctx, space.scratch, &printed, self, subcommand, input); err != nil {
		return s, err
	}
	return s, json.Unmarshal([]byte(printed.String()), &s)
}

// readKept tells for each id of the input whether keptFolder has it. No record has the id 0.
func readKept(input string) ([]bool, error) {
	type identified struct{ ID json.Number } // datatrove puts it in quotes
	all, inputErr := readRows[struct{}](input)
	rows, keptErr := readRows[identified](keptFolder)
	if err := errors.Join(inputErr, keptErr); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("no record was kept")
	}
	kept := make([]bool, len(all)+1)
	for _, row := range rows {
		id, err := row.ID.Int64()
		if err != nil || id < 1 || id > int64(len(all)) || kept[id] {
			return nil, fmt.Errorf("the kept record %q is not of the input, or is there twice", row.ID)
		}
		kept[id] = true
	}
	return kept, nil
}

func printPlantsScore(input string) error {
	kept, err := readKept(input)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(scorePlants(kept))
}

func scorePlants(kept []bool) score {
	var all, removed [plantKinds]int
	for id := 1; id < len(kept); id++ {
		all[plantOf(id)]++
		if !kept[id] {
			removed[plantOf(id)]++
		}
	}
	of := func(kind plant) string { return fmt.Sprintf("%d of %d", removed[kind], all[kind]) }
	found := removed[verbatim] + removed[answered] + removed[changed]
	return score{
		formatRecall(float64(found) / float64(len(kept)-1-all[untouched])),
		fmt.Sprintf("removes %s verbatim, %s with an answer, %s changed, %s untouched",
			of(verbatim), of(answered), of(changed), of(untouched)),
	}
}

func printDropsScore(input string) error {
	kept, err := readKept(input)
	if err != nil {
		return err
	}
	listed, err := os.Open(answerFile(remotePairsOf(input)))
	if err != nil {
		return err
	}
	defer listed.Close()
	pairs, err := readPairs(listed)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(scoreDrops(kept, pairs, peerTaskFor(input).threshold))
}

// A pair has the earlier id first.
type pair struct {
	a, b       int
	similarity float64
}

func readPairs(listed io.Reader) (pairs []pair, _ error) {
	rows := bufio.NewScanner(listed)
	rows.Scan() // the header
	for rows.Scan() {
		var p pair
		if _, err := fmt.Sscan(rows.Text(), &p.a, &p.b, &p.similarity); err != nil {
			return nil, err
		}
		pairs = append(pairs, p)
	}
	return pairs, rows.Err()
}

// scoreDrops calls a drop wrong if the record has no partner at the threshold. The removable
// records are the rightly dropped ones and the leftovers. So it does not matter which
// record of a group a program keeps, or whether it follows chains of matches.
func scoreDrops(kept []bool, pairs []pair, threshold float64) score {
	closest := make([]float64, len(kept))
	for _, p := range pairs {
		closest[p.a] = max(closest[p.a], p.similarity)
		closest[p.b] = max(closest[p.b], p.similarity)
	}
	var right, wrong, remote int
	for id := 1; id < len(kept); id++ {
		switch {
		case kept[id]:
		case closest[id] >= threshold:
			right++
		case closest[id] >= remotely:
			wrong++
		default:
			wrong++
			remote++
		}
	}
	recall := 1.0
	if left := leftovers(kept, pairs, threshold); left > 0 {
		recall = float64(right) / float64(right+left)
	}
	note := fmt.Sprintf("%d drops, %d wrong", right+wrong, wrong)
	if wrong > 0 {
		note += fmt.Sprintf(" (%d below %g)", remote, remotely)
	}
	return score{formatRecall(recall), note}
}

// leftovers counts the kept records that match an earlier kept one.
func leftovers(kept []bool, pairs []pair, threshold float64) (count int) {
	// A copy is listed only with its original, whose partners it shares.
	original := make([]int, len(kept))
	for id := range original {
		original[id] = id
	}
	for _, p := range pairs {
		if p.similarity == 1 {
			original[p.b] = min(original[p.b], original[p.a])
		}
	}
	stays := make([]bool, len(kept))
	for id, first := range original {
		if kept[id] && stays[first] {
			count++
		}
		stays[first] = stays[first] || kept[id]
	}
	matched := make([]bool, len(kept))
	for _, p := range pairs {
		a, b := original[p.a], original[p.b]
		if later := max(a, b); p.similarity >= threshold && a != b && stays[a] && stays[b] && !matched[later] {
			matched[later] = true
			count++
		}
	}
	return count
}
