package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A temporary's name says who made it and when: machine, process, Unix time
// and a random part. So a later run can tell an orphan without a lock, which
// would cost a descriptor for each folder.
const (
	temporaryPrefix = ".neardup-"
	temporaryFormat = temporaryPrefix + "%x-%d-%d-%x.tmp"
)

// orphanAge is when a temporary counts as left behind although its process
// cannot be asked: it ran elsewhere, or its number is in use again.
const orphanAge = 24 * time.Hour

// temporaryNames names this process's temporaries, and judges those of others.
type temporaryNames struct {
	machine uint32
	pid     int
}

func newTemporaryNames() temporaryNames {
	// Process numbers mean something only on one host and in one container.
	host, _ := os.Hostname()
	container, _ := os.Readlink("/proc/self/ns/pid")
	return temporaryNames{uint32(xxhash.Sum64String(host + container)), os.Getpid()}
}

func (t temporaryNames) beside(target string) string {
	return filepath.Join(filepath.Dir(target),
		fmt.Sprintf(temporaryFormat, t.machine, t.pid, time.Now().Unix(), rand.Uint64()))
}

func parseTemporary(name string) (maker temporaryNames, made time.Time, ok bool) {
	if !strings.HasPrefix(name, temporaryPrefix) || !strings.HasSuffix(name, ".tmp") {
		return maker, made, false
	}
	var seconds int64
	_, err := fmt.Sscanf(name, temporaryFormat, &maker.machine, &maker.pid, &seconds, new(uint64))
	return maker, time.Unix(seconds, 0), err == nil
}

// sweep removes what killed runs left in folder, as far as it may.
func (t temporaryNames) sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		maker, made, ok := parseTemporary(entry.Name())
		if ok && (time.Since(made) > orphanAge || maker.machine == t.machine && !isRunning(maker.pid)) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil { // only on Windows, where finding a process is opening it
		return errors.Is(err, fs.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return runtime.GOOS == "windows" || !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
