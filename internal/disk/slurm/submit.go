package slurm

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/work"
)

//go:embed task.sh
var script []byte

func (c *coordinator) scriptPath() string { return filepath.Join(c.Logs, "task.sh") }
func (c *coordinator) redoPath() string   { return filepath.Join(c.Logs, "redo") }

// array is a job array. Its element i runs the task with the index first+i.
type array struct {
	id    string
	first int
	tasks []work.Task
}

func (a array) stage() string { return a.tasks[0].Stage }

// jobOf is Slurm's name for the element that runs t.
func (a array) jobOf(t work.Task) string { return fmt.Sprintf("%s_%d", a.id, t.Index-a.first) }

// elements is the value of --array. It uses ranges, since Slurm limits its length.
func (a array) elements() string {
	var ranges []string
	for rest := a.tasks; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Index == rest[0].Index+n {
			n++
		}
		text := strconv.Itoa(rest[0].Index - a.first)
		if n > 1 {
			text += "-" + strconv.Itoa(rest[n-1].Index-a.first)
		}
		ranges, rest = append(ranges, text), rest[n:]
	}
	return strings.Join(ranges, ",")
}

// split shares a stage's tasks among arrays whose elements are all below limit.
func split(tasks []work.Task, limit int) (arrays []array) {
	for _, t := range tasks {
		if first := t.Index / limit * limit; len(arrays) == 0 || arrays[len(arrays)-1].first != first {
			arrays = append(arrays, array{first: first})
		}
		last := &arrays[len(arrays)-1]
		last.tasks = append(last.tasks, t)
	}
	return arrays
}

// arrayLimit asks the controller how large an array may be.
func arrayLimit(ctx context.Context) (int, error) {
	config, err := command(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, fmt.Errorf("cannot reach Slurm: %w", err)
	}
	limit := 1001 // Slurm's default
	limits := regexp.MustCompile(`(?:MaxArraySize|max_array_tasks) *= *(\d+)`)
	for _, match := range limits.FindAllStringSubmatch(config, -1) {
		if n, _ := strconv.Atoi(match[1]); n > 0 {
			limit = min(limit, n)
		}
	}
	return limit, nil
}

// submit returns the arrays of each stage. Sites limit how many jobs a user may
// queue, so what sbatch refuses after the first array waits for the next round.
func (c *coordinator) submit(ctx context.Context, pending [][]work.Task, limit int) (stages [][]array, err error) {
	var all, previous []string
	for _, tasks := range pending {
		var arrays []array
		var ids []string
		for _, a := range split(tasks, limit) {
			a.id, err = c.sbatch(ctx, a, previous)
			if err != nil {
				break
			}
			arrays, ids = append(arrays, a), append(ids, a.id)
		}
		if arrays != nil {
			stages, all, previous = append(stages, arrays), append(all, ids...), ids
		}
		if err != nil {
			break
		}
	}
	if err != nil && (stages == nil || ctx.Err() != nil) {
		return nil, fmt.Errorf("cannot submit to Slurm: %w", err)
	}
	c.Say("Submitted to Slurm as %s: job %s.", c.name, strings.Join(all, ", "))
	if err != nil {
		c.Say("The rest will be submitted after that, since Slurm took no more: %v", err)
	}
	return stages, nil
}

// sbatch submits an array that starts when those named by after have succeeded.
func (c *coordinator) sbatch(ctx context.Context, a array, after []string) (id string, err error) {
	// We count the attempts, unless the user's options leave that to Slurm.
	args := append([]string{"--no-requeue"}, c.Options...)
	args = append(args, "--parsable", "--job-name="+c.name, "--array="+a.elements(),
		"--output="+c.outputPattern(a.stage()), "--open-mode=append")
	if after != nil {
		args = append(args, "--dependency=afterok:"+strings.Join(after, ":"), "--kill-on-invalid-dep=yes")
	}
	args = append(args, c.scriptPath(), c.Logs, c.redoPath(), strconv.Itoa(RedoStatus), a.stage(),
		strconv.Itoa(a.first))

	c.submitted = true // even an sbatch that fails may have got through
	output, err := command(ctx, "sbatch", append(args, c.Command...)...)
	if err != nil {
		return "", err
	}
	// A site's wrapper may print more than the id.
	match := regexp.MustCompile(`(?m)^(\d+)(;.*)?$`).FindStringSubmatch(output)
	if match == nil {
		return "", fmt.Errorf("sbatch printed %q, not a job id; does each %s option have its value?",
			output, option.Sbatch)
	}
	return match[1], nil
}

// outputPattern sends Slurm's own remarks, such as on a time limit, to the log
// that the script writes. No pattern can name a folder with a backslash.
func (c *coordinator) outputPattern(stage string) string {
	if strings.Contains(c.Logs, `\`) {
		return "/dev/null"
	}
	return filepath.Join(strings.ReplaceAll(c.Logs, "%", "%%"), logName(stage, "%A_%a"))
}

func logName(stage, job string) string { return stage + "-" + job + ".log" }
