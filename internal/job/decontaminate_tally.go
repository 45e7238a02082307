package job

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/contamination"
	"github.com/neardup/neardup/internal/corpus"
)

// Decontamination is what Decontaminate writes to Spec.Summary, as JSON.
type Decontamination struct {
	Version    string             `json:"version"`
	Records    int                `json:"records"`
	Against    int                `json:"against"` // test items
	Kept       int                `json:"kept"`
	Dropped    int                `json:"dropped"`
	Removed    float64            `json:"share_removed"` // from 0 to 1
	Benchmarks []BenchmarkTally   `json:"benchmarks"`
	Inputs     []RemovalTally     `json:"inputs"`
	Skipped    []string           `json:"skipped,omitempty"` // files in the folders of either
	Written    bool               `json:"written"`           // false for a dry run, and past the DropLimit
	Malformed  int                `json:"malformed"`
	Settings   ContainSettings    `json:"settings"`
	Seconds    map[string]float64 `json:"seconds"`
	Spilled    bool               `json:"spilled"` // the run went through a work folder
	PeakMemory int64              `json:"peak_memory_bytes"`
}

// BenchmarkTally counts the items of one benchmark.
type BenchmarkTally struct {
	Path    string `json:"path"`
	Items   int    `json:"items"`
	Found   int    `json:"found"`
	Records int    `json:"records"` // that contain any of them
	// These were not searched for by their coverage; see engine.ItemWay.
	Short     int `json:"too_short"`
	WholeOnly int `json:"whole_only"`
	Empty     int `json:"empty"`
	Alike     int `json:"alike"`
}

// RemovalTally counts the records of one training file.
type RemovalTally struct {
	Path    string `json:"path"`
	Records int    `json:"records"`
	Kept    int    `json:"kept"`
	Dropped int    `json:"dropped"`
}

// ContainSettings is the settings of Decontaminate, with the defaults filled in.
type ContainSettings struct {
	Shingle   engine.Shingle `json:"shingle"`
	Threshold float64        `json:"threshold"` // zero if any run is enough
	Threads   int            `json:"threads"`
	FileSettings
}

// A benchmark is the items of one test file, or of a folder whose files are one item each.
type benchmark struct {
	path  string
	first int    // of its items among all
	found []bool // for each
}

// A testItem is a record of a test file, or one of its several questions.
type testItem struct {
	text   string
	record int
	place  int // among several, from 1; else 0
}

const testItemBytes = 32

// listItems fills in the items and the benchmarks.
func (j *decontaminateJob) listItems() {
	j.items = make([]testItem, 0, j.tests.Len())
	record := 0
	for file, path := range j.poolPaths() {
		if j.tests.IsOneRecord(file) {
			path = filepath.Dir(path)
		}
		if len(j.benchmarks) == 0 || j.benchmarks[len(j.benchmarks)-1].path != path {
			j.benchmarks = append(j.benchmarks, benchmark{path: path, first: len(j.items)})
		}
		last := &j.benchmarks[len(j.benchmarks)-1]
		for end := record + j.tests.RecordsIn(file); record < end; record++ {
			texts := j.tests.Items(record)
			for k, text := range texts {
				j.items = append(j.items, testItem{text, record, k + min(len(texts)-1, 1)})
				last.found = append(last.found, false)
			}
		}
	}
}

// idOf names an item by its record, as in race.jsonl:7, or race.jsonl:7#2 for the second of several.
func (j *decontaminateJob) idOf(item int) string {
	id := j.tests.AppendID(nil, j.items[item].record)
	if place := j.items[item].place; place > 0 {
		id = fmt.Appendf(id, "#%d", place)
	}
	return string(id)
}

// checkSearchable refuses test sets in which nothing could be found, lest the inputs pass for clean.
func (j *decontaminateJob) checkSearchable() error {
	for number := range j.benchmarks {
		if tally := j.countItems(number); tally.Empty < tally.Items {
			return nil
		}
	}
	return fmt.Errorf("the files of %s have no item with a word to search for; %s names their column",
		option.Against, option.Text.ForPool())
}

func (j *decontaminateJob) countItems(number int) BenchmarkTally {
	b := &j.benchmarks[number]
	tally := BenchmarkTally{Path: b.path, Items: len(b.found)}
	for item, isFound := range b.found {
		if isFound {
			tally.Found++
		}
		switch j.testSet.Way(number, item) {
		case engine.ItemAsField:
			tally.Short++
		case engine.ItemWhole:
			tally.WholeOnly++
		case engine.ItemEmpty:
			tally.Empty++
		case engine.ItemAlike:
			tally.Alike++
		}
	}
	return tally
}

// A removal is all that stays in memory of a record that contains test items.
type removal struct {
	record   int
	item     int // the best covered, among all
	coverage float64
}

// tally goes through the findings, and notes the removed records and the items that were found.
func (j *decontaminateJob) tally(ctx context.Context) (Decontamination, error) {
	j.readTime = time.Since(j.start)
	records, latest := make([]int, len(j.benchmarks)), make([]int, len(j.benchmarks)) // latest counts from 1
	err := j.records.EachReduced(ctx, func(r corpus.Reduced) {
		f := contamination.Decode(r.Text)
		j.removed = append(j.removed, removal{r.Record, j.numberOf(f.Items[0]), f.Coverage})
		for _, item := range f.Items {
			j.benchmarks[item.Benchmark].found[item.Number] = true
			if latest[item.Benchmark] != len(j.removed) {
				latest[item.Benchmark] = len(j.removed)
				records[item.Benchmark]++
			}
		}
	})
	settled := j.spec.Contain.Settled()
	s := Decontamination{
		Version: j.Version, Records: j.records.Len(), Against: len(j.items), Dropped: len(j.removed),
		Malformed: j.records.Malformed(), Spilled: j.folder != nil,
		Settings: ContainSettings{settled.Shingle, settled.Threshold, settled.Threads, j.settings()},
	}
	s.Skipped = slices.Concat(j.inputs.Skipped(), j.poolInputs.Skipped())
	s.Settings.MaxDrop = j.spec.MaxDrop.String()
	s.Kept, s.Removed = s.Records-s.Dropped, float64(s.Dropped)/float64(max(s.Records, 1))
	for number := range j.benchmarks {
		s.Benchmarks = append(s.Benchmarks, j.countItems(number))
		s.Benchmarks[number].Records = records[number]
	}
	first := 0
	for file, path := range j.inputs.Paths() {
		count := j.records.RecordsIn(file)
		dropped := len(j.removedAmong(first, first+count))
		s.Inputs = append(s.Inputs, RemovalTally{path, count, count - dropped, dropped})
		first += count
	}
	return s, err
}

func (j *decontaminateJob) numberOf(item contamination.Item) int {
	return j.benchmarks[item.Benchmark].first + item.Number
}

// addCosts is called when all else is written.
func (j *decontaminateJob) addCosts(s *Decontamination) {
	total := time.Since(j.start)
	s.Seconds = map[string]float64{
		"search": j.readTime.Seconds(), "write": (total - j.readTime).Seconds(), "total": total.Seconds(),
	}
	s.PeakMemory = memory.Peak()
}
