package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The Python package runs the command as its child. It then names its temporary folder in this
// variable, and gives a pipe as standard input. A flag would be repeated by the review page's Apply.
const (
	parentVariable     = "NEARDUP_PARENT_FOLDER"
	parentFolderPrefix = "neardup-python-"
)

// hasParent says that a program, and no person, reads standard error.
var hasParent bool

// followParent ends the context once the parent writes to standard input or closes it, as it does
// by dying. Unlike a signal, that works on Windows too. Call leave last: if the command was cut
// short, it removes the folder with the parent's texts, which a killed parent cannot do.
func followParent(ctx context.Context) (_ context.Context, leave func()) {
	folder := os.Getenv(parentVariable)
	if !strings.HasPrefix(filepath.Base(folder), parentFolderPrefix) {
		return ctx, func() {}
	}
	hasParent = true
	_ = os.Unsetenv(parentVariable) // our own children have another parent

	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_, _ = os.Stdin.Read(make([]byte, 1))
		cancel()
	}()
	return ctx, func() {
		if ctx.Err() != nil {
			_ = os.RemoveAll(folder)
		}
	}
}

// tellParent prints the progress as lines of a record separator, the share that is done, and the
// stage. No message can be taken for one, since messages have no control characters.
func (e *events) tellParent(working context.Context) {
	for going := true; going; going = sleep(working, 100*time.Millisecond) {
		now := e.now.Load()
		fmt.Fprintf(os.Stderr, "\x1e%.3f %s\n", now.done, now.stage)
	}
}
