package slurm

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// command runs one of Slurm's programs and returns what it prints.
func command(ctx context.Context, program string, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stderr = environment(), &complaint
	// When ctx ends, a submission gets a moment to arrive ahead of the scancel.
	cmd.Cancel, cmd.WaitDelay = nil, time.Second
	output, err := cmd.Output()
	if err == nil {
		return string(output), nil
	}
	if text := strings.TrimSpace(complaint.String()); text != "" {
		return "", fmt.Errorf("%s (%w)", text, err)
	}
	return "", fmt.Errorf("%s: %w", program, err)
}

// withheld is the beginnings of the variables that Slurm's programs must not see.
var withheld = []string{
	// They would hide our jobs from us, or change how they are submitted.
	"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ERROR=", "SBATCH_CLUSTERS=",
	// If the coordinator is itself a job, a task would take these for its own.
	"SLURM_CPUS_PER_TASK=", "SLURM_MEM_PER_",
}

func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(withheld, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return append(kept, "SLURM_UMASK=0077")
}

// pause waits a tenth of the time since start, within bounds. Short jobs thus end
// promptly, and long ones cost the controller two questions a minute.
func pause(ctx context.Context, start time.Time) error {
	select {
	case <-time.After(min(max(time.Since(start)/10, 250*time.Millisecond), 30*time.Second)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
