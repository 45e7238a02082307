package companion

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/neardup/neardup/internal/base/jsonl"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/report"
)

// What became of a record, as it stands in a row.
const (
	held    = `,"held`
	dropped = `,"dropped`
	decided = `,"decided`
	against = `:pool`
)

// Write renders the rows on all threads. It calls row once for each i,
// concurrently, with worker below threads, and is done with the row's strings
// before that worker's next call.
func Write(
	ctx context.Context, w io.Writer, h Header, threads int, rows report.Rows, row func(worker, i int) report.Entry,
) error {
	first, err := json.Marshal(firstLine{version, rows.Count, h}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return report.WriteLines(ctx, w, threads, rows, string(first)+"\n", func(dst []byte, worker, i int) []byte {
		r := row(worker, i)
		return appendEntry(dst, &r)
	})
}

// appendID allows for an id that holds a file's name, which may be any bytes.
func appendID(dst []byte, id string) []byte {
	return jsonl.AppendString(dst, strings.ToValidUTF8(id, "\ufffd"))
}

func appendEntry(dst []byte, r *report.Entry) []byte {
	dst = appendID(append(dst, '['), r.ID)
	dst = appendID(append(dst, ','), r.MatchID)
	dst = jsonl.AppendString(append(dst, ','), r.Verdict.String())
	dst = append(dst, ',')
	if r.Similarity == 1 { // by far the commonest
		dst = append(dst, '1')
	} else {
		dst = strconv.AppendFloat(dst, r.Similarity, 'f', -1, 64)
	}
	switch {
	case r.Decided:
		dst = append(dst, decided...)
	case r.Dropped:
		dst = append(dst, dropped...)
	default:
		dst = append(dst, held...)
	}
	if r.Against {
		dst = append(dst, against...)
	}
	dst = jsonl.AppendString(append(dst, '"', ','), r.Text)
	hasContent := r.Content != "" || r.MatchContent != ""
	if r.MatchText != r.Text || hasContent {
		dst = jsonl.AppendString(append(dst, ','), r.MatchText)
	}
	if hasContent {
		dst = r.Content.AppendJSON(append(dst, ','))
		dst = r.MatchContent.AppendJSON(append(dst, ','))
	}
	return append(dst, "]\n"...)
}

// Import notes that a sheet's decisions are safe in a decisions file.
type Import struct {
	SheetHash  uint64                     `json:"sheet_hash,string"` // xxhash
	Encoding   string                     `json:"encoding,omitempty"`
	Judgements map[int]decision.Judgement `json:"judgements"` // by index into Rows
}

// Note adds an import to the file. A note that a crash loses does no harm: the
// next run asks for the import again, and that adds nothing.
func (f *File) Note(imported Import) error {
	line, err := json.Marshal(imported, json.Deterministic(true))
	if err != nil {
		return err
	}
	out, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if info, err := out.Stat(); err != nil || !info.ModTime().Equal(f.Written) {
		return cmp.Or(err, out.Close(), fmt.Errorf("%s changed during the import; import again", f.Path))
	}
	// The first line break parts the note from a torn one.
	_, err = fmt.Fprintf(out, "\n%s\n", line)
	err = cmp.Or(err, out.Close())
	_ = os.Chtimes(f.Path, time.Time{}, f.Written) // only its owner may
	return err
}
