//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// The load on the server: each connection asks about one text after another.
const (
	connections = 16
	loadTime    = 3 * time.Second
)

// timeServer starts neardup serve on a file's lines, and loads it from this process.
func timeServer(path string) error {
	const poolFile = "out.pool.txt"
	lines, err := readLines(path)
	if err != nil {
		return err
	}
	pool, questions := holdOut(lines)
	err = os.WriteFile(poolFile, []byte(strings.Join(pool, "\n")), 0o666)
	if err != nil {
		return err
	}
	binary := flag.Lookup("binary").Value.String()
	server := exec.Command(binary, "serve", poolFile, "--listen=127.0.0.1:0", "--stop-with-stdin")
	server.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "NEARDUP_TOKEN=") })
	server.Stderr = os.Stderr
	stdin, stdinErr := server.StdinPipe()
	stdout, stdoutErr := server.StdoutPipe()
	start := time.Now()
	err = errors.Join(stdinErr, stdoutErr, server.Start())
	if err != nil {
		return err
	}
	var ready struct{ URL, Token string }
	err = json.NewDecoder(stdout).Decode(&ready)
	built := time.Since(start)
	var answered asked
	if err == nil {
		answered, err = load(strings.TrimPrefix(ready.URL, "http://"), ready.Token, questions)
	}
	return errors.Join(err, stdin.Close(), server.Wait(), answered.write(built))
}

func load(address, token string, questions []string) (asked, error) {
	const form = "POST /v1/match HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
	var requests [][]byte
	for _, text := range questions {
		body, err := json.Marshal(map[string]string{"text": text})
		if err != nil {
			return asked{}, err
		}
		requests = append(requests, fmt.Appendf(nil, form, address, token, len(body), body))
	}
	var clients errgroup.Group
	times := make([][]time.Duration, connections)
	start := time.Now()
	for k := range times {
		clients.Go(func() (err error) {
			share := requests[k*len(requests)/connections : (k+1)*len(requests)/connections]
			times[k], err = askUntil(start.Add(loadTime), address, share)
			return err
		})
	}
	err := clients.Wait()
	if err != nil {
		return asked{}, err
	}
	all := slices.Concat(times...)
	perSecond := float64(len(all)) / time.Since(start).Seconds()
	return asked{Median: percentile(all, 50), Tail: percentile(all, 99), PerSecond: perSecond}, nil
}

// askUntil writes ready-made requests, as load generators do, to leave the cores to the server.
func askUntil(end time.Time, address string, requests [][]byte) (times []time.Duration, _ error) {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	replies := bufio.NewReader(connection)
	for start := time.Now(); start.Before(end); start = time.Now() {
		_, err := connection.Write(requests[len(times)%len(requests)])
		if err != nil {
			return nil, err
		}
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(io.Discard, reply.Body)
		if err != nil {
			return nil, err
		}
		if reply.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("the server answered %s", reply.Status)
		}
		times = append(times, time.Since(start))
	}
	return times, nil
}
