// Package journal reads and appends to a decisions file.
//
// The file is JSON Lines, and is only ever added to. Each line stands alone:
//
//	{"version":1,"decision":"same","a":"花呗怎么还","b":"蚂蚁花呗怎么还","keep":"a"}
//	{"version":1,"decision":"different","a":"今天星期几","b":"明天星期几","scope":"difference"}
//	{"version":2,"decision":"same","a":"水的沸点","b":"水的沸点","a_content":{"答案":"100"},"b_content":{"答案":"100度"}}
//	{"version":3,"decision":"different","scope":"kind","kind":"numbers"}
//
// A line has the lowest version whose reader would not mistake it. Other keys are ignored, so that
// users may add their own.
package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/base/jsonl"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/decision"
)

// Journal is the contents of a decisions file.
type Journal struct {
	Decisions []decision.Decision
	Lines     []int // of each decision
	Torn      []int // lines that a crash cut short
}

// ReadIfAny is Read for the decisions alone, of a file that may not exist yet.
func ReadIfAny(ctx context.Context, path string, threads int) ([]decision.Decision, error) {
	file, err := Read(ctx, path, threads)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return file.Decisions, nil
}

// Read parses a whole file. The texts share the memory of its contents.
func Read(ctx context.Context, path string, threads int) (*Journal, error) {
	data, err := jsonl.Load(path)
	if err != nil {
		return nil, err
	}
	const torn = "torn"
	all, err := jsonl.Parse(ctx, data, threads, func(i int, text string, d *decision.Decision) (err error) {
		if parseAsAppended(text, d) {
			return nil
		}
		*d, err = parse(text)
		if errors.Is(err, errTorn) {
			d.Judgement = torn // later lines may follow it
		} else if err != nil {
			return fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	j := &Journal{Decisions: all[:0], Lines: make([]int, 0, len(all))}
	for i := range all {
		if all[i].Judgement == torn {
			j.Torn = append(j.Torn, i+1)
		} else if all[i].Judgement != "" {
			j.Decisions, j.Lines = append(j.Decisions, all[i]), append(j.Lines, i+1)
		}
	}
	return j, nil
}

// Create starts the file if there is none, for those only who may read the
// file at source, from which its texts will come.
func Create(path, source string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	f, err := publish.PrivacyOf(info).Create(path)
	if err == nil {
		err = f.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return Append(path)
}

// Append adds decisions to the file, which it creates, for its owner alone, if
// need be. They are on the disk when it returns.
func Append(path string, decisions ...decision.Decision) error {
	var data []byte
	for _, d := range decisions {
		if !d.Valid() { // it would make the whole file unreadable
			return fmt.Errorf("cannot record the judgement %q with the keeper %q", d.Judgement, d.Keep)
		}
		text, err := json.Marshal(lineOf(d))
		if err != nil {
			return err
		}
		data = append(append(data, text...), '\n')
	}

	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	size, err := f.Seek(0, io.SeekEnd)
	if last := []byte{'\n'}; err == nil && size > 0 && len(data) > 0 {
		_, err = f.ReadAt(last, size-1)
		if last[0] != '\n' {
			data = slices.Insert(data, 0, '\n') // or a torn line would take the next one with it
		}
	}
	if err == nil {
		_, err = f.Write(data)
	}
	if err := cmp.Or(err, f.Sync(), f.Close()); err != nil || size > 0 {
		return err
	}
	return publish.SyncFolder(filepath.Dir(path))
}
