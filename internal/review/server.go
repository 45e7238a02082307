package review

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/neardup/neardup/internal/base/guard"
)

//go:embed page
var page embed.FS

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; " +
		"trusted-types 'none'"
	largestRequest = 1 << 16
)

// Server offers a Board to whoever has its link.
type Server struct {
	listener net.Listener
	token    guard.Token // the first element of every path
	routes   http.Handler
	runner   Runner

	mu         sync.Mutex
	board      *Board
	isApplying bool
}

// Listen opens a port on the loopback interface; port 0 takes any free one.
func Listen(b *Board, runner Runner, port uint16) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, token: guard.NewToken(), runner: runner, board: b}
	files, _ := fs.Sub(page, "page")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	for name, handler := range map[string]http.Handler{
		"overview":  onBoard(s, reads, (*Board).overview),
		"progress":  onBoard(s, reads, (*Board).progress),
		"list":      onBoard(s, reads, (*Board).list),
		"screen":    onBoard(s, reads, (*Board).screen),
		"bulk":      onBoard(s, reads, (*Board).bulk),
		"changes":   onBoard(s, reads, (*Board).changes),
		"decisions": onBoard(s, reads, (*Board).decisions),
		"stretches": onBoard(s, reads, (*Board).stretches),
		"draw":      onBoard(s, reads, (*Board).draw),
		"act":       onBoard(s, writes, (*Board).act),
		"undo":      onBoard(s, writes, (*Board).undo),
		"withdraw":  onBoard(s, writes, (*Board).withdraw),
		"outputs": onBoard(s, writes, func(b *Board, ctx context.Context, _ struct{}) (applyOffer, error) {
			return s.offerToApply(ctx, b)
		}),
		"apply": speakJSON(s.apply),
	} {
		mux.Handle("POST /"+name, handler)
	}
	s.routes = http.StripPrefix("/"+string(s.token), mux)
	return s, nil
}

// Link is the page's address, token included.
func (s *Server) Link() string { return "http://" + s.listener.Addr().String() + s.root() }

func (s *Server) root() string { return "/" + string(s.token) + "/" }

// Serve answers requests until Close is called.
func (s *Server) Serve() error {
	server := http.Server{Handler: http.HandlerFunc(s.guard), ReadHeaderTimeout: guard.HeaderTimeout}
	err := server.Serve(s.listener)
	if errors.Is(err, net.ErrClosed) {
		return server.Close()
	}
	return err
}

// Close makes Serve return.
func (s *Server) Close() error { return s.listener.Close() }

func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	guard.SetHeaders(w.Header(), contentPolicy)
	token, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case guard.HasForeignHost(r):
		http.Error(w, "This page answers only at 127.0.0.1 or localhost.", http.StatusForbidden)
	case guard.HasForeignOrigin(r), r.Method == http.MethodPost && r.Header.Get("Origin") == "":
		http.Error(w, "Only the review page itself may ask this.", http.StatusForbidden)
	case !s.token.Is(token):
		http.Error(w, "Open the whole link that neardup review printed.\n请打开 neardup review 输出的完整链接。",
			http.StatusForbidden)
	case !slash:
		http.Redirect(w, r, s.root(), http.StatusFound)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

// access says whether a request may change the decisions.
type access bool

const (
	reads  access = false
	writes access = true
)

// withBoard calls do while no other request has the board, and once that is up to date.
func (s *Server) withBoard(ctx context.Context, a access, do func(*Board) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a == writes && s.isApplying {
		return errApplying
	}
	if err := s.catchUp(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	return do(s.board)
}

// onBoard turns a method of the board into a handler.
func onBoard[Request, Response any](
	s *Server, a access, method func(*Board, context.Context, Request) (Response, error),
) http.Handler {
	return speakJSON(func(ctx context.Context, request Request) (response Response, err error) {
		err = s.withBoard(ctx, a, func(b *Board) (err error) {
			response, err = method(b, ctx, request)
			return err
		})
		return response, err
	})
}

func speakJSON[Request, Response any](answer func(context.Context, Request) (Response, error)) http.Handler {
	// File names need not be valid UTF-8, nor need what is typed into the search box.
	lenient := jsontext.AllowInvalidUTF8(true)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var response any
		err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, largestRequest), &request, lenient)
		if err != nil {
			err = failure(badRequest, err)
		} else {
			response, err = answer(r.Context(), request)
		}
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			response = refusalOf(err)
			w.WriteHeader(refusalOf(err).status())
		}
		_ = json.MarshalWrite(w, response, lenient) // a page that has gone needs no answer
	})
}
