package serve

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
)

// Reload reads the pool again, while the one from before goes on answering, and stays if this fails.
// It forgets the changes so far. Those that come while it works are made to the new pool too,
// since the files may have been read before they were written there.
func (s *Server) Reload(ctx context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	defer debug.FreeOSMemory() // of the files and of the pool from before

	var missed []func(*pool)
	s.changing.Lock()
	s.missed = &missed
	s.changing.Unlock()

	loaded, err := s.opts.Load(ctx)
	var next *pool
	if err == nil {
		next = newPool(loaded)
	}
	// A failed export leaves an empty file, after which every known question would pass for new.
	if before := s.pool.Load(); err == nil && before != nil && before.loadedRecords() > 0 && next.loadedRecords() == 0 {
		err = errors.New("the files have no records any more; if that is right, restart the server")
	}

	s.changing.Lock()
	defer s.changing.Unlock()
	s.missed = nil
	if err != nil {
		s.reloadError.Store(new(err.Error()))
		return err
	}
	for _, change := range missed {
		change(next)
	}
	if before := s.pool.Load(); before != nil {
		next.loads += before.loads
	}
	s.pool.Store(next)
	s.reloadError.Store(nil)
	return nil
}

// noteAddition tells a reload that is under way. The caller holds s.changing.
func (s *Server) noteAddition(r record) {
	if s.missed == nil {
		return
	}
	*s.missed = append(*s.missed, func(next *pool) {
		if next.has(*r.ID) {
			return
		}
		// The files may have lost a column, which must not cost a record that was accepted.
		columns := next.index.ContentColumns()
		maps.DeleteFunc(r.Content, func(name, _ string) bool { return !slices.Contains(columns, name) })
		_ = next.add(r) // fails only if the index is full
	})
}

// noteRemoval is noteAddition for a removal. A line number may name another record in the new files.
func (s *Server) noteRemoval(id string) {
	if s.missed == nil {
		return
	}
	*s.missed = append(*s.missed, func(next *pool) {
		_, wasAdded := next.addedByID[id]
		if wasAdded || next.hasIDColumn {
			next.remove(id)
		}
	})
}
