package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/job"
)

func taskCommand() *cobra.Command {
	var spec job.Spec
	cmd := &cobra.Command{
		Use:   "task WORK-DIR STAGE INDEX",
		Short: "Run one task of a job in a work folder, for a scheduler",
		Long: `Run one task of the job that another command has put in WORK-DIR with --cluster.
All tasks of the earlier stages must have finished. A task may be repeated, even
while it runs, and does nothing if it has finished before. It exits with 75 if
the result of an earlier task is missing or damaged.`,
		Example: "  neardup task /shared/work shingle 3",
		Args:    cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			index, err := strconv.Atoi(args[2])
			if err != nil {
				return option.Errorf("the index must be a whole number, not %q", args[2])
			}
			spec.WorkDir = args[0]
			start := time.Now()
			threads, err := job.RunTask(cmd.Context(), spec, work.Task{Stage: args[1], Index: index})
			if err == nil {
				logf("task %s %d finished in %s on %s, with a peak of %s",
					args[1], index, phrase.Duration(time.Since(start)), phrase.Count(threads, "thread"),
					mebibytes(memory.Peak()))
			}
			return err
		},
	}
	addMemoryFlag(cmd.Flags(), &spec)
	addMachineFlags(cmd.Flags(), &spec.Options)
	return cmd
}

// listStages prints what another scheduler has to run, if that is how a job has
// ended. It passes other errors on.
func listStages(err error) error {
	prepared, ok := errors.AsType[*job.PreparedError](err)
	if !ok {
		return err
	}
	for _, stage := range prepared.Stages {
		if _, err := fmt.Printf("%s\t%d\n", stage.Name, stage.Tasks); err != nil {
			return err
		}
	}
	say("Wrote no output yet. Stage by stage, run `neardup task %s STAGE INDEX` "+
		"for each INDEX from 0 to below the count.", prepared.Folder)
	say("Then repeat this command without --cluster, to write the outputs.")
	return nil
}
