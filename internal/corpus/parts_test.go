package corpus

import (
	"fmt"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

func TestASplitFileIsReadAsTheWholeOneIs(t *testing.T) {
	rows := strings.Repeat(`{"question":"一年有几个月","answer":"十二"}`+"\r\n\r\n", 12_000)
	for name, test := range map[string]struct {
		data              string
		opts              Options
		isSplit, isReread bool
	}{
		"lines.txt":     {data: numberedLines(150_000), isSplit: true},
		"marked.txt":    {data: source.ByteOrderMark + strings.ReplaceAll(numberedLines(150_000), "\n", "\r"), isSplit: true},
		"long.txt":      {data: "a\n" + strings.Repeat("long ", 170_000) + "\nb", isSplit: true},
		"rows.jsonl":    {data: rows + rows, isSplit: true},
		"passed.jsonl":  {data: rows + "{\n" + rows + "}\n", opts: Options{KeepMalformed: true}, isSplit: true},
		"picture.jsonl": {data: rows + rows + `{"question":"这是什么","image":"1.png"}`, isSplit: true, isReread: true},
		"options.jsonl": {data: rows + rows + `{"question":"哪个","A":"这个","B":"那个"}`, isSplit: true, isReread: true},
		"values.jsonl":  {data: strings.Repeat("{\n\"text\": \"a\"\n}\n", 60_000), isSplit: true, isReread: true},
		"packed.txt.gz": {data: packedAs(t, ".gz", numberedLines(300_000))},
		"wide.txt":      {data: "\xff\xfe" + strings.Repeat("a\x00\n\x00", 200_000)},
		"table.csv":     {data: "text\n" + numberedLines(150_000)},
	} {
		t.Run(name, func(t *testing.T) {
			create(t, files{name: test.data, "before.txt": "a\n", "after.txt": "z\n"})
			paths := []string{"before.txt", name, "after.txt"}
			_, err := readPaths(test.opts, paths...) // which compares memory with tasks that split
			check(t, err)

			l, room := smallRoom(t, test.opts, paths...)
			l.PartBytes = batch.TargetBytes
			_, err = storeAll(l, room)
			check(t, err)
			again, _ := entriesOf(room.Folder, func(int) work.Task { return work.Task{Stage: "reread"} }, 0, l.Splits())
			equal(t, "split and reread", []bool{l.Splits() == 1, len(again) == 1}, []bool{test.isSplit, test.isReread})
		})
	}
}

func TestASplitFileIsRefusedForItsFirstFault(t *testing.T) {
	const rows = 40_000
	good := strings.Repeat(`{"text":"一年有几个月"}`+"\n", rows)
	create(t, files{"bad.jsonl": good + "{\n" + good + "}\n"})
	_, err := readPaths(Options{}, "bad.jsonl")
	failsWith(t, err, fmt.Sprint("bad.jsonl, line ", rows+1))
}
