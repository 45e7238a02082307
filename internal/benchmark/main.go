//go:build linux

// Command benchmark times the neardup binary, file to file, beside
// `LC_ALL=C sort -u` on a million questions. That time, U, is the unit which
// makes runs on different machines comparable. `make bench` runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// jobs are neardup's arguments. The files that they read are made first.
var jobs = []string{
	"pairs zh-questions.txt",
	"pairs zh-questions.txt --threads 1",
	"pairs zh-questions.txt --kernel go",
	"pairs zh-questions.txt --threshold 0.5",
	"pairs zh-questions.txt --threshold 0.9",
	"pairs zh-questions.txt --method exact --normalize none",
	"pairs zh-questions.txt --bands 16 --rows 8",
	"pairs zh-questions.txt --bands 16 --rows 8 --audit",
	"pairs zh-shuffled.txt",
	"pairs zh-6000.txt",
	"pairs en-questions.txt",
	"pairs en-questions.txt --threshold 0.5 --shingle char:3",
	"pairs zh-docs.jsonl",
	"pairs en-docs.jsonl",
	"pairs zh-questions.csv",
	"pairs zh-questions.jsonl",
	"pairs zh-questions.parquet",
	"dedup zh-questions.txt -o out.txt",
	"dedup zh-questions.txt -o out.txt --drop similar",
	"dedup zh-questions.txt -o out.txt --rules none",
	"dedup zh-questions.txt -o out.txt --decisions zh-100000.decisions",
	"dedup zh-questions.txt -o out.txt --keep longest",
	`dedup zh-questions.txt -o out.txt --ignore ^\d+(、|\.\s)`,
	"dedup new-10000.txt -o out.txt --against zh-questions.txt",
	"dedup new-10000.txt -o out.txt --against zh-500000.txt",
	"dedup zh-questions.csv -o out.csv",
	"dedup zh-questions.jsonl -o out.jsonl",
	"dedup zh-questions.parquet -o out.parquet",
	"dedup zh-100000.xlsx -o out.xlsx",
	"dedup en-questions.txt -o out.txt",
	"dedup zh-docs.jsonl -o out.jsonl",
	"dedup en-docs.jsonl -o out.jsonl",
	"dedup copies.txt -o out.txt",
	"dedup copies.txt -o out.txt --drop similar",
	"dedup endings.txt -o out.txt",
	"dedup endings.txt -o out.txt --drop similar",
	"dedup numbered.txt -o out.txt",
	"dedup numbered.txt -o out.txt --drop similar",
	"dedup near-misses.txt -o out.txt",
	"dedup near-misses.txt -o out.txt --drop similar",
	"dedup long-numbers.txt -o out.txt",
	"plan zh-questions.txt",
	"plan en-questions.txt",
	"pairs new-10000000.txt",
}

const unitInput = "zh-questions.txt"

func main() {
	log.SetFlags(0)
	binary := flag.String("binary", "./neardup", "the program to time")
	only := flag.String("only", "", "time only the jobs that match this regular expression")
	runs := flag.Int("runs", 5, "runs of each job, of which the median counts")
	folder := flag.String("dir", filepath.Join(os.TempDir(), "neardup-bench"), "where the inputs are made and kept")
	flag.Parse()
	if err := run(*binary, *folder, regexp.MustCompile(*only), *runs); err != nil {
		log.Fatal(err)
	}
}

func run(binary, folder string, only *regexp.Regexp, runs int) error {
	if os.Getenv("NEARDUP_SHARED") == "" {
		return errors.New("set NEARDUP_SHARED to the folder that holds corpora/")
	}
	binary, err := filepath.Abs(binary)
	if err := errors.Join(err, os.MkdirAll(folder, 0o777)); err != nil {
		return err
	}
	fmt.Println("| Command | ms | U | MiB |\n|---|--:|--:|--:|")
	var units []float64
	for _, job := range jobs {
		if !only.MatchString(job) {
			continue
		}
		args := strings.Fields(job)
		for i, word := range append(args, unitInput) {
			if i == 1 || strings.HasPrefix(word, "zh-") {
				if err := prepare(folder, word); err != nil {
					return err
				}
			}
		}
		var times, ratios, peaks []float64
		for range runs {
			unit, _, unitErr := measure(folder, "sort", "-u", unitInput)
			milliseconds, peak, err := measure(folder, binary, args...)
			if err := errors.Join(unitErr, err); err != nil {
				return err
			}
			units, times, ratios, peaks = append(units, unit), append(times, milliseconds), append(ratios, milliseconds/unit), append(peaks, peak)
		}
		fmt.Printf("| `%s` | %.0f | %.2f | %.0f |\n", strings.ReplaceAll(job, "|", `\|`), median(times), median(ratios), median(peaks))
	}
	if len(units) > 0 {
		fmt.Printf("| `sort -u %s` | %.0f | 1 | |\n", unitInput, median(units))
	}
	return nil
}

// measure runs a program with its standard output discarded.
func measure(folder, program string, args ...string) (milliseconds, peakMebibytes float64, err error) {
	var messages strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = folder, append(os.Environ(), "LC_ALL=C"), &messages
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return 0, 0, fmt.Errorf("%s: %w\n%s", cmd, err, &messages)
	}
	return 1000 * time.Since(start).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
