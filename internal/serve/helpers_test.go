package serve

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/neardup/neardup/internal/job"
)

const testToken = "a-token-for-the-tests"

const bank = `id,question,answer
q1,会员怎么续费,在订单页
q2,订单超过7天还能申请退货退款吗,不能
q3,电子发票开错了能重新开具吗,能
`

// A site is a server on a file, with a client that holds every exchange to openapi.json.
type site struct {
	*testing.T
	server *Server
	path   string
	client http.Client
	loaded func() // unless nil, is called once a reload has read the file
}

func newSite(t *testing.T, pool string, prepare ...func(*Server)) *site {
	s := &site{T: t, path: filepath.Join(t.TempDir(), "bank.csv"), client: http.Client{Transport: new(http.Transport)}}
	s.write(pool)
	spec := job.DedupSpec{Spec: job.Spec{Inputs: []string{s.path}}}
	spec.Reading.ID = "id"
	load := func(ctx context.Context) (job.Pool, error) {
		pool, err := job.LoadPool(ctx, spec)
		if s.loaded != nil {
			s.loaded()
		}
		return pool, err
	}
	var err error
	s.server, err = Listen(t.Context(), Options{Address: "127.0.0.1:0", Token: testToken, Version: "test", Load: load})
	s.check(err)
	for _, do := range prepare {
		do(s.server)
	}
	served := make(chan error)
	go func() { served <- s.server.Serve() }()
	t.Cleanup(func() {
		s.client.CloseIdleConnections()
		s.server.Stop()
		s.check(<-served)
	})
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(pool string) { s.check(os.WriteFile(s.path, []byte(pool), 0o600)) }

// request is a GET if it has no body.
func (s *site) request(path, body string) *http.Request {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	r, err := http.NewRequest(method, s.server.URL()+"/v1/"+path, strings.NewReader(body))
	s.check(err)
	r.Header.Set("Authorization", "Bearer "+testToken)
	return r
}

func (s *site) send(r *http.Request) (status int, body string) {
	s.Helper()
	response, err := s.client.Do(r)
	if err != nil {
		s.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	schema := "/components/responses/Refusal"
	if response.StatusCode == http.StatusOK {
		schema = operation(r) + "/responses/200"
	}
	if err == nil {
		err = validate(schema, string(data))
	}
	if err != nil {
		s.Errorf("the reply %s: %v", data, err)
	}
	return response.StatusCode, strings.TrimSpace(string(data))
}

// call wants a request to succeed, and to be one that the description allows.
func (s *site) call(path, body string) string {
	s.Helper()
	r := s.request(path, body)
	if body != "" {
		if err := validate(operation(r)+"/requestBody", body); err != nil {
			s.Errorf("the request %s: %v", body, err)
		}
	}
	status, answer := s.send(r)
	if status != http.StatusOK {
		s.Errorf("%s %s: got %d %s", path, body, status, answer)
	}
	return answer
}

// expect wants the reply to have some parts.
func (s *site) expect(path, body string, parts ...string) {
	s.Helper()
	answer := s.call(path, body)
	for _, part := range parts {
		if !strings.Contains(answer, part) {
			s.Errorf("%s %s:\ngot  %s\nwant %s", path, body, answer, part)
		}
	}
}

func operation(r *http.Request) string {
	return "/paths/" + strings.ReplaceAll(r.URL.Path, "/", "~1") + "/" + strings.ToLower(r.Method)
}

var (
	compiling sync.Mutex
	compiler  = sync.OnceValues(func() (*jsonschema.Compiler, error) {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(description))
		if err != nil {
			return nil, err
		}
		c := jsonschema.NewCompiler()
		return c, c.AddResource("urn:openapi", document)
	})
)

// validate checks a body against the schema of a request or a response, given its place in the description.
func validate(place, body string) error {
	compiling.Lock()
	defer compiling.Unlock()
	c, err := compiler()
	if err != nil {
		return err
	}
	schema, err := c.Compile(fmt.Sprintf("urn:openapi#%s/content/application~1json/schema", place))
	if err != nil {
		return err
	}
	var value any
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		return err
	}
	return schema.Validate(value)
}
