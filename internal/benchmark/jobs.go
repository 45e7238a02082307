//go:build linux

package main

import (
	"regexp"
	"slices"
	"strings"
)

// A job is one row of the table.
type job struct {
	// command is neardup's arguments, or the name of another program and its input.
	command string
	tier    tier
	recall  recallSource
	goal    goal
	// versus is the baseline of a job that has no twin in memory.
	versus string
}

// A tier says which runs of the benchmark include a job.
type tier int

const (
	quick   tier = iota // all
	slow                // full ones
	slowest             // those that pick it by name
)

type group struct {
	title string
	jobs  []job
}

const unitInput = "zh-questions.txt"

// onAVX2 keeps a job from the better kernels that the processor may have.
const onAVX2 = " --kernel avx2"

var halfAGibibyte = goal{mebibytes: 512, ratio: 2}

var groups = []group{
	{"Corpora and sizes", []job{
		{command: "pairs zh-6000.txt", goal: goal{units: 0.05}},
		{command: "pairs zh-100000.txt"},
		{command: "pairs zh-questions.txt", goal: goal{units: 0.75, mebibytes: 250}},
		{command: "pairs zh-shuffled.txt", goal: goal{units: 0.75, mebibytes: 250}},
		{command: "pairs zh-spliced-10000000.txt", tier: slow, recall: byAudit, goal: goal{units: 28, mebibytes: 2560}},
		{command: "pairs en-6000.txt", goal: goal{units: 0.05}},
		{command: "pairs en-100000.txt"},
		{command: "pairs en-questions.txt", goal: goal{units: 1.3}},
		{command: "pairs en-spliced-1000000.txt", recall: byAudit},
		{command: "pairs zh-docs.jsonl", goal: goal{units: 0.22}},
		{command: "pairs en-docs.jsonl", goal: goal{units: 0.17}},
	}},
	{"Settings", []job{
		{command: "pairs zh-questions.txt --threshold 0.5"},
		{command: "pairs zh-questions.txt --threshold 0.9"},
		{command: "pairs en-questions.txt --threshold 0.5", tier: slow, recall: byAudit, goal: goal{units: 25}},
		{command: "pairs en-questions.txt --threshold 0.5 --shingle char:3", tier: slow, recall: byAudit},
		{command: "pairs en-questions.txt --threshold 0.9"},
		{command: "pairs zh-questions.txt --method exact"},
		{command: "pairs en-questions.txt --method exact", tier: slow},
		{command: "pairs zh-questions.txt --bands 16 --rows 8"},
		{command: "pairs zh-questions.txt --threads 1"},
		{command: "pairs zh-questions.txt --kernel go"},
	}},
	{"AVX2 alone", []job{
		{command: "pairs zh-questions.txt" + onAVX2},
		{command: "pairs en-questions.txt" + onAVX2},
		{command: "pairs en-docs.jsonl" + onAVX2},
		{command: "dedup zh-questions.txt -o out.txt" + onAVX2},
		{command: "dedup products-200000.txt -o out.txt" + onAVX2},
		{command: "dedup links-1000000.txt -o out.txt" + onAVX2, tier: slow},
	}},
	{"Commands and the library", []job{
		{command: "dedup zh-questions.txt -o out.txt", goal: goal{units: 1.3}},
		{command: "dedup en-questions.txt -o out.txt"},
		{command: "dedup zh-docs.jsonl -o out.jsonl"},
		{command: "dedup zh-questions.txt -o out.txt --drop similar"},
		{command: "dedup zh-questions.txt -o out.txt --keep longest"},
		{command: "dedup zh-questions.txt -o out.txt --groups out.groups.csv"},
		{command: "dedup zh-questions.csv -o out.csv --annotate"},
		{command: "dedup zh-questions.txt -o out.txt --decisions zh-100000.decisions"},
		{command: "dedup zh-questions.txt -o out.txt --audit"},
		{command: `dedup zh-questions.txt -o out.txt --ignore ^\d+(、|\.\s)`},
		{command: "dedup zh-spliced-10000.txt -o out.txt --against zh-questions.txt"},
		{command: "plan zh-questions.txt"},
		{command: "compare GEO系统怎么收费 GEO系统如何收费"},
		{command: "engine.Pairs zh-questions.txt"},
		{command: "engine.Dedup zh-questions.txt"},
	}},
	{"Formats", []job{
		{command: "dedup zh-questions.csv -o out.csv"},
		{command: "dedup zh-questions.jsonl -o out.jsonl"},
		{command: "dedup zh-questions.parquet -o out.parquet"},
		{command: "dedup zh-questions.csv -o out.parquet"},
		{command: "dedup zh-questions.txt.gz -o out.txt.gz"},
		{command: "dedup zh-questions.txt.zst -o out.txt.zst"},
		{command: "dedup zh-100000.xlsx -o out.xlsx"},
		{command: "excelize zh-100000.xlsx"},
	}},
	{"Python", frameJobs},
	{"Families on one template", []job{
		{command: "dedup copies.txt -o out.txt"},
		{command: "dedup endings.txt -o out.txt"},
		{command: "dedup endings.txt -o out.txt --drop similar"},
		{command: "dedup numbered.txt -o out.txt"},
		{command: "dedup near-misses.txt -o out.txt"},
		{command: "dedup long-numbers.txt -o out.txt", goal: goal{units: 8}},
	}},
	{"Templated text", shapeJobs()},
	{"One text at a time", indexJobs()},
	{"Larger than memory", slices.Concat(
		underLimit(job{command: "pairs zh-questions.txt"}, goal{mebibytes: 128}),
		underLimit(job{command: "dedup zh-questions.txt -o out.txt"}, goal{mebibytes: 128}),
		underLimit(job{command: "pairs zh-spliced-10000000.txt", tier: slow, recall: byAudit}, halfAGibibyte),
		underLimit(job{command: "dedup zh-spliced-10000000.txt -o out.txt", tier: slow}, halfAGibibyte),
		underLimit(job{
			command: "dedup zh-spliced-10000.txt -o out.txt --against zh-spliced-10000000.txt",
			tier:    slow,
			goal:    goal{units: 7, mebibytes: 512},
		}, goal{mebibytes: 128}),
		underLimit(job{command: "pairs docs-4g.jsonl", tier: slow, recall: unmeasured}, halfAGibibyte),
		underLimit(job{
			command: "dedup docs-4g.jsonl -o out.jsonl",
			tier:    slow,
			goal:    goal{units: 50, mebibytes: 1024},
		}, halfAGibibyte),
	)},
	{"Peers", slices.Concat(
		listersOn("zh-6000.txt", quick),
		listersOn("zh-100000.txt", quick),
		listersOn("zh-questions.txt", slowest),
		listersOn("zh-docs.jsonl", quick),
		listersOn("en-docs.jsonl", quick),
	)},
	{"Rivals at deduplication", slices.Concat(
		deduplicating.on("en-docs.shards", quick),
		deduplicating.on("zh-docs.shards", quick),
		deduplicating.on("zh-100000.shards", quick),
		deduplicating.on("zh-questions.shards", slowest),
	)},
	{"Decontamination", []job{
		decontaminate("en-docs.jsonl", quick),
		decontaminate("zh-docs.jsonl", quick),
		decontaminate("docs-4g.jsonl", slow),
		{command: "engine.Decontaminate en-docs.jsonl --against " + testSet},
		{command: "engine.Decontaminate zh-docs.jsonl --against " + testSet},
	}},
	{"Rivals at decontamination", slices.Concat(
		decontaminating.on("en-planted.shards", slow),
		decontaminating.on("zh-planted.shards", slow),
	)},
}

