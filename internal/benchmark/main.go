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

// jobs are neardup's arguments, or those of the xlsx baseline. The files that they read are made first.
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
	"excelize zh-100000.xlsx",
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
	if flag.Arg(0) == "excelize" {
		if err := copyWorkbook(flag.Arg(1)); err != nil {
			log.Fatal(err)
		}
		return
	}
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
	chosen := slices.DeleteFunc(slices.Clone(jobs), func(job string) bool { return !only.MatchString(job) })
	for _, job := range chosen {
		for i, word := range append(strings.Fields(job), unitInput) {
			if i == 1 || strings.HasPrefix(word, "zh-") {
				if err := prepare(folder, word); err != nil {
					return err
				}
			}
		}
	}

	// The jobs take turns, so that a machine whose speed drifts treats all alike.
	var units []float64
	times, peaks := map[string][]float64{}, map[string][]float64{}
	for range runs {
		for _, job := range chosen {
			program, args := binary, strings.Fields(job)
			if args[0] == "excelize" {
				program = "/proc/self/exe"
			}
			unit, _, unitErr := measure(folder, os.DevNull, "sort", "-u", unitInput)
			milliseconds, peak, err := measure(folder, filepath.Join(folder, "out.tsv"), program, args...)
			if err := errors.Join(unitErr, err); err != nil {
				return err
			}
			units, times[job], peaks[job] = append(units, unit), append(times[job], milliseconds), append(peaks[job], peak)
		}
	}
	if len(units) == 0 {
		return errors.New("no job was chosen")
	}
	fmt.Printf("| Command | ms | U | MiB |\n|---|--:|--:|--:|\n| `sort -u %s` | %.0f | 1 | |\n", unitInput, median(units))
	for _, job := range chosen {
		milliseconds := median(times[job])
		fmt.Printf("| `%s` | %.0f | %.2f | %.0f |\n", strings.ReplaceAll(job, "|", `\|`), milliseconds, milliseconds/median(units), median(peaks[job]))
	}
	return nil
}

// measure runs a program with its standard output in a file.
func measure(folder, output, program string, args ...string) (milliseconds, peakMebibytes float64, err error) {
	file, err := os.Create(output)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	var messages strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = folder, append(os.Environ(), "LC_ALL=C"), file, &messages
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
