// Package publish makes a run's outputs appear whole or not at all.
//
// Prepare checks the paths before any work is done. Write fills and syncs a
// hidden temporary beside each output. Commit renames the temporaries in order,
// keeping a second name for each file that it replaces, so that a failure can
// put everything back. At every moment each final name holds a whole file, old
// or new, so a kill leaves nothing worse than temporaries, and the next run in
// that folder removes those.
package publish

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"
)

// errAborted is what Write and Commit return once Abort has been called.
var errAborted = errors.New("the run was stopped before its outputs were published")

// abortPatience bounds the wait for a stalled disk, or for a huge set.
const abortPatience = 500 * time.Millisecond

// Set is the outputs of one run. Its first failure abandons all of them.
type Set struct {
	disk        disk
	files       []*output // in the order of publication, without the streams
	byPath      map[string]*output
	madeFolders []string // parents first
	names       temporaryNames

	running context.Context // its cause is the first failure, or errAborted
	stop    context.CancelCauseFunc

	// Writers share mu while they change their own output, and never hold it
	// for longer. Commit and abandon own it.
	mu      sync.RWMutex
	settled bool // committed or abandoned
}

type output struct {
	path   string   // as the user gave it
	target string   // absolute, with links followed; empty for a stream
	stdio  *os.File // the stream, if it is open already

	privacy        Privacy
	cutShort       bool // a pipe whose reader left
	temporary      string
	filling        io.Closer // the temporary, while it is open
	complete       bool
	skipped        bool
	earlier        string // during Commit, a second name for the file being replaced
	earlierIsLarge bool
	published      bool
}

func (o *output) isStream() bool { return o.target == "" }

// Abort removes the temporaries and the folders that Prepare made. It may be
// called at any time and from any goroutine. A Commit under way rolls back, and
// one that has finished stays. Abort returns within half a second; whatever is
// undone when the process then exits is left as a kill would leave it.
func (s *Set) Abort() {
	s.stop(errAborted)
	done := make(chan struct{})
	go func() {
		s.abandon()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(abortPatience):
	}
}

// fail abandons the set and returns its first failure, so that concurrent
// writers all report the real cause.
func (s *Set) fail(err error) error {
	s.stop(err)
	s.abandon()
	return context.Cause(s.running)
}

// abandon ignores errors: a temporary that stays is swept by a later run, and
// a folder that is not empty is meant to stay.
func (s *Set) abandon() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settled {
		return
	}
	s.settled = true
	for _, o := range s.files {
		if o.filling != nil {
			_ = o.filling.Close() // Windows removes no open file
		}
		s.discard(&o.temporary)
	}
	for _, folder := range slices.Backward(s.madeFolders) {
		_ = s.disk.remove(folder)
	}
}

func (s *Set) discard(temporary *string) {
	if *temporary != "" {
		_ = s.disk.remove(*temporary)
		*temporary = ""
	}
}
