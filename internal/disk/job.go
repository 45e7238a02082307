// Package disk runs a job that is too large for memory, or for one machine, as
// a fixed list of stages. Each stage is a set of tasks that read the pieces of
// earlier stages from a work folder, and leave one piece each.
//
// A task cuts its share of the records into parts that fit its memory, and runs
// the stages of package pipeline on each. Between the parts, records go by their
// position, a 64-bit number: the pool's first, then the others in keep order.
package disk

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk/keep"
)

// The stages, in order.
const (
	readStage     = "read"     // parse the files, and store the texts
	rereadStage   = "reread"   // parse a split file whole, if its portions were not read alike
	arrangeStage  = "arrange"  // sort the records into keep order
	planStage     = "plan"     // choose the preset and the banding
	siftStage     = "sift"     // leave out the records of a large pool that match none of a few others
	shingleStage  = "shingle"  // store each record's sketch, band keys and hash
	collapseStage = "collapse" // find copies, by ranges of the fold's hash
	rewordStage   = "reword"   // find rewordings and variants among the originals, by ranges of the variant key
	joinStage     = "join"     // find candidates and the crowd, band by band
	prefixStage   = "prefix"   // store the rarest shingles of the crowd
	crowdStage    = "crowd"    // find candidates among those, by ranges of the shingles
	gatherStage   = "gather"   // bring together the candidates that share records
	verifyStage   = "verify"   // measure the candidates
	auditStage    = "audit"    // count the sample's pairs that were found
	judgeStage    = "judge"    // walk the records that have a match
)

// Job is all that decides what the tasks compute.
type Job struct {
	Program      string // tells builds apart
	Directory    string // that the inputs' paths start from
	Inputs, Pool *corpus.Listing
	Spec         pipeline.Spec // as far as it travels
	Keep         keep.Order
	Pairs        bool            // list the pairs, instead of judging the records
	Parting      verdict.Aspects // in which no two records conflict that are held against each other, by decision
	Tests        *Tests          // nil unless the job is to decontaminate
	Tasks        int             // in each stage that has many; zero to go by the size of the inputs
}

// tasks goes by the inputs alone, so that a job can resume on other machines.
func (j *Job) tasks() int {
	const bytesPerTask, mostTasks = 64 << 20, 512 // a task opens every piece of a stage
	if j.Tasks > 0 {
		return j.Tasks
	}
	return int(min(j.bytes()/bytesPerTask/2*2+2, mostTasks))
}

func (j *Job) bytes() int64 {
	if j.Pool == nil {
		return j.Inputs.Bytes()
	}
	return j.Inputs.Bytes() + j.Pool.Bytes()
}

func (j *Job) stages() (stages []work.Stage) {
	// Each join task reads all sketches, and there are seldom more bands than this.
	joins := min(j.tasks(), max(j.tasks()/8, 2), 64)
	reads, splits := j.Inputs.Parts(), j.Inputs.Splits()
	if j.Pool != nil {
		reads += j.Pool.Parts()
		splits += j.Pool.Splits()
	}
	add := func(name string, tasks int, needed bool) {
		if needed {
			stages = append(stages, work.Stage{Name: name, Tasks: tasks})
		}
	}
	add(readStage, reads, true)
	add(rereadStage, splits, splits > 0)
	if j.Tests != nil {
		return stages
	}
	add(arrangeStage, 1, j.Keep.Reorders())
	add(planStage, 1, true)
	add(siftStage, j.tasks(), j.Pool != nil)
	add(shingleStage, j.tasks(), true)
	add(collapseStage, j.tasks(), true)
	add(rewordStage, j.tasks(), !j.Pairs)
	add(joinStage, joins, true)
	add(prefixStage, j.tasks(), true)
	add(crowdStage, j.tasks(), true)
	add(gatherStage, j.tasks(), true)
	add(verifyStage, j.tasks(), true)
	add(auditStage, 1, j.Spec.Audit)
	add(judgeStage, 1, !j.Pairs)
	return stages
}

func (j *Job) manifest(decisions []engine.Decision) (work.Manifest, error) {
	spec, err := j.Spec.MarshalBinary()
	if err != nil {
		return work.Manifest{}, err
	}
	kinds := slices.DeleteFunc(slices.Clone(decisions), func(d engine.Decision) bool { return d.Kind == "" })
	j.Parting = decision.NewWide(new(record.Source), kinds).PartingAspects() &^ verdict.Order
	pin := xxhash.New()
	fmt.Fprintf(pin, "%q %q %s %#v %v", j.Program, j.Inputs.Pin(), spec, j.Keep, j.Pairs)
	if j.Pool != nil {
		fmt.Fprintf(pin, "%q", j.Pool.Pin())
	}
	if j.Tests != nil {
		j.Tests.pin(pin)
	}
	for _, d := range decisions {
		fmt.Fprintln(pin, len(d.A), len(d.B), d)
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(j)
	return work.Manifest{Pin: fmt.Sprintf("%016x", pin.Sum64()), Stages: j.stages(), Job: encoded.Bytes()}, err
}

// JobIn returns the job of a folder, for a task that this program runs.
func JobIn(folder *work.Folder, program string) (*Job, error) {
	var j Job
	if err := gob.NewDecoder(bytes.NewReader(folder.Job)).Decode(&j); err != nil || j.Program != program {
		return nil, fmt.Errorf("the job in %s was started by another build of neardup; "+
			"run its tasks with that one, or start it again", folder.Dir())
	}
	return &j, nil
}
