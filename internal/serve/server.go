// Package serve puts an engine.Index behind the JSON API that openapi.json describes.
package serve

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/neardup/neardup/internal/base/guard"
	"github.com/neardup/neardup/internal/job"
)

// The limits on a request.
const (
	largestBody  = 8 << 20
	largestBatch = 1000
	mostMatches  = 50
	longestWork  = 30 * time.Second
	longestIdle  = 2 * time.Minute
)

// Options are what a Server is told.
type Options struct {
	Address string // as HOST:PORT; port 0 takes any free one
	Token   guard.Token
	Version string // of the program
	// Load reads the pool, at the start and for each reload.
	Load func(context.Context) (job.Pool, error)
}

// Server answers whoever has its token.
type Server struct {
	opts      Options
	listener  net.Listener
	http      http.Server
	routes    map[string]route // by path
	timeLimit time.Duration
	stopped   chan struct{} // closed once the last request is over
	stop      sync.Once

	pool        atomic.Pointer[pool]
	reloadError atomic.Pointer[string]
	reloading   sync.Mutex

	changing sync.Mutex // held by whoever changes the pool or replaces it, and for the fields below
	madeIDs  int
	// missed, unless nil, has the changes since the start of the reload that is under way.
	missed *[]func(*pool)
}

// Listen opens the port and then loads the pool, so that a port in use is found out at once.
func Listen(ctx context.Context, opts Options) (*Server, error) {
	listener, err := net.Listen("tcp", opts.Address)
	if err != nil {
		return nil, err
	}
	s := &Server{opts: opts, listener: listener, timeLimit: longestWork, stopped: make(chan struct{})}
	s.routes = s.newRoutes()
	s.http = http.Server{
		Handler:           http.HandlerFunc(s.guard),
		ReadHeaderTimeout: guard.HeaderTimeout,
		ReadTimeout:       longestWork,
		WriteTimeout:      2 * longestWork, // leaves the time to say that the work took too long
		IdleTimeout:       longestIdle,
		MaxHeaderBytes:    16 << 10,
	}
	err = s.Reload(ctx)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return s, nil
}

// URL is where the server answers, without a final slash.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// IsLocal reports whether only this machine can reach the server.
func (s *Server) IsLocal() bool { return s.listener.Addr().(*net.TCPAddr).IP.IsLoopback() }

// Records returns how many the pool has now.
func (s *Server) Records() int { return s.pool.Load().index.Len() }

// Serve answers requests until Stop has done its work.
func (s *Server) Serve() error {
	err := s.http.Serve(s.listener)
	if !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	<-s.stopped
	return nil
}

// Stop takes no more requests, and returns when those under way are answered or out of time.
func (s *Server) Stop() {
	s.stop.Do(func() {
		defer close(s.stopped)
		ctx, cancel := context.WithTimeout(context.Background(), longestWork)
		defer cancel()
		err := s.http.Shutdown(ctx)
		if err != nil {
			_ = s.http.Close() // cuts off the clients that are left
		}
	})
}

// guard lets through the requests of programs that have the token.
func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	guard.SetHeaders(w.Header(), "default-src 'none'; frame-ancestors 'none'")
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	route, isKnown := s.routes[r.URL.Path]
	switch {
	case s.IsLocal() && guard.HasForeignHost(r):
		refuse(w, forbidden.because("this server answers only at 127.0.0.1 or localhost; send that as the Host"))
	case guard.HasForeignOrigin(r):
		refuse(w, forbidden.because("a web page may not ask this server; call it from your own backend"))
	case !strings.EqualFold(scheme, "Bearer") || !s.opts.Token.Is(token):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, unauthorized.because("send the server's token in the header Authorization: Bearer TOKEN"))
	case !isKnown:
		refuse(w, notFound.because("there is no such path; GET /v1/openapi.json lists them"))
	case r.Method != route.method:
		w.Header().Set("Allow", route.method)
		refuse(w, wrongMethod.because("this path takes %s", route.method))
	default:
		ctx, cancel := context.WithTimeout(r.Context(), s.timeLimit)
		defer cancel()
		route.answer(ctx, w, r)
	}
}
