package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/internal/base/guard"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/serve"
)

const (
	tokenVariable = "NEARDUP_TOKEN"
	shortestToken = 16
)

type serveJob struct {
	*app
	spec           job.DedupSpec
	address        string
	tokenFile      string
	stopsWithStdin bool
}

// ready is the one line on standard output.
type ready struct {
	URL     string      `json:"url"`
	Records int         `json:"records"`
	Token   guard.Token `json:"token,omitempty"`
}

func (a *app) serveCommand() *cobra.Command {
	j := serveJob{app: a}
	cmd := &cobra.Command{
		Use:   "serve [POOL...]",
		Short: "Match one text at a time against a pool, over HTTP",
		Long: `Hold a pool in memory, and say for each text that is sent what dedup --against
would make of it. Records can be added and removed, but only in memory: the
pool's files are never written. SIGHUP reads them again, without a pause, and
forgets those changes. Without POOL, the pool starts empty.

Every request needs a token: that of --token-file, or of ` + tokenVariable + `, or else
a new one. Once the server answers, it prints a line of JSON with its URL, and the
token if it made one. GET /v1/openapi.json describes the API.`,
		Example: `  neardup serve pool.txt
  neardup serve bank.csv --text question --id id --decisions decisions.jsonl --token-file token.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			j.spec.Inputs = args
			return j.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&j.address, "listen", "127.0.0.1:8377", "listen at `HOST:PORT`; port 0 takes any free one")
	flags.StringVar(&j.tokenFile, "token-file", "", "take the token from `FILE`")
	flags.BoolVar(&j.stopsWithStdin, "stop-with-stdin", false,
		"stop when standard input closes, as it does when a parent program ends")
	addDropFlags(flags, &j.spec)
	addMatchFlags(flags, &j.spec.Options)
	addInputFlags(flags, &j.spec.Reading)
	addMachineFlags(flags, &j.spec.Options)
	return cmd
}

func (j *serveJob) run(ctx context.Context) error {
	host, _, err := net.SplitHostPort(j.address)
	if err != nil || host == "" {
		return option.Errorf("--listen must be HOST:PORT, such as 127.0.0.1:8377, or 0.0.0.0:8377 for every interface")
	}
	token, isMade, err := j.token()
	if err != nil {
		return err
	}
	hangUps := make(chan os.Signal, 1)
	signal.Ignore(syscall.SIGHUP) // so that it no longer ends the program
	signal.Notify(hangUps, syscall.SIGHUP)
	wanted, stop := context.WithCancel(ctx)
	defer stop()
	if j.stopsWithStdin {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // an error ends it as well
			stop()
		}()
	}

	opts := serve.Options{Address: j.address, Token: token, Version: version(), Load: j.load}
	server, err := serve.Listen(wanted, opts)
	switch {
	case errors.Is(err, context.Canceled):
		return nil
	case errors.Is(err, syscall.EADDRINUSE):
		return fmt.Errorf("%s is in use; choose another --listen", j.address)
	case err != nil:
		return err
	}
	j.OnInterrupt(server.Stop)
	j.serving.Store(true)
	context.AfterFunc(wanted, server.Stop)
	go reloadOn(wanted, hangUps, server)

	line := ready{URL: server.URL(), Records: server.Records()}
	if isMade {
		line.Token = token
	}
	sayServing(server)
	err = json.NewEncoder(os.Stdout).Encode(line)
	if err != nil {
		return err
	}
	return server.Serve()
}

// token is never taken from the command line, which other users can see.
func (j *serveJob) token() (_ guard.Token, isMade bool, _ error) {
	text, isGiven := os.LookupEnv(tokenVariable)
	source := tokenVariable
	if j.tokenFile != "" {
		data, err := os.ReadFile(j.tokenFile)
		if err != nil {
			return "", false, fmt.Errorf("cannot read the token: %w", err)
		}
		text, isGiven, source = string(data), true, j.tokenFile
	}
	if !isGiven {
		return guard.NewToken(), true, nil
	}
	text = strings.TrimSpace(text)
	isUnfit := func(r rune) bool { return r <= ' ' || r > '~' }
	if len(text) < shortestToken || strings.ContainsFunc(text, isUnfit) {
		return "", false, option.Errorf("the token in %s must be %d or more ASCII characters without spaces; "+
			"`openssl rand -hex 16` makes one", source, shortestToken)
	}
	return guard.Token(text), false, nil
}

func (j *serveJob) load(ctx context.Context) (job.Pool, error) {
	pool, err := job.LoadPool(ctx, j.spec)
	for _, note := range pool.Notes {
		say("%s", note)
	}
	sayTorn(j.spec.Decisions, pool.Torn)
	return pool, err
}

func sayServing(server *serve.Server) {
	logf("serving %s at %s", counted(server.Records(), "record"), server.URL())
	say("Additions and removals live in memory only. SIGHUP reloads the pool, and Ctrl-C stops.")
	if !server.IsLocal() {
		complain("neardup: other machines can reach this server, and it does not encrypt; put a TLS proxy in front")
	}
}

func reloadOn(ctx context.Context, hangUps <-chan os.Signal, server *serve.Server) {
	for range hangUps {
		err := server.Reload(ctx)
		if err == nil {
			logf("reloaded %s", counted(server.Records(), "record"))
		} else if ctx.Err() == nil {
			complain("neardup: the reload failed, so the pool stays as it was: " + err.Error())
		}
	}
}
