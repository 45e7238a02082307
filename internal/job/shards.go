package job

import (
	"context"

	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/disk"
)

// shards returns the files of a destination that is a folder. It takes what writeSelected does.
func (d *destination) shards(selection corpus.Selection, isCopy bool) (shards []disk.Shard) {
	for _, t := range d.targets {
		if len(d.targets) > 1 && !publish.IsStream(t.Path) {
			shards = append(shards, disk.Shard{Target: t, Selection: selection, IsCopy: isCopy})
		}
	}
	return shards
}

// writeInTasks has the cluster write shards, if the job runs on one. What the
// tasks cannot write, such as into a folder that they do not see, is left unwritten.
func (j *job) writeInTasks(ctx context.Context, outputs *publish.Set, shards []disk.Shard) error {
	if j.Cluster != Slurm {
		return nil
	}
	var reserved []disk.Shard
	for _, shard := range shards {
		omits, err := j.records.Omits(shard.Target, shard.Selection)
		if err == nil && !omits {
			shard.Temporary, err = outputs.Reserve(shard.Path)
			reserved = append(reserved, shard)
		}
		if err != nil {
			return err
		}
	}
	if len(reserved) == 0 {
		return nil
	}
	schedule := func(ctx context.Context, pending [][]work.Task) error {
		return j.runOnSlurm(ctx, pending, func(string, int, int) {})
	}
	written, err := j.coordinator.WriteShards(ctx, schedule, j.records, reserved)
	if err != nil {
		return err
	}
	if written.Failure != "" {
		j.events.Notice("Writing here what the tasks could not: %s", written.Failure)
	}
	for _, shard := range reserved {
		size, isWritten := written.Sizes[shard.Temporary]
		if !isWritten {
			size = -1
		}
		if err := outputs.Accept(shard.Path, size); err != nil {
			return err
		}
	}
	return nil
}
