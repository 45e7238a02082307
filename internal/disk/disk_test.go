package disk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/testutil/decisions"
	"github.com/neardup/neardup/internal/text/synthetic"
	"github.com/neardup/neardup/internal/walk/keep"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// trial is a job that is run both in memory and as tasks.
type trial struct {
	texts, pool []string
	options     engine.Options
	keep        keep.Order
	pairs       bool
	tasks, room int
	cells       func(i int, inPool bool) map[string]string // nil for no content
}

// inputs gives each text a rank whose values tie, differ only in their last digits, or are missing.
func (tr trial) inputs(t *testing.T, inPool bool) *corpus.Inputs {
	texts, rank := tr.texts, tr.keep.Column
	if inPool {
		texts, rank = tr.pool, ""
	}
	var lines []byte
	for i, text := range texts {
		value := []string{"", "7", "-3", "1234567890123456789", "1234567890123456788"}[(len(text)+i%2)%5]
		row := map[string]string{"text": text, "rank": value}
		if tr.cells != nil {
			maps.Copy(row, tr.cells(i, inPool))
		}
		lines = append(append(lines, must(json.Marshal(row))...), '\n')
	}
	path := filepath.Join(t.TempDir(), "texts.jsonl")
	must(0, os.WriteFile(path, lines, 0o600))
	return must(corpus.Find([]string{path}, corpus.Options{Text: []string{"text"}, Rank: rank, Agree: corpus.Agreement{Disregard: []string{"rank"}}}))
}

func (tr trial) coordinator(t *testing.T) *Coordinator {
	folder := must(work.Claim(t.TempDir()))
	t.Cleanup(folder.Close)
	job := &Job{Spec: pipeline.Spec(tr.options), Keep: tr.keep, Pairs: tr.pairs, Tasks: tr.tasks}
	job.Inputs = must(tr.inputs(t, false).Spool(t.Context(), folder, 0))
	if tr.pool != nil {
		job.Pool = must(tr.inputs(t, true).Spool(t.Context(), folder, 1))
	}
	l := &Coordinator{Worker: Worker{Job: job, Room: spill.Room{Folder: folder, Bytes: tr.room, Threads: 3}}, Progress: func(string, int, int) {}}
	if _, _, err := l.Begin(tr.options.Decisions); err != nil {
		t.Fatal(err)
	}
	return l
}

func (tr trial) check(t *testing.T) {
	t.Helper()
	l := tr.coordinator(t)
	got, err := l.Finish(t.Context(), l.Here)
	if shortage, ok := errors.AsType[*memory.ShortageError](err); ok && tr.options.Audit && !shortage.Guessed {
		l.Room.Bytes = int(shortage.Bytes) // the size that it names must do
		got, err = l.Finish(t.Context(), l.Here)
	}
	if err != nil {
		t.Fatal(err)
	}
	tr.compare(t, got)
}

func (tr trial) compare(t *testing.T, got *Result) {
	t.Helper()
	texts, options := must(tr.inputs(t, false).Read(t.Context(), 0)), tr.options
	if tr.pool != nil {
		options.Against = must(tr.inputs(t, true).Read(t.Context(), 0))
	}
	options.Priority = must(tr.keep.Of(t.Context(), texts))
	var want engine.Stats
	if tr.pairs {
		pairs := must(engine.Pairs(t.Context(), texts, options))
		want = pairs.Stats
		expectEqual(t, "pairs", must(got.AppendPairs(nil, len(pairs.Pairs)+1)), pairs.Pairs)
	} else {
		result := must(engine.Dedup(t.Context(), texts, options))
		findings, _, err := got.Read(0, got.Findings())
		want = result.Stats
		expectEqual(t, "findings", must(findings, err), result.Findings)
		expectEqual(t, "bystanders", must(got.ReadBystanders(0, got.Bystanders())), result.Bystanders)
		var positions [][2]int
		for _, f := range findings {
			positions = append(positions, [2]int{result.Position(f.Record, false), result.Position(f.Match, f.Against)})
		}
		expectEqual(t, "positions", must(got.Positions(0, got.Findings())), positions)
		expectEqual(t, "overruled", got.Overruled, result.Overruled)
	}
	// How many pairs were looked at on the way depends on the parts.
	stats := got.Stats
	for _, s := range []*engine.Stats{&stats, &want} {
		s.Stages, s.Settings.Threads, s.Funnel = nil, 0, engine.Funnel{AllPairs: s.Funnel.AllPairs}
	}
	if !reflect.DeepEqual(stats, want) {
		t.Fatalf("got  %+v %+v\nwant %+v %+v", stats, stats.Audit, want, want.Audit)
	}
}

func expectEqual[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("%s differ at %d of %d and %d: got %+v, want %+v", what, i, len(got), len(want), got[i:min(i+2, len(got))], want[i:min(i+2, len(want))])
		}
	}
}

