package review

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

//go:embed page
var page embed.FS

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; " +
		"trusted-types 'none'"
	largestRequest = 1 << 16
)

var errBadRequest = errors.New("the request names nothing in this report")

// Server offers a Board to whoever has its link.
type Server struct {
	listener net.Listener
	token    string // the first element of every path
	routes   http.Handler

	mu    sync.Mutex
	board *Board
}

// Listen opens a port on the loopback interface; port 0 takes any free one.
func Listen(b *Board, port uint16) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, token: rand.Text(), board: b}
	files, _ := fs.Sub(page, "page")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("POST /overview", call(s, b.overview))
	mux.Handle("POST /progress", call(s, b.progress))
	mux.Handle("POST /list", call(s, b.list))
	mux.Handle("POST /screen", call(s, b.screen))
	mux.Handle("POST /act", call(s, b.act))
	mux.Handle("POST /undo", call(s, b.undo))
	s.routes = http.StripPrefix("/"+s.token, mux)
	return s, nil
}

// Link is the page's address, token included.
func (s *Server) Link() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// Serve answers requests until Close is called.
func (s *Server) Serve() error {
	server := http.Server{Handler: http.HandlerFunc(s.guard), ReadHeaderTimeout: 10 * time.Second}
	err := server.Serve(s.listener)
	if errors.Is(err, net.ErrClosed) {
		return server.Close()
	}
	return err
}

// Close makes Serve return.
func (s *Server) Close() error { return s.listener.Close() }

func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")

	token, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	origin := r.Header.Get("Origin")
	switch {
	// A foreign name that resolves to this machine is refused. The port is free, as a tunnel may change it.
	case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, (&url.URL{Host: r.Host}).Hostname()):
		http.Error(w, "This page answers only at 127.0.0.1 or localhost.", http.StatusForbidden)
	case origin != "http://"+r.Host && (origin != "" || r.Method == http.MethodPost):
		http.Error(w, "Only the review page itself may ask this.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "Open the whole link that neardup review printed.\n请打开 neardup review 输出的完整链接。",
			http.StatusForbidden)
	case !slash:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

// call turns a method of the board into a handler that speaks JSON.
func call[Request, Response any](s *Server, method func(Request) (Response, error)) http.HandlerFunc {
	answer := func(r *http.Request, request Request) (response Response, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if err := s.board.refresh(r.Context()); err != nil {
			return response, err
		}
		return method(request)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		// File names need not be valid UTF-8, nor need what is typed into the search box.
		lenient := jsontext.AllowInvalidUTF8(true)
		if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, largestRequest), &request, lenient); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		switch response, err := answer(r, request); {
		case errors.Is(err, errBadRequest):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.MarshalWrite(w, response, lenient) // a page that has gone needs no answer
		}
	}
}
