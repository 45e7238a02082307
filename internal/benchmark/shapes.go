//go:build linux

package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/text/synthetic"
)

// shapeJobs hold each shape to nearly linear time: ten times the lines may cost twenty times as much.
func shapeJobs() (jobs []job) {
	dedup := func(shape synthetic.Shape, n int) string { return fmt.Sprintf("dedup %s-%d.txt -o out.txt", shape, n) }
	for _, shape := range synthetic.Shapes {
		small := job{command: dedup(shape, 20_000)}
		large := job{command: dedup(shape, 200_000), versus: small.command, goal: goal{units: 8, ratio: 20}}
		jobs = append(jobs, small, large)
	}
	return append(jobs, job{command: dedup(synthetic.Links, 1_000_000), tier: slow, goal: goal{units: 15}})
}

// parseShape reads a name such as access-log-20000.
func parseShape(name string) (shape synthetic.Shape, n int, ok bool) {
	for _, shape := range synthetic.Shapes {
		if count, found := strings.CutPrefix(name, string(shape)+"-"); found {
			n, err := strconv.Atoi(count)
			return shape, n, err == nil
		}
	}
	return "", 0, false
}

// commonWords returns the n commonest words of the English questions, the commonest first.
func commonWords(n int) ([]string, error) {
	questions, err := linesOf("en-100000")
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, word := range regexp.MustCompile(`\b[a-z]{3,}\b`).FindAllString(strings.Join(questions, "\n"), -1) {
		counts[word]++
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	return words[:n], nil
}
