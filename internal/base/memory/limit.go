package memory

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limit is the most bytes that the whole process may have in memory.
type Limit int64

// overhead is what a process takes whatever it does: its code, its stacks, and
// the buffers of its files.
const overhead = 32 << 20

// Available is the limit of the container or the machine, less a tenth for the
// system and for others.
func Available() Limit {
	limit := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil {
			limit = min(limit, bytes)
		}
	}
	return Limit(limit / 10 * 9)
}

// Room is how much live data fits, if it comes in parts whose sizes are known.
func (l Limit) Room() int { return int(l-overhead) / 4 * 3 }

// LimitFor returns the least Limit with so much Room, in whole mebibytes.
func LimitFor(room int64) Limit { return Limit((room+2)/3*4+overhead)>>20<<20 + 1<<20 }

// Enforce has the collector work harder near the limit, unless GOMEMLIMIT says otherwise.
func (l Limit) Enforce() { collectAt(int64(l) - overhead + 7<<20 - int64(l)/32) }

func collectAt(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
}

// Unplanned is how much a run may take whose needs show only as it goes. The
// rest is for what it takes until Watch has stopped it.
func (l Limit) Unplanned() int64 { return int64(l)/8*7 - 64<<20 }

// ErrExceeded is the cause with which Watch ends a context.
var ErrExceeded = errors.New("the run outgrew its memory")

// Watch returns a context that ends once the process holds more than so many bytes.
func Watch(ctx context.Context, bytes int64) (_ context.Context, stop func()) {
	collectAt(bytes / 8 * 7) // garbage is no reason to stop
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		samples := []metrics.Sample{
			{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
		}
		for ctx.Err() == nil {
			metrics.Read(samples)
			spare := bytes - int64(samples[0].Value.Uint64()-samples[1].Value.Uint64())
			if spare < 0 {
				cancel(ErrExceeded)
			}
			const fastestFill = 8 // bytes a nanosecond, on one core
			select {
			case <-ctx.Done():
			case <-time.After(max(time.Duration(spare/fastestFill/int64(runtime.GOMAXPROCS(0))), 2*time.Millisecond)):
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
