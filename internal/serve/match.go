package serve

import (
	"context"

	"github.com/neardup/neardup/engine"
)

type matchRequest struct {
	Records records `json:",embed"`
	Limit   *int    `json:"limit"`
}

type matchReply struct {
	Results []result `json:"results"`
}

// A result is what dedup would make of one record.
type result struct {
	Action  action  `json:"action"`
	Matches []match `json:"matches"`
}

type action string

const (
	kept    action = "kept"
	held    action = "held"
	dropped action = "dropped"
)

type match struct {
	ID         string         `json:"id"`
	Text       string         `json:"text"`
	Verdict    engine.Verdict `json:"verdict"`
	Reason     string         `json:"reason"`
	Similarity float64        `json:"similarity"`
	Decided    bool           `json:"decided"`
}

func (s *Server) match(ctx context.Context, request *matchRequest) (*matchReply, error) {
	limit := 1
	if request.Limit != nil {
		limit = *request.Limit
	}
	if limit < 1 || limit > mostMatches {
		return nil, badRequest.because("limit must be from 1 to %d", mostMatches)
	}
	p := s.pool.Load()
	list, err := request.Records.all(p)
	if err != nil {
		return nil, err
	}
	results := make([]result, len(list))
	for k, r := range list {
		if r.ID != nil {
			return nil, badRequest.because(`a record that is only matched takes no "id"; leave it out`).at(k)
		}
		matches, err := p.index.Closest(ctx, r.forEngine(), limit)
		if err != nil {
			return nil, err
		}
		results[k] = p.resultOf(matches)
	}
	return &matchReply{results}, nil
}

func (p *pool) resultOf(matches []engine.Match) result {
	if len(matches) == 0 {
		return result{Action: kept}
	}
	r := result{Action: held}
	if matches[0].Dropped {
		r.Action = dropped
	}
	for _, m := range matches {
		r.Matches = append(r.Matches, match{p.id(m.ID), m.Text, m.Verdict, m.Reason, m.Similarity, m.Decided})
	}
	return r
}