// underLimit is a job as it stands, and then with the goal's memory as its limit.
func underLimit(j job, g goal) []job {
	limited := j
	limited.command += " --memory " + g.limit()
	limited.goal = g
	return []job{j, limited}
}

// decontaminate holds the search for a whole test set to the time of `pairs` on the same documents.
func decontaminate(documents string, t tier) job {
	return job{
		command: "decontaminate " + documents + " --against " + testSet + " -o out.jsonl",
		tier:    t,
		versus:  "pairs " + documents,
		goal:    goal{ratio: 1, mebibytes: 512},
	}
}

func (j job) words() []string { return strings.Fields(j.command) }
func (j job) program() string { return j.words()[0] }
func (j job) input() string   { return j.words()[1] }
func (j job) isPeer() bool    { return j.rival() != nil && j.rival().does == listing }
func (j job) isRival() bool   { return j.rival() != nil || strings.HasSuffix(j.command, byReference) }
func (j job) isLimited() bool { return strings.Contains(j.command, " --memory ") }

// baseline is the command that the job's time is compared with, if any.
func (j job) baseline() string {
	if j.versus != "" {
		return j.versus
	}
	if twin, _, limited := strings.Cut(j.command, " --memory "); limited {
		return twin
	}
	return ""
}

// inputs are the files that the job reads.
func (j job) inputs() (names []string) {
	if r := j.rival(); r != nil && r.does == decontaminating {
		names = append(names, testSet)
	}
	words := j.words()
	for i, word := range words[1:] {
		if i == 0 && j.program() != "compare" || words[i] == "--against" || words[i] == "--decisions" {
			names = append(names, word)
		}
	}
	return names
}

// choose returns the jobs that are wanted, with their baselines.
func choose(only *regexp.Regexp, upTo tier) (chosen []group) {
	wanted := func(j job) bool { return j.tier <= upTo && only.MatchString(j.command) }
	needed := map[string]bool{}
	for _, j := range flatten(groups) {
		if wanted(j) {
			needed[j.command], needed[j.baseline()] = true, true
		}
	}
	for _, g := range groups {
		jobs := slices.DeleteFunc(slices.Clone(g.jobs), func(j job) bool { return !needed[j.command] })
		if len(jobs) > 0 {
			chosen = append(chosen, group{g.title, jobs})
		}
	}
	return chosen
}

// flatten lists each command once, though some stand in two groups.
func flatten(groups []group) (jobs []job) {
	for _, g := range groups {
		for _, j := range g.jobs {
			if !slices.ContainsFunc(jobs, func(earlier job) bool { return earlier.command == j.command }) {
				jobs = append(jobs, j)
			}
		}
	}
	return jobs
}
