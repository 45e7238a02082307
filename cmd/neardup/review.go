package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/review"
)

type reviewJob struct {
	report, decisions string // paths
	origin            string // the report that a renamed sheet was made from
	port              uint16
	importing         bool
	encoding          string
	farewell          *atomic.Pointer[string]
}

func (a *app) reviewCommand() *cobra.Command {
	j := reviewJob{farewell: &a.farewell}
	cmd := &cobra.Command{
		Use:   "review REPORT",
		Short: "Settle held records in a browser",
		Long: `Serve a page on which to judge the records of a report: all of one kind or all
that differ in one way at a time, group by group, or by a sample. Each decision is
saved at once, and takes effect when dedup runs again with --decisions, as the
page's Apply button does. The page is for this machine only, and needs the link
that is printed. Press Ctrl-C to end it.

To use a spreadsheet instead, write same, different or new in the report's
decision column, save it, and add --import.`,
		Example: `  neardup review clean.txt.report.csv
  neardup review --import clean.txt.report.csv --decisions decisions.jsonl`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New("name one report that dedup wrote, such as clean.txt.report.csv")
			case j.importing && cmd.Flags().Changed("port"):
				return errors.New("--import serves no page, so it takes no --port")
			case !j.importing && j.encoding != "":
				return errors.New("--encoding is that of a filled-in report, and needs --import")
			case !j.importing && j.origin != "":
				return errors.New("--report names where a filled-in sheet came from, and needs --import")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			j.report = args[0]
			return j.run(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&j.decisions, string(option.Decisions), "",
		"add the decisions to `FILE` (default: dedup's own, else OUTPUT.decisions.jsonl)")
	cmd.Flags().Uint16Var(&j.port, "port", 0,
		"listen on port `N` of 127.0.0.1, as for an SSH tunnel (default any free one)")
	cmd.Flags().BoolVar(&j.importing, string(option.Import), false,
		"record the report's decision column, instead of serving the page")
	cmd.Flags().StringVar(&j.encoding, string(option.Encoding), "",
		"with --import, read the report in the encoding `NAME`, such as gb18030")
	cmd.Flags().StringVar(&j.origin, string(option.Report), "",
		"with --import, the report `FILE` that a renamed sheet was made from (default: found by its name or folder)")
	// In a configuration, these are dedup's.
	for _, name := range []option.Name{option.Encoding, option.Report} {
		cmd.Flag(string(name)).Annotations = map[string][]string{commandLineOnly: {"true"}}
	}
	return cmd
}

func (j *reviewJob) run(ctx context.Context) (err error) {
	if j.importing && j.origin == "" {
		j.origin, err = companion.ReportOf(j.report)
		if err != nil {
			return err
		}
		if j.origin != j.report {
			say("Taking %s for a copy of %s.", j.report, j.origin)
		}
	}
	file, decisions, err := review.Load(ctx, cmp.Or(j.origin, j.report), j.decisions, j.report)
	if err != nil {
		return err
	}
	j.decisions = decisions
	if j.importing {
		return importSheet(ctx, file, j.report, j.decisions, j.encoding)
	}
	return j.serve(ctx, file)
}

func (j *reviewJob) serve(ctx context.Context, file *companion.File) error {
	board, err := review.Open(ctx, file, review.Options{
		Report:        filepath.Base(j.report),
		DecisionsPath: j.decisions,
		Threads:       runtime.GOMAXPROCS(0),
	})
	if err != nil {
		return err
	}
	server, err := review.Listen(board, review.Command{}, j.port)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %d is in use; choose another --port, or leave the flag out", j.port)
	} else if err != nil {
		return err
	}
	defer server.Close()
	// The page's command then works even if nothing gets decided.
	if err := journal.Create(j.decisions, file.Path); err != nil {
		return err
	}

	say("Read %s of %s; %s left to review.", phrase.Count(len(file.Rows), "row"), j.report, phrase.Number(board.Left()))
	say("Each decision is saved at once in %s.", j.decisions)
	say("To apply them: %s", file.Rerun(j.decisions))
	j.farewell.Store(new("The review has ended. To apply its decisions: " + file.Rerun(j.decisions)))
	say("Open this link in a browser, and press Ctrl-C here when you are done:")
	if _, err := fmt.Fprintln(os.Stdout, server.Link()); err != nil {
		return err
	}
	return server.Serve()
}
