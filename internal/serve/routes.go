package serve

import (
	"context"
	_ "embed" // for the description
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

//go:embed openapi.json
var description []byte

// A route is what the server does at one path.
type route struct {
	method string
	answer func(context.Context, http.ResponseWriter, *http.Request)
}

func (s *Server) newRoutes() map[string]route {
	return map[string]route{
		"/v1/match":         post(s.match),
		"/v1/add":           post(s.add),
		"/v1/check-and-add": post(s.checkAndAdd),
		"/v1/remove":        post(s.remove),
		"/v1/health":        get(s.health),
		"/v1/openapi.json":  get(func() jsontext.Value { return description }),
	}
}

func get[Reply any](answer func() Reply) route {
	return route{http.MethodGet, func(_ context.Context, w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, answer())
	}}
}

func post[Request, Reply any](answer func(context.Context, *Request) (Reply, error)) route {
	return route{http.MethodPost, func(ctx context.Context, w http.ResponseWriter, r *http.Request) {
		var request Request
		err := decode(w, r, &request)
		if err != nil {
			// A client that is still sending would see the connection break, and not the reason.
			_, _ = io.CopyN(io.Discard, r.Body, 8*largestBody)
			refuse(w, err)
			return
		}
		answered, err := answer(ctx, &request)
		if err != nil {
			refuse(w, err)
			return
		}
		reply(w, http.StatusOK, answered)
	}}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// An id may have a file's name in it, which need not be UTF-8. A client that has gone needs no answer.
	_ = json.MarshalWrite(w, body, jsontext.AllowInvalidUTF8(true))
	_, _ = w.Write([]byte{'\n'})
}
