package disk

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/text/synthetic"
)

func TestTasksWriteTheShardsThatTheyReach(t *testing.T) {
	c := trial{texts: synthetic.Questions(70_001, 1), pairs: true, tasks: 2, room: 64 << 20}.coordinator(t)
	records := must(c.Finish(t.Context(), c.Here)).Inputs.Corpus
	folder := t.TempDir()
	paths := []string{filepath.Join(folder, "a.jsonl"), filepath.Join(folder, "b.jsonl.gz"), filepath.Join(folder, "lost.jsonl")}
	outputs := must(publish.Prepare(paths, publish.Options{}))
	defer outputs.Abort()
	var shards []Shard
	for k, path := range paths {
		selection := func(int, int) (corpus.Selected, error) {
			return corpus.Selected{Keep: func(i int) bool { return i%7 > k }}, nil
		}
		target := corpus.Target{Path: path, To: 1}
		shards = append(shards, Shard{Target: target, Temporary: must(outputs.Reserve(path)), IsCopy: true, Selection: selection})
	}
	must(0, os.Remove(shards[2].Temporary))

	written := must(c.WriteShards(t.Context(), c.Here, records, shards))
	if len(written.Sizes) != 2 || !strings.Contains(written.Failure, shards[2].Temporary) {
		t.Fatalf("got %+v", written)
	}
	var wanted []string
	for k, shard := range shards {
		var want strings.Builder
		write := func(w io.Writer) error {
			return records.WriteSelected(t.Context(), shard.Target, w, shard.Selection, true)
		}
		must(0, write(&want))
		wanted = append(wanted, want.String())
		must(0, outputs.Accept(shard.Path, written.Sizes[shard.Temporary]))
		if outputs.IsWritten(shard.Path) != (k < 2) {
			t.Fatalf("%s is taken for written, or the others are not", shard.Path)
		} else if k == 2 {
			must(0, outputs.Write(shard.Path, write))
		}
	}
	must(0, outputs.Commit())
	for k, path := range paths {
		if string(must(os.ReadFile(path))) != wanted[k] {
			t.Errorf("%s differs", path)
		}
	}
}
