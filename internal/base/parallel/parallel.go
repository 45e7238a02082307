// Package parallel runs numbered, independent tasks on a fixed number of
// goroutines. What a task computes must not depend on which worker runs it.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
)

// Each calls do for every task from 0 to tasks-1, with worker below threads,
// so that callers can keep scratch memory per worker. Tasks start in order.
// It returns the error of the lowest task that failed, which is the same error
// at any thread count, or else the context's.
func Each(ctx context.Context, threads, tasks int, do func(worker, task int) error) error {
	var (
		next       atomic.Int64
		mu         sync.Mutex
		failure    error
		failedTask = tasks
	)
	work := func(worker int) {
		for ctx.Err() == nil {
			task := int(next.Add(1) - 1)
			if task >= tasks {
				return
			}
			if err := do(worker, task); err != nil {
				next.Store(int64(tasks))
				mu.Lock()
				if task < failedTask {
					failure, failedTask = err, task
				}
				mu.Unlock()
				return
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(threads, tasks); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if failure != nil {
		return failure
	}
	return ctx.Err()
}

// Ranges is Each over the items from 0 to n-1, at most size of them a task.
func Ranges(ctx context.Context, threads, n, size int, do func(worker, from, to int) error) error {
	return Each(ctx, threads, (n+size-1)/size, func(worker, task int) error {
		return do(worker, task*size, min(n, (task+1)*size))
	})
}

// Concat is slices.Concat, with the copying and its page faults on all threads.
func Concat[T memory.Flat](ctx context.Context, threads int, pieces [][]T) ([]T, error) {
	starts := make([]int, len(pieces)+1)
	for i, piece := range pieces {
		starts[i+1] = starts[i] + len(piece)
	}
	all := memory.Make[T](starts[len(pieces)])
	return all, Each(ctx, threads, len(pieces), func(_, i int) error {
		copy(all[starts[i]:], pieces[i])
		return nil
	})
}
