package serve

import (
	"context"
	"strconv"

	"github.com/neardup/neardup/engine"
)

const inMemoryOnly = "Changes live in memory only. Make them in the pool's files too, " +
	"or a restart or a reload will undo them."

type addReply struct {
	IDs    []string `json:"ids"`
	Notice string   `json:"notice"`
}

func (s *Server) add(ctx context.Context, request *records) (*addReply, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	p := s.pool.Load()
	list, err := s.newRecords(ctx, p, request)
	if err != nil {
		return nil, err
	}
	answer := &addReply{Notice: inMemoryOnly}
	for _, r := range list {
		err := p.add(r)
		if err != nil {
			return nil, err
		}
		s.noteAddition(r)
		answer.IDs = append(answer.IDs, *r.ID)
	}
	return answer, nil
}

type checkAndAddRequest struct {
	Records records `json:",embed"`
	AddHeld bool    `json:"add_held"`
}

type checkAndAddReply struct {
	Results []checkedResult `json:"results"`
	Notice  string          `json:"notice"`
}

type checkedResult struct {
	Added  bool   `json:"added"`
	ID     string `json:"id,omitzero"`
	Result result `json:",embed"`
}

func (s *Server) checkAndAdd(ctx context.Context, request *checkAndAddRequest) (*checkAndAddReply, error) {
	admission := engine.UnlessMatched
	if request.AddHeld {
		admission = engine.UnlessDropped
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	p := s.pool.Load()
	list, err := s.newRecords(ctx, p, &request.Records)
	if err != nil {
		return nil, err
	}
	answer := &checkAndAddReply{Notice: inMemoryOnly}
	for _, r := range list {
		checked, err := p.checkAndAdd(ctx, r, admission)
		if err != nil {
			return nil, err
		}
		var matches []engine.Match
		if checked.Match != nil {
			matches = append(matches, *checked.Match)
		}
		own := checkedResult{Added: checked.Added, Result: p.resultOf(matches)}
		if checked.Added {
			own.ID = *r.ID
			s.noteAddition(r)
		}
		answer.Results = append(answer.Results, own)
	}
	return answer, nil
}

// newRecords returns those of a request, each with an id that is not in use.
func (s *Server) newRecords(ctx context.Context, p *pool, request *records) ([]record, error) {
	list, err := request.all(p)
	if err != nil {
		return nil, err
	}
	given := map[string]bool{}
	for k, r := range list {
		switch {
		case r.ID == nil:
		case *r.ID == "":
			return nil, badRequest.because("the id is empty; give one, or leave it out to have one made").at(k)
		case given[*r.ID] || p.has(*r.ID):
			return nil, idTaken.because("the id %q is in use; choose another, or remove that record first", *r.ID).at(k)
		default:
			given[*r.ID] = true
		}
	}
	for k := range list {
		for list[k].ID == nil {
			s.madeIDs++
			id := "added:" + strconv.Itoa(s.madeIDs)
			if !given[id] && !p.has(id) {
				list[k].ID = &id
			}
		}
	}
	return list, ctx.Err() // the wait for other changes may have been long
}

type removeRequest struct {
	IDs batch[string] `json:"ids"`
}

type removeReply struct {
	Removed int      `json:"removed"`
	Unknown []string `json:"unknown"`
	Notice  string   `json:"notice"`
}

func (s *Server) remove(ctx context.Context, request *removeRequest) (*removeReply, error) {
	if request.IDs == nil {
		return nil, badRequest.because(`send {"ids": ["..."]}`)
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	err := ctx.Err()
	if err != nil {
		return nil, err
	}
	answer := &removeReply{Notice: inMemoryOnly}
	for _, id := range request.IDs {
		removed := s.pool.Load().remove(id)
		s.noteRemoval(id)
		answer.Removed += removed
		if removed == 0 {
			answer.Unknown = append(answer.Unknown, id)
		}
	}
	return answer, nil
}
