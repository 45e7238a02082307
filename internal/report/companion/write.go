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
	"github.com/neardup/neardup/internal/decision/likelihood"
	"github.com/neardup/neardup/internal/report"
)

// What became of a record, as it stands in a row.
const (
	held    = `,"held`
	dropped = `,"dropped`
	decided = `,"decided`
	against = `:pool`
)

// Contents is what a companion is written from. Row and Bystander are called once for
// each i, concurrently, and the strings of a row need last only until its worker's next call.
type Contents struct {
	Header
	Rows, Bystanders report.Rows
	Row              func(worker, i int) report.Entry
	Bystander        func(i int) Record
	Rarity           *likelihood.Rarity
}

// Write renders the lines on so many threads.
func (c *Contents) Write(ctx context.Context, w io.Writer, threads int) error {
	first, err := json.Marshal(firstLine{version, c.Rows.Count, c.Bystanders.Count, c.Header},
		jsontext.AllowInvalidUTF8(true))
	rarity, rarityErr := json.Marshal(c.Rarity, json.Deterministic(true))
	if err := cmp.Or(err, rarityErr); err != nil {
		return err
	}
	err = report.WriteLines(ctx, w, threads, c.Rows, string(first)+"\n", func(dst []byte, worker, i int) []byte {
		r := c.Row(worker, i)
		return appendEntry(dst, &r)
	})
	if err != nil {
		return err
	}
	err = report.WriteLines(ctx, w, threads, c.Bystanders, "", func(dst []byte, _, i int) []byte {
		return appendBystander(dst, c.Bystander(i))
	})
	if err == nil {
		_, err = w.Write(append(rarity, '\n'))
	}
	return err
}

func appendBystander(dst []byte, r Record) []byte {
	dst = appendID(append(dst, '['), r.ID)
	dst = strconv.AppendInt(append(dst, ','), int64(r.Position), 10)
	dst = jsonl.AppendString(append(dst, ','), r.Text)
	if r.Content != "" {
		dst = r.Content.AppendJSON(append(dst, ','))
	}
	return append(dst, "]\n"...)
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
	dst = strconv.AppendInt(append(dst, '"', ','), int64(r.Position), 10)
	dst = strconv.AppendInt(append(dst, ','), int64(r.MatchPosition), 10)
	dst = jsonl.AppendString(append(dst, ','), r.Text)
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
