package serve

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestMatch(t *testing.T) {
	s := newSite(t, bank)
	s.expect("match", `{"text": "会员怎么续费？"}`, `{"results":[{"action":"dropped","matches":[{"id":"q1","text":"会员怎么续费",`+
		`"verdict":"same","reason":"equal but for spelling","similarity":1,"decided":false}]}]}`)
	s.expect("match", `{"text": "会员怎么续费", "content": {"答案": "打电话"}}`, `"held"`, `"conflict"`, "other content in 答案")
	s.expect("match", `{"records": [{"text": "没有关系的问题"}, {"text": ""}, {"text": "订单超过9天还能申请退货退款吗"}]}`,
		`[{"action":"kept","matches":[]},{"action":"kept","matches":[]},{"action":"held","matches":[{"id":"q2"`, "the numbers differ")
	s.expect("match", `{"records": []}`, `{"results":[]}`)
	s.expect("add", `{"text": "会员如何续费", "id": "q4"}`)
	s.expect("match", `{"text": "会员如何续费", "limit": 5}`, `"matches":[{"id":"q4"`, `},{"id":"q1"`)
	s.expect("openapi.json", "", `"openapi":"3.1.0"`)
}

func TestATextOfSeveralColumns(t *testing.T) {
	s := newSite(t, "id,question,A,B,C,answer\n7,中国的首都是哪里,北京,上海,,A\n")
	s.expect("health", "", `"text_columns":["question","A","B","C"],"content_columns":["answer"]`)
	s.expect("match", `{"text": ["中国的首都是哪里", "北京", "上海", ""]}`, `"dropped"`, `"id":"7"`)
	s.expect("match", `{"text": ["中国的首都是哪里", "上海", "北京"], "content": {"answer": "B"}}`, `"reworded"`)
	s.expect("match", `{"text": ["中国的首都是哪里", "上海", "北京"], "content": {"answer": "A"}}`, `"conflict"`)
	if status, answer := s.send(s.request("match", `{"text": "中国的首都是哪里"}`)); status != 400 || !strings.Contains(answer, "question, A, B, C") {
		t.Errorf("a stem alone got %d %s", status, answer)
	}
}

func TestAnEmptiedFileDoesNotEmptyThePool(t *testing.T) {
	s := newSite(t, bank)
	for _, emptied := range []string{"", "id,question,answer\n"} {
		s.write(emptied)
		if s.server.Reload(t.Context()) == nil {
			t.Errorf("%q was loaded", emptied)
		}
		s.expect("health", "", `"records":3`, `"reload_error":"`)
	}
}

func TestAddAndRemove(t *testing.T) {
	s := newSite(t, bank+"q3,一个重复的编号,有\n")
	s.expect("add", `{"records": [{"text": "怎么修改收货地址"}, {"text": "积分可以转让吗", "id": "added:1", "content": {"answer": "不能"}}]}`,
		`"ids":["added:2","added:1"]`, "in memory only")
	s.expect("match", `{"text": "积分可以转让吗", "content": {"answer": "不能"}}`, `"dropped"`, `"id":"added:1"`)
	s.expect("remove", `{"ids": ["added:1", "q3", "q3", "q9"]}`, `"removed":3,"unknown":["q3","q9"]`, "in memory only")
	s.expect("match", `{"records": [{"text": "积分可以转让吗"}, {"text": "一个重复的编号"}]}`, `[{"action":"kept","matches":[]},{"action":"kept"`)
	s.expect("check-and-add", `{"text": "一个重复的编号", "id": "q3"}`, `"added":true,"id":"q3"`)
	s.expect("match", `{"text": "一个重复的编号"}`, `"id":"q3"`)
	s.expect("health", "", `"records":4,"added":3,"removed":3,"loads":1`, `"shingle":"char:2","threshold":0.7,"drop":"same"`)
}

