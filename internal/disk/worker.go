package disk

import (
	"context"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
)

// Worker runs the tasks of a job in this process.
type Worker struct {
	*Job
	Room      spill.Room
	Kernel    engine.Kernel
	decisions []engine.Decision // if they are at hand already
	// stageTexts, unless nil, opens the texts once for all tasks of a stage. Their index is large.
	stageTexts func() (*texts, error)
}

// task is one attempt at a task.
type task struct {
	Worker
	work.Task
	out     *work.Writer
	whole   int // the bytes of the room, before any were set aside
	threads int // before the room limited them

	// These are known from the plan on.
	texts *texts
	pipeline.Plan
	reading record.Source
	scratch int // bytes that a thread takes for the longest text
}

// pieceIndex is the index of a piece: where its runs are, and what the task counted.
// Each stage fills in a few fields.
type pieceIndex struct {
	pipeline.Counts
	Segments             []segment
	Hashes               spill.Extent // of folds, with their records and variant keys; after collapse, of variants
	Copies               spill.Extent // records, with their first occurrences
	Reworded             spill.Extent // records, with the first that has their wording
	Variants             spill.Extent // records, with their first variant
	Named                spill.Extent // records that a decision may be about
	Crowd                spill.Extent // records; from the crowd stage on, with their families
	Tokens               spill.Extent // of prefixes, with their records
	Classes              spill.Extent // members of the crowd, with the class of their numbers and negations
	Sifted               spill.Extent // further candidates of a join
	Pairs                spill.Extent // candidates by their later record, then by label; matches as pair orders them
	Partners             spill.Extent // pairs of the audit, with the index into its sample
	Findings, Bystanders spill.Extent

	IsSifted  bool // the piece starts with the indexes of so many records of the pool:
	Passed    int
	IsTiled   bool // the crowd is searched by tiles, and has no Tokens
	Plan      *pipeline.Plan
	Audit     *engine.Audit
	Overruled []engine.Overruled
}

// Run does one task, unless its piece is there already.
func (w Worker) Run(ctx context.Context, which work.Task) (err error) {
	folder := w.Room.Folder
	if folder.Done(which) {
		return nil
	}
	t := &task{Worker: w, Task: which, whole: w.Room.Bytes, threads: w.Room.Threads}
	defer t.freePart()
	t.Room.Threads = max(min(t.Room.Threads, t.Room.Bytes/roomPerThread), 1)
	t.out, err = folder.Create(which)
	if err != nil {
		return err
	}
	defer t.out.Close()
	switch {
	case isReading(which.Stage):
		return t.read(ctx)
	case which.Stage == WriteStage:
		return t.write(ctx)
	}
	if err := t.prepare(); err != nil {
		return err
	}
	r, err := map[string]func(context.Context) (pieceIndex, error){
		arrangeStage: t.arrange, planStage: t.makePlan, siftStage: t.sift,
		shingleStage: t.shingle, collapseStage: t.collapse, rewordStage: t.reword, joinStage: t.join,
		prefixStage: t.prefixes, crowdStage: t.joinCrowd, gatherStage: t.gather,
		verifyStage: t.verify, auditStage: t.audit, judgeStage: t.judge,
	}[which.Stage](ctx)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	return t.out.Commit(r)
}

func (t *task) prepare() (err error) {
	if t.stageTexts != nil {
		t.texts, err = t.stageTexts()
	} else {
		t.texts, err = t.openTexts(t.Stage)
	}
	if err != nil || t.Stage == arrangeStage || t.Stage == planStage {
		return err
	}
	var planned pieceIndex
	if _, err := t.Room.Folder.Open(work.Task{Stage: planStage}, &planned); err != nil {
		return err
	}
	return t.follow(*planned.Plan)
}

// tasksOf returns how many tasks a stage has.
func (w Worker) tasksOf(stage string) int {
	for _, s := range w.Room.Folder.Stages {
		if s.Name == stage {
			return s.Tasks
		}
	}
	return 0
}

// isAfter reports whether a stage comes after another one that the job has.
func (w Worker) isAfter(stage, other string) bool {
	placeOf := func(name string) int {
		return slices.IndexFunc(w.Room.Folder.Stages, func(s work.Stage) bool { return s.Name == name })
	}
	return placeOf(other) >= 0 && placeOf(stage) > placeOf(other)
}

// share returns the task's range of n things.
func (t *task) share(n int) (from, to int) {
	tasks := t.tasksOf(t.Stage)
	return n * t.Index / tasks, n * (t.Index + 1) / tasks
}

// eachPiece calls do with every piece of a stage, in order.
func (w Worker) eachPiece(stage string, do func(*work.Piece, *pieceIndex) error) error {
	for i := range w.tasksOf(stage) {
		var r pieceIndex
		piece, err := w.Room.Folder.Open(work.Task{Stage: stage, Index: i}, &r)
		if err == nil {
			err = do(piece, &r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
