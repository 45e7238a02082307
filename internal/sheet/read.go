package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/width"

	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/decision"
)

// A table is the rows of a sheet whose decision cell is filled.
type table struct {
	*corpus.Corpus
	entries []entry
}

// An entry holds cells as the spreadsheet saved them.
type entry struct {
	record          int
	decision        string
	id, matchID     string
	text, matchText string // empty if the column is gone
}

// readTable fails with corpus.ErrColumns if the file lacks the ids or the decision.
func readTable(ctx context.Context, path, encoding string, threads int) (*table, error) {
	t, opts := new(table), corpus.Options{Encoding: encoding, Threads: threads}
	var err error
	for _, texts := range [][]string{{"text", "match_text"}, {"text"}, {"match_text"}, {}} {
		opts.Text = append([]string{"match_id", "id", "decision"}, texts...)
		if t.Corpus, err = corpus.ReadColumns(ctx, path, opts); !errors.Is(err, corpus.ErrColumns) {
			break
		}
	}
	if errors.Is(err, corpus.ErrColumns) {
		return nil, fmt.Errorf("%s: %w; the header must name id, match_id and decision, once each", path, err)
	} else if err != nil {
		return nil, err
	}
	for i := range t.Len() {
		var cells [5]string
		t.Cells(i, cells[:])
		e := entry{i, cells[2], cells[1], cells[0], cells[3], cells[4]}
		if opts.Text[len(opts.Text)-1] == "match_text" && len(opts.Text) < len(cells) {
			e.text, e.matchText = "", e.text
		}
		// Tables that were pasted together repeat the header.
		if squeeze(e.decision) != "" && (e.decision != "decision" || e.matchID != "match_id") {
			t.entries = append(t.entries, e)
		}
	}
	return t, nil
}

func (e *entry) judgement() (decision.Judgement, error) {
	switch strings.ToLower(width.Fold.String(squeeze(e.decision))) {
	case "same", "相同":
		return decision.Same, nil
	case "different", "不同":
		return decision.Different, nil
	}
	return "", fmt.Errorf("the decision is %.40q; write same or different (相同 or 不同), or leave it blank", e.decision)
}

func hashFile(path string) (uint64, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	hash := xxhash.New()
	// Without the wrapper, the file would copy itself through a smaller buffer.
	_, err = io.CopyBuffer(hash, struct{ io.Reader }{f}, make([]byte, 256<<10))
	return hash.Sum64(), err
}