// randomTrial has a low recall, so that a difference in the crowd shows in the result.
func randomTrial(random *rand.Rand, texts []string) trial {
	pick := random.IntN
	tr := trial{texts: texts, pairs: pick(5) == 0, tasks: 1 + pick(3), options: engine.Options{
		Shingle:   engine.Shingle{Words: pick(5) == 0, K: 2},
		Threshold: []float64{0.5, 0.6, 0.7, 0.8}[pick(4)],
		Drop:      []engine.Verdict{engine.Same, engine.Reworded, engine.Similar, engine.Similar}[pick(4)],
		Conflicts: []engine.Switch{engine.On, engine.On, engine.Off}[pick(3)],
		Recall:    []float64{0, 0.3, 0.7}[pick(3)],
		Seed:      random.Uint64(), Audit: pick(5) == 0, Verbatim: pick(6) == 0,
	}}
	if pick(6) == 0 {
		tr.options.Method = engine.Exact
	}
	if pool := pick(len(texts) + 1); pick(3) == 0 {
		if pool%2 == 0 { // so large that it is sifted
			pool = len(texts) - pool/10
		}
		tr.pool, tr.texts = texts[:pool], texts[pool:]
		tr.options.OnlyAgainst = pool%3 == 0 && !tr.pairs
	}
	if tr.pairs {
		return tr
	}
	rows := synthetic.Table(random, texts)
	if pick(2) == 0 {
		tr.cells = func(i int, inPool bool) map[string]string {
			if inPool { // which has fewer columns
				return map[string]string{"answer": rows[i].Cells["answer"]}
			}
			return rows[len(tr.pool)+i].Cells
		}
	}
	if pick(3) == 0 && len(tr.texts) > 0 {
		must(0, tr.keep.Set([]string{"last", "longest", "shortest", "max:rank", "min:rank"}[pick(5)]))
	}
	for range pick(2) * min(len(texts), pick(60)) {
		a, b := rows[pick(len(rows))], rows[pick(min(len(rows), 20))]
		d := engine.Decision{A: a.Text, B: b.Text, Judgement: engine.JudgedSame, ByDifference: pick(4) == 0}
		if tr.cells != nil && pick(3) > 0 {
			d.ContentA, d.ContentB = engine.ContentOf(a.Cells), engine.ContentOf(b.Cells)
		}
		if pick(2) == 0 {
			d.Judgement = engine.JudgedDifferent
		} else if pick(2) == 0 {
			d.Keep = engine.KeepA
		}
		if pick(4) == 0 {
			d.B = d.A + "？" // another spelling
		}
		d.Anywhere = d.ByDifference && pick(2) == 0
		d.OnRecord = !d.ByDifference && d.Judgement == engine.JudgedDifferent && pick(4) == 0
		tr.options.Decisions = append(tr.options.Decisions, d)
	}
	if pick(2) == 0 {
		tr.options.Decisions = append(tr.options.Decisions, decisions.Wide(random, texts)...)
	}
	return tr
}

// One stem has so many shuffled and reworded sets of options that its variants pass the room.
func TestOptionsAndVariantsInTinyRooms(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 3))
		var texts []string
		for range 900 {
			options := []string{"铜", "硫", "碳", []string{"氧", "养", "氫", "氢"}[random.IntN(4)]}
			random.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
			stem := []string{"哪个是金属", "金属是哪个", "3. 哪個是金屬", "<p>哪个是金属</p>"}[random.IntN(4)]
			texts = append(texts, fmt.Sprintf("%s？A.%s B.%s C.%s D.%s", stem, options[0], options[1], options[2], options[3]))
		}
		tr := randomTrial(random, texts)
		tr.options.Decisions = slices.DeleteFunc(tr.options.Decisions, func(d engine.Decision) bool { return !d.IsWide() })
		tr.room, tr.cells = 400<<10, func(i int, _ bool) map[string]string {
			return map[string]string{"answer": string(rune('A' + i%4)), "picture": fmt.Sprint(i % 7)}
		}
		tr.check(t)
	}
}

func TestRandomJobsInTinyRooms(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			tr := randomTrial(random, synthetic.Mutants(random, random.IntN(200), 1+random.IntN(8), []int{3, 12, 20}[seed%3], 3))
			tr.room = 200 << 10 << random.IntN(3)
			tr.check(t)
		})
	}
}

// These families crowd their buckets, and are several times the room.
func TestFamiliesInTinyRooms(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			tr := randomTrial(random, synthetic.Mutants(random, 1200, 1+random.IntN(2), 20, 3+random.IntN(3)))
			tr.room = 1 << 20
			tr.check(t)
		})
	}
}

