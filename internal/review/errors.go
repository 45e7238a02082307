package review

import (
	"cmp"
	"errors"
	"net/http"
)

// A problem is a reason for refusing a request. The page has the words for each, in its own language.
type problem string

const (
	badRequest   problem = "badRequest"
	hasChanged   problem = "changed"
	clash        problem = "clash"
	decidedSince problem = "decidedSince"
	applying     problem = "applying"
	cannotRead   problem = "cannotRead"
	cannotSave   problem = "cannotSave"
	cannotApply  problem = "cannotApply"
	usesStream   problem = "usesStream"
	failed       problem = "failed"
)

// A refusal is an error as the page gets it.
type refusal struct {
	Problem problem `json:"problem"`
	Detail  string  `json:"detail,omitzero"` // as the system or the command has worded it
}

var (
	errBadRequest   = &refusal{Problem: badRequest}
	errChanged      = &refusal{Problem: hasChanged}
	errDecidedSince = &refusal{Problem: decidedSince}
	errApplying     = &refusal{Problem: applying}
)

func failure(p problem, err error) error { return &refusal{p, err.Error()} }

func (r *refusal) Error() string { return cmp.Or(r.Detail, string(r.Problem)) }

func refusalOf(err error) *refusal {
	if r, isOne := errors.AsType[*refusal](err); isOne {
		return r
	}
	return &refusal{failed, err.Error()}
}

func (r *refusal) status() int {
	switch r.Problem {
	case badRequest:
		return http.StatusBadRequest
	case hasChanged, clash, decidedSince, applying, usesStream:
		return http.StatusConflict
	default:
		return http.StatusInternalServerError
	}
}
