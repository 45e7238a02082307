// Command minhash-lsh does the job of `neardup pairs --normalize none` with
// github.com/ekzhu/minhash-lsh, on all cores where the library allows it.
//
//	minhash-lsh FILE char:K|word:K THRESHOLD BANDS ROWS
package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// A text is the first occurrence of its content.
type text struct {
	line    int
	content string
}

// A pair is two line numbers, a below b.
type pair struct {
	a, b       int
	similarity float64
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 6 {
		log.Fatal("usage: minhash-lsh FILE char:K|word:K THRESHOLD BANDS ROWS")
	}
	if err := run(os.Args[1], strings.Join(os.Args[2:], " ")); err != nil {
		log.Fatal(err)
	}
}

func run(path, arguments string) error {
	var s settings
	if _, err := fmt.Sscanf(arguments, "%4s:%d %g %d %d", &s.unit, &s.k, &s.threshold, &s.bands, &s.rows); err != nil {
		return err
	}
	texts, copies, err := read(path)
	if err != nil {
		return err
	}
	pairs, err := similarPairs(texts, s)
	if err != nil {
		return err
	}
	pairs = append(pairs, copies...)
	slices.SortFunc(pairs, func(p, q pair) int { return cmp.Or(p.a-q.a, p.b-q.b) })
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintln(out, "a\tb\tsimilarity")
	for _, p := range pairs {
		fmt.Fprintf(out, "%d\t%d\t%.6f\n", p.a, p.b, p.similarity)
	}
	return out.Flush()
}

func read(path string) (texts []text, copies []pair, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	first := map[string]int{}
	for i, content := range strings.Split(strings.TrimSuffix(string(data), "\n"), "\n") {
		if strings.HasSuffix(path, ".jsonl") {
			var record struct{ Text string }
			if err := json.Unmarshal([]byte(content), &record); err != nil {
				return nil, nil, err
			}
			content = record.Text
		}
		if line, seen := first[content]; seen {
			copies = append(copies, pair{line, i + 1, 1})
		} else if strings.TrimSpace(content) != "" {
			first[content], texts = i+1, append(texts, text{i + 1, content})
		}
	}
	return texts, copies, nil
}