func TestCheckAndAddGoesThroughABatchInOrder(t *testing.T) {
	s := newSite(t, "id,question\n")
	s.expect("check-and-add", `{"records": [{"text": "会员怎么续费", "id": "a"}, {"text": "会员如何续费", "id": "b"}]}`,
		`{"added":true,"id":"a","action":"kept","matches":[]},{"added":false,"action":"held","matches":[{"id":"a"`, "in memory only")
	s.expect("check-and-add", `{"records": [{"text": "会员如何续费", "id": "c"}, {"text": "会员如何续费"}], "add_held": true}`,
		`{"added":true,"id":"c","action":"held"`, `{"added":false,"action":"dropped","matches":[{"id":"c"`)
}

func TestOfConcurrentCheckAndAddsOneIsAccepted(t *testing.T) {
	s := newSite(t, bank)
	var accepted [20]atomic.Int32
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for i := range accepted {
				body := fmt.Sprintf(`{"text": "%c%c"}`, '甲'+i, '乙'+i)
				if strings.Contains(s.call("check-and-add", body), `"added":true`) {
					accepted[i].Add(1)
				}
				s.expect("match", body, `"id":"added:`)
			}
		})
	}
	clients.Wait()
	for i := range accepted {
		if n := accepted[i].Load(); n != 1 {
			t.Errorf("text %d was accepted %d times", i, n)
		}
	}
}

func TestRefusals(t *testing.T) {
	s := newSite(t, bank)
	const good = `{"text": "新的问题"}`
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	for name, c := range map[string]struct {
		path, body string
		change     func(*http.Request)
		status     int
		says       string
	}{
		"no token":          {"health", "", header("Authorization", ""), 401, "Bearer TOKEN"},
		"a wrong token":     {"add", good, header("Authorization", "Bearer "+testToken+"x"), 401, "Bearer TOKEN"},
		"a foreign host":    {"add", good, func(r *http.Request) { r.Host = "other.example" }, 403, "localhost"},
		"a foreign origin":  {"add", good, header("Origin", "http://other.example"), 403, "web page"},
		"no such path":      {"find", good, nil, 404, "openapi.json"},
		"a wrong method":    {"match", "", nil, 405, "takes POST"},
		"no JSON":           {"add", `{"text": `, nil, 400, "not JSON"},
		"a torn batch":      {"add", `{"records": [` + good, nil, 400, "not JSON"},
		"no UTF-8":          {"add", "{\"text\": \"\xff\"}", nil, 400, "UTF-8"},
		"a mistyped field":  {"add", `{"records": [{"txet": "a"}]}`, nil, 400, "/records/0/txet is no field"},
		"a number":          {"add", `{"text": "a", "id": 7}`, nil, 400, "/id has the wrong type"},
		"a list":            {"add", `["a"]`, nil, 400, "the body has the wrong type"},
		"nothing":           {"add", `{}`, nil, 400, "send either"},
		"both forms":        {"add", `{"text": "a", "records": []}`, nil, 400, "send either"},
		"no text":           {"add", `{"records": [` + good + `, {"text": null}]}`, nil, 400, `"record":1`},
		"no ids":            {"remove", `{}`, nil, 400, "ids"},
		"an unknown column": {"check-and-add", `{"text": "a", "content": {"anwser": "b"}}`, nil, 400, "one of: answer"},
		"an id to match":    {"match", `{"text": "a", "id": "b"}`, nil, 400, "leave it out"},
		"an empty id":       {"add", `{"text": "a", "id": ""}`, nil, 400, "id is empty"},
		"no matches":        {"match", `{"text": "a", "limit": 0}`, nil, 400, "from 1 to 50"},
		"an id of the pool": {"add", `{"records": [` + good + `, {"text": "a", "id": "q1"}]}`, nil, 409, `"record":1`},
		"an id twice":       {"add", `{"records": [{"text": "a", "id": "x"}, {"text": "b", "id": "x"}]}`, nil, 409, "in use"},
		"a long batch":      {"add", `{"records": [` + strings.Repeat(good+",", largestBatch) + good + `]}`, nil, 413, "several requests"},
		"a large body":      {"add", strings.Repeat(" ", largestBody) + good, nil, 413, "8 MiB"},
		"a long stream":     {"add", strings.Repeat(" ", largestBody) + good, func(r *http.Request) { r.ContentLength = -1 }, 413, "8 MiB"},
	} {
		r := s.request(c.path, c.body)
		if c.change != nil {
			c.change(r)
		}
		if status, answer := s.send(r); status != c.status || !strings.Contains(answer, c.says) {
			t.Errorf("%s: got %d %s", name, status, answer)
		}
	}
	s.expect("health", "", `"records":3,"added":0`)
}

