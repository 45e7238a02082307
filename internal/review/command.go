package review

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/report/companion"
)

// Command is the Runner that starts this very program, without a shell. The job
// then has its own folder and its own limit on memory, as it had the first time.
type Command struct{}

// Outputs implements Runner.
func (Command) Outputs(ctx context.Context, h *companion.Header, decisionsPath string) (outputs job.Outputs, _ error) {
	listed, _, err := startDedup(ctx, h, decisionsPath, option.ListOutputs.String())
	if err != nil {
		return outputs, err
	}
	err = json.Unmarshal(listed, &outputs)
	return outputs, err
}

// Run implements Runner.
func (Command) Run(ctx context.Context, h *companion.Header, decisionsPath string) (string, error) {
	_, said, err := startDedup(ctx, h, decisionsPath)
	return said, err
}

func startDedup(
	ctx context.Context, h *companion.Header, decisionsPath string, flags ...string,
) (output []byte, said string, _ error) {
	program, err := os.Executable()
	if err != nil {
		return nil, "", err
	}
	cmd := exec.CommandContext(ctx, program, h.Arguments(decisionsPath, flags...)...)
	var messages bytes.Buffer
	cmd.Dir, cmd.Stderr = h.Directory, &messages
	output, err = cmd.Output()
	said = strings.TrimSpace(messages.String())
	if err != nil && said != "" {
		err = errors.New(said)
	}
	return output, said, err
}
