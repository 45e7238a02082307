package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
)

// A problem is a reason for refusing a request.
type problem struct {
	name   string
	status int
}

var (
	badRequest   = problem{"bad_request", http.StatusBadRequest}
	unauthorized = problem{"unauthorized", http.StatusUnauthorized}
	forbidden    = problem{"forbidden", http.StatusForbidden}
	notFound     = problem{"not_found", http.StatusNotFound}
	wrongMethod  = problem{"wrong_method", http.StatusMethodNotAllowed}
	idTaken      = problem{"id_taken", http.StatusConflict}
	tooLarge     = problem{"too_large", http.StatusRequestEntityTooLarge}
	failed       = problem{"failed", http.StatusInternalServerError}
	timeout      = problem{"timeout", http.StatusServiceUnavailable}
)

// A refusal is an error as the client gets it.
type refusal struct {
	Name    string `json:"error"`
	Message string `json:"message"`
	Record  *int   `json:"record,omitzero"` // the index in the batch
	status  int
}

func (p problem) because(format string, args ...any) *refusal {
	return &refusal{Name: p.name, Message: fmt.Sprintf(format, args...), status: p.status}
}

// at names the record at fault.
func (r *refusal) at(record int) *refusal {
	r.Record = &record
	return r
}

func (r *refusal) Error() string { return r.Message }

func isTimeout(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)
}

func refuse(w http.ResponseWriter, err error) {
	r, isOne := errors.AsType[*refusal](err)
	switch {
	case isOne:
	case isTimeout(err):
		r = timeout.because("the request took more than %v; send fewer or shorter records", longestWork)
	default:
		r = failed.because("%v", err)
	}
	reply(w, r.status, r)
}