func TestARequestPastTheTimeLimitChangesNothing(t *testing.T) {
	s := newSite(t, bank, func(server *Server) { server.timeLimit = 0 })
	for path, body := range map[string]string{"match": `{"text": "a"}`, "add": `{"text": "a"}`, "check-and-add": `{"text": "a"}`, "remove": `{"ids": ["q1"]}`} {
		if status, answer := s.send(s.request(path, body)); status != http.StatusServiceUnavailable {
			t.Errorf("%s: got %d %s", path, status, answer)
		}
	}
	s.expect("health", "", `"records":3,"added":0,"removed":0`)
}

func TestAReloadLeavesNoGap(t *testing.T) {
	s := newSite(t, bank)
	s.expect("add", `{"text": "在重读之前加的", "id": "before"}`)
	s.write(bank + "q4,怎么修改收货地址,在设置里\n")
	s.loaded = func() {
		s.expect("match", `{"text": "在重读之前加的"}`, `"id":"before"`)
		s.expect("add", `{"records": [{"text": "积分可以转让吗", "id": "during"}, {"text": "怎么修改收货地址", "id": "q4"}]}`)
		s.expect("remove", `{"ids": ["q1"]}`)
	}
	s.check(s.server.Reload(t.Context()))
	s.expect("health", "", `"records":4,"added":1,"removed":1,"loads":2,"text_columns"`)
	s.expect("match", `{"records": [{"text": "在重读之前加的"}, {"text": "会员怎么续费"}, {"text": "积分可以转让吗"}]}`,
		`[{"action":"kept","matches":[]},{"action":"kept","matches":[]},{"action":"dropped","matches":[{"id":"during"`)
}

func TestAReloadKeepsAnAdditionWhoseColumnIsGone(t *testing.T) {
	s := newSite(t, bank)
	s.write("id,question\nq1,会员怎么续费\n")
	s.loaded = func() {
		s.expect("check-and-add", `{"text": "积分可以转让吗", "content": {"answer": "不能"}, "id": "during"}`, `"added":true`)
	}
	s.check(s.server.Reload(t.Context()))
	s.expect("check-and-add", `{"text": "积分可以转让吗"}`, `"added":false`, `"id":"during"`)
}

func TestAFailedReloadKeepsThePool(t *testing.T) {
	s := newSite(t, bank)
	s.write("number,question\n1,没有编号\n")
	if s.server.Reload(t.Context()) == nil {
		t.Fatal("a file without the id column was loaded")
	}
	s.expect("health", "", `"records":3`, `"loads":1,"reload_error":"`)
	s.expect("match", `{"text": "会员怎么续费"}`, `"id":"q1"`)
	s.write(bank)
	s.check(s.server.Reload(t.Context()))
	s.expect("health", "", `"loads":2,"text_columns"`)
}

func TestStopAnswersTheRequestUnderWay(t *testing.T) {
	stopping := make(chan struct{})
	s := newSite(t, bank, func(server *Server) { server.http.RegisterOnShutdown(func() { close(stopping) }) })
	body, rest := io.Pipe()
	r := s.request("match", "a body that is yet to come")
	r.Body, r.ContentLength = body, -1
	r.Header.Set("Expect", "100-continue") // which the server grants once it reads the body
	trace := &httptrace.ClientTrace{Got100Continue: func() { go s.server.Stop() }}
	go func() {
		<-stopping
		_, err := io.WriteString(rest, `{"text": "会员怎么续费"}`)
		rest.CloseWithError(err)
	}()
	if status, answer := s.send(r.WithContext(httptrace.WithClientTrace(t.Context(), trace))); !strings.Contains(answer, "q1") {
		t.Errorf("got %d %s", status, answer)
	}
}
