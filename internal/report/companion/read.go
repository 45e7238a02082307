package companion

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/base/jsonl"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
)

// Read loads the companion that Find gives for a report.
func Read(ctx context.Context, reportPath string, threads int) (*File, error) {
	path, info := Find(reportPath)
	if info == nil {
		return nil, fmt.Errorf("cannot find %s, which holds the full texts of the report; "+
			"put the report back beside it under its first name, or run dedup again", path)
	}
	data, err := jsonl.Load(path)
	if err != nil {
		return nil, err
	}
	f, err := parse(ctx, path, data, threads)
	if err == nil {
		f.Written = info.ModTime()
	}
	return f, err
}

func parse(ctx context.Context, path, data string, threads int) (*File, error) {
	line, data, _ := strings.Cut(data, "\n")
	first, err := parseFirst(path, []byte(line))
	if err != nil {
		return nil, err
	}
	f := &File{Header: first.Header, Version: first.Version, Path: path}
	if first.Bystanders > 0 {
		f.Bystanders = make([]Record, min(first.Bystanders, len(data)))
	}
	f.Rows, err = jsonl.Parse(ctx, data, threads, func(i int, line string, r *report.Entry) (err error) {
		isSound := true
		switch k := i - first.Rows; {
		case k < 0:
			isSound = parseEntry(line, first.Version, r)
		case k < len(f.Bystanders):
			isSound = parseBystander(line, first.Search.Against, &f.Bystanders[k])
		case i < first.lines():
			isSound = json.Unmarshal([]byte(line), &f.Rarity) == nil
		}
		if !isSound {
			return damaged(path, i+2)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(f.Rows) < first.lines() {
		return nil, damaged(path, len(f.Rows)+2)
	}
	f.Imports, f.Rows = parseImports(data, len(f.Rows)-first.lines()), f.Rows[:first.Rows]
	return f, nil
}

// lines counts those that dedup wrote after the first.
func (first *firstLine) lines() int {
	if first.Version < searchVersion {
		return first.Rows
	}
	return first.Rows + first.Bystanders + 1
}

// ReadHeader reads no more than the header of the companion at path.
func ReadHeader(path string) (Header, error) {
	f, err := os.Open(path)
	if err != nil {
		return Header{}, err
	}
	defer f.Close()
	line, err := bufio.NewReader(f).ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return Header{}, err
	}
	first, err := parseFirst(path, line)
	return first.Header, err
}

func damaged(path string, line int) error {
	return fmt.Errorf("%s, line %d: the file is cut short or damaged; copy it again, or run dedup again", path, line)
}

func parseFirst(path string, line []byte) (first firstLine, err error) {
	err = json.Unmarshal(line, &first)
	switch {
	case first.Version > version:
		return first, fmt.Errorf("%s has version %d, and needs a newer neardup", path, first.Version)
	case err != nil || first.Version < 1 || first.Rows < 0 || first.Bystanders < 0,
		(first.Search == nil) != (first.Version < searchVersion), first.Search == nil && first.Bystanders > 0:
		return first, damaged(path, 1)
	}
	return first, nil
}

func parseEntry(line string, version int, r *report.Entry) bool {
	s := jsonl.Scan(line)
	r.ID, r.MatchID = s.Text("["), s.Text(",")
	var isVerdict bool
	r.Verdict, isVerdict = verdict.Named(s.Text(","))
	r.Similarity, r.Decided = s.Number(","), s.Skip(decided)
	r.Dropped = r.Decided || s.Skip(dropped)
	if !r.Dropped {
		s.Expect(held)
	}
	r.Against = s.Skip(against)
	s.Expect(`"`)
	if version >= searchVersion {
		r.Position, r.MatchPosition = int(s.Number(",")), int(s.Number(","))
	}
	r.Text = s.Text(",")
	r.MatchText = r.Text
	if s.Skip(",") {
		r.MatchText = s.Text("")
	}
	if s.Skip(",") {
		s.Decode(&r.Content)
		s.Expect(",")
		s.Decode(&r.MatchContent)
	}
	s.Expect("]")
	if version == 1 {
		r.Text, r.MatchText = decision.FromVersion1(r.Text), decision.FromVersion1(r.MatchText)
	}
	return s.Done() && isVerdict && r.Similarity >= 0 && r.Similarity <= 1 && min(r.Position, r.MatchPosition) >= 0
}

func parseBystander(line string, against int, r *Record) bool {
	s := jsonl.Scan(line)
	r.ID, r.Position, r.Text = s.Text("["), int(s.Number(",")), s.Text(",")
	r.InPool = r.Position < against
	if s.Skip(",") {
		s.Decode(&r.Content)
	}
	s.Expect("]")
	return s.Done() && r.Position >= 0
}

// parseImports reads the last n lines of data, and passes over torn ones.
func parseImports(data string, n int) (imports []Import) {
	from := len(strings.TrimSuffix(data, "\n"))
	for range n {
		from = strings.LastIndexByte(data[:from], '\n')
	}
	for line := range strings.Lines(data[from+min(n, 1):]) {
		var imported Import
		if json.Unmarshal([]byte(line), &imported) == nil {
			imports = append(imports, imported)
		}
	}
	return imports
}