// The originals of one text are many times the room.
func TestOneStemWithManyPicturesInTinyRooms(t *testing.T) {
	tr := trial{texts: slices.Repeat([]string{"这个标志是什么意思", "请问这个标志是什么意思", "这个交通标志是什么意思"}, 1000), tasks: 2, room: 512 << 10}
	tr.cells = func(i int, _ bool) map[string]string { return map[string]string{"picture": fmt.Sprint(i%1100, ".png")} }
	for _, drop := range []engine.Verdict{engine.Same, engine.Similar} {
		tr.options = engine.Options{Drop: drop, Threshold: 0.5}
		tr.check(t)
	}
}

func TestACopyIsNotDroppedThroughItsOriginal(t *testing.T) {
	trial{texts: []string{"请问Who is WHO", "who is who", "Who is who"}, options: engine.Options{Drop: engine.Reworded}, tasks: 1, room: 1 << 20}.check(t)
}

func TestCopiesWithTwoWordings(t *testing.T) {
	texts := []string{"1.我需要了解还款日", "1:我需要了解还款日", "哪个是金属？A.铜B.硫", "哪个是金属？A.铜 B.硫"}
	if got := must(engine.Dedup(t.Context(), engine.Slice(texts), engine.Options{})); got.Dropped != 2 {
		t.Errorf("got %+v", got.Findings)
	}
	for _, pairs := range []bool{false, true} {
		trial{texts: texts, pairs: pairs, tasks: 3, room: 1 << 20}.check(t)
	}
}

func questionsAndFamilies() []string {
	random := rand.New(rand.NewPCG(1, 3))
	texts := slices.Concat(synthetic.Questions(30_000, 1), synthetic.NearMisses.Lines(6000), synthetic.Endings.Lines(2000), synthetic.Numbered.Lines(3000), synthetic.Copies.Lines(9000))
	random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	return texts
}

// Bands this large are scattered, and the families' buckets do not fit.
func TestScatteredBandsInTinyRooms(t *testing.T) {
	texts, few := questionsAndFamilies(), engine.Options{Bands: 4, Rows: 2, Drop: engine.Similar}
	trial{texts: texts, options: few, tasks: 2, room: 1 << 20}.check(t)
	trial{texts: texts[:300], pool: texts[300:], options: few, tasks: 2, room: 1 << 20}.check(t)
}

// Only a room this large lets a task have several threads.
func TestTasksOnSeveralThreads(t *testing.T) {
	trial{texts: questionsAndFamilies()[:15_000], keep: keep.Order{Kind: "longest"}, tasks: 2, room: LeastRoom}.check(t)
	trial{texts: synthetic.Questions(160_000, 3), options: engine.Options{Bands: 2, Rows: 3, Threshold: 0.3}, pairs: true, tasks: 1, room: 2 * roomPerThread}.check(t)
}

func TestOnlyLostWorkIsRedone(t *testing.T) {
	tr := trial{texts: synthetic.Questions(3000, 2), keep: keep.Order{Kind: "last"}, tasks: 2, room: LeastRoom}
	l, stopped := tr.coordinator(t), errors.New("stopped")
	folder := l.Room.Folder
	all := slices.Concat(folder.Pending()...)
	var ran []work.Task
	oneTask := func(ctx context.Context, pending [][]work.Task) error {
		ran = append(ran, pending[0][0])
		return errors.Join(l.Run(ctx, pending[0][0]), stopped)
	}
	for range all {
		if _, err := l.Finish(t.Context(), oneTask); err.Error() != stopped.Error() {
			t.Fatal(err)
		}
	}
	expectEqual(t, "tasks", ran, all)

	for _, task := range all {
		path := filepath.Join(folder.Dir(), work.FolderName, task.String()+".piece")
		stored := must(os.ReadFile(path))
		folder.Discard(task)
		stored[len(stored)/2] ^= 1
		must(0, os.WriteFile(path, stored, 0o600))
		if task != all[len(all)-1] {
			folder.Discard(all[len(all)-1])
		}
		if _, _, err := l.Begin(nil); err != nil {
			t.Fatal(err)
		}
		tr.compare(t, must(l.Finish(t.Context(), l.Here)))
	}
}

// Digits are no rare shingles, so this family is searched by tiles, in several parts.
func TestTiledFamilies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	texts := make([]string, 16_000)
	for i := range texts {
		texts[i] = fmt.Sprintf("请问这件商品什么时候才能发货%012d", random.IntN(1e12))
	}
	for _, tr := range []trial{{texts: texts, pairs: true}, {texts: texts[5000:], pool: texts[:5000]}} {
		tr.tasks, tr.room, tr.options.Method = 2, 16<<20, engine.Exact
		tr.check(t)
	}
	if funnel := must(engine.Dedup(t.Context(), engine.Slice(texts), engine.Options{Method: engine.Exact})).Funnel; funnel.Candidates > 0 {
		t.Errorf("the family was not searched by tiles: %+v", funnel)
	}
}
