package disk

import (
	"cmp"
	"context"
	"io"
	"maps"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/text/record"
)

// WriteStage writes files of records. It is in no manifest, since what it has
// written is lost with the coordinator that was to publish it.
const WriteStage = "write"

// A Shard is a file of records that a task writes.
type Shard struct {
	corpus.Target
	Temporary string // from publish.Set.Reserve
	IsCopy    bool   // as for corpus.Corpus.WriteSelected
	Selection corpus.Selection

	KeptAt int64 // where the shardsPiece has a bit for each of its records, in place of the selection
}

// shardsPiece has a shardList for its index.
var shardsPiece = work.Task{Stage: "shards"}

type shardList struct {
	Shards []Shard
	Tasks  int
}

// Written is what tasks have made of some shards.
type Written struct {
	Sizes   map[string]int64 // of each temporary that is whole
	Failure string           // why one is not
}

// WriteShards has tasks write the shards. Their failure is no error, since the caller can write the rest.
func (c *Coordinator) WriteShards(
	ctx context.Context, schedule Scheduler, records *corpus.Corpus, shards []Shard,
) (Written, error) {
	folder, list := c.Room.Folder, shardList{shards, min(c.tasks(), len(shards))}
	tasks := make([]work.Task, list.Tasks)
	for i := range tasks {
		tasks[i] = work.Task{Stage: WriteStage, Index: i}
		folder.Discard(tasks[i])
	}
	if err := list.store(folder, records); err != nil {
		return Written{}, err
	}
	all := Written{Sizes: map[string]int64{}}
	if err := schedule(ctx, [][]work.Task{tasks}); err != nil {
		all.Failure = err.Error()
	}
	for _, t := range tasks {
		var written Written
		if _, err := folder.Open(t, &written); err == nil {
			maps.Copy(all.Sizes, written.Sizes)
			all.Failure = cmp.Or(all.Failure, written.Failure)
		}
	}
	return all, ctx.Err()
}

func (l shardList) store(folder *work.Folder, records *corpus.Corpus) error {
	folder.Discard(shardsPiece)
	w, err := folder.Create(shardsPiece)
	if err != nil {
		return err
	}
	defer w.Close()
	for k := range l.Shards {
		shard := &l.Shards[k]
		shard.KeptAt = w.Size()
		first, end := records.RecordsOf(shard.Target)
		err := shard.Selection.Each(first, end, func(from, to int, selected corpus.Selected) error {
			kept := make(record.Bitset, record.BitsetWords(to-from))
			for i := from; i < to; i++ {
				if selected.Keep(i) {
					kept.Add(uint32(i - from))
				}
			}
			_, err := w.Append(spill.Bytes(kept))
			return err
		})
		if err != nil {
			return err
		}
	}
	return w.Commit(l)
}

// selectionIn undoes store, given the shard's first record.
func (s *Shard) selectionIn(piece *work.Piece, first int) corpus.Selection {
	return func(from, to int) (corpus.Selected, error) {
		skipped := (from - first) / 64 // words
		kept := make(record.Bitset, record.BitsetWords(to-first)-skipped)
		err := spill.Read(kept, piece, s.KeptAt+int64(skipped*spill.SizeOf[uint64]()))
		return corpus.Selected{Keep: func(i int) bool { return kept.Has(uint32(i - first - 64*skipped)) }}, err
	}
}

// write is the task that writes its share of the shards.
func (t *task) write(ctx context.Context) error {
	var list shardList
	piece, err := t.Room.Folder.Open(shardsPiece, &list)
	if err != nil {
		return err
	}
	records, err := t.Inputs.Open(t.Room, t.readTasks(false))
	if err != nil {
		return err
	}
	all := len(list.Shards)
	shards := list.Shards[min(all*t.Index/list.Tasks, all):min(all*(t.Index+1)/list.Tasks, all)]
	sizes, failures := make([]int64, len(shards)), make([]error, len(shards))
	err = parallel.Each(ctx, t.Room.Threads, len(shards), func(_, k int) error {
		shard := &shards[k]
		first, _ := records.RecordsOf(shard.Target)
		sizes[k], failures[k] = publish.Fill(shard.Temporary, func(w io.Writer) error {
			return records.WriteSelected(ctx, shard.Target, w, shard.selectionIn(piece, first), shard.IsCopy)
		})
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	written := Written{Sizes: map[string]int64{}}
	for k := range shards {
		if failures[k] == nil {
			written.Sizes[shards[k].Temporary] = sizes[k]
		} else {
			written.Failure = failures[k].Error()
		}
	}
	return t.out.Commit(written)
}
