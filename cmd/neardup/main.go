// Command neardup finds and removes near-duplicate text.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/disk/slurm"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/report"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitMaxDrop     = 3
	exitRedo        = slurm.RedoStatus // of a task only
	exitInterrupted = 130
)

// app is what the commands share.
type app struct {
	config   string                 // path
	started  bool                   // the command line was accepted
	farewell atomic.Pointer[string] // said on a signal, in place of the plain line
	serving  atomic.Bool            // a signal is the ordinary way to end

	mu       sync.Mutex
	cleanUps []func() // for a signal
}

// OnInterrupt implements job.Events.
func (a *app) OnInterrupt(cleanUp func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cleanUps = append(a.cleanUps, cleanUp)
}

func main() { os.Exit(run()) }

func run() int {
	delayFirstCollection()
	signal.Ignore(syscall.SIGPIPE) // a closed pipe becomes an error, after which we clean up
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	ctx, leave := followParent(ctx)
	defer leave()

	var a app
	status := make(chan int, 1)
	go func() {
		cmd, err := a.root().ExecuteContextC(ctx)
		if ctx.Err() == nil {
			status <- a.exitStatus(cmd, err)
		}
	}()
	select {
	case code := <-status:
		return code
	case <-ctx.Done():
		// The command is not waited for: it may be blocked on a pipe.
		a.mu.Lock() // for good, so that the job starts nothing more
		for _, cleanUp := range a.cleanUps {
			cleanUp()
		}
		if a.serving.Load() {
			return exitDone
		}
		if farewell := a.farewell.Load(); farewell != nil {
			say("%s", *farewell)
		} else {
			complain("neardup: interrupted")
		}
		return exitInterrupted
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "neardup",
		Short: "Find and remove near-duplicate text",
		Long: `neardup finds records whose wording is the same or nearly so. It drops only the
sure duplicates, and lists the doubtful ones for a person to look at.`,
		Example:       "  neardup dedup pool.txt -o clean.txt",
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       version(),
	}
	silent := root.PersistentFlags().BoolP("quiet", "q", false, "print nothing but results and errors")
	root.PersistentFlags().StringVar(&a.config, "config", "", "read flags from the TOML `FILE`; the command line wins")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) (err error) {
		a.started = true
		if a.config != "" {
			err = applyConfig(cmd, a.config)
		}
		quiet.Store(*silent)
		return err
	}
	root.AddCommand(a.dedupCommand(), a.decontaminateCommand(), a.pairsCommand(), a.reviewCommand(),
		a.serveCommand(), compareCommand(), a.planCommand(), a.benchCommand(), taskCommand(), manCommand())
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
		addCompletions(cmd)
	}
	return root
}

func (a *app) exitStatus(cmd *cobra.Command, err error) int {
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return exitDone
	}
	if bad, ok := errors.AsType[*engine.OptionError](err); ok {
		err = option.Errorf("%s %s", option.Name(bad.Option), bad.Problem)
	}
	for line := range strings.SplitSeq("neardup: "+strings.TrimSpace(err.Error()), "\n") {
		complain(strings.TrimLeft(line, "\t"))
	}
	if !a.started || errors.As(err, new(*option.UsageError)) || errors.Is(err, publish.ErrConflict) {
		complain("See '" + cmd.CommandPath() + " --help'.")
		return exitUsage
	}
	if errors.As(err, new(*job.TooManyDroppedError)) {
		return exitMaxDrop
	}
	if errors.As(err, new(*work.DamagedError)) && cmd.Name() == "task" {
		return exitRedo
	}
	return exitFailed
}

// quiet is --quiet.
var quiet atomic.Bool

// say prints a line in the user's language, unless asked not to.
func say(format string, args ...any) {
	if !quiet.Load() {
		complain(words(format, args...))
	}
}

// complain always prints its line. Whatever that quotes cannot control the terminal.
func complain(line string) { fmt.Fprintln(os.Stderr, report.Printable(line)) }
