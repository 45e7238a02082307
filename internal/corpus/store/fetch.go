package store

import (
	"context"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/content"
)

// Records are some records of a stored corpus, numbered from 0 in the order asked.
type Records struct {
	count                int
	texts, contents, ids packed
}

// packed is values in a row. Value k ends where the next starts.
type packed struct {
	bytes  []byte
	starts []int
}

func (p *packed) at(k int) []byte { return p.bytes[p.starts[k]:p.starts[k+1]] }

// Len is the number of records.
func (r *Records) Len() int { return r.count }

// Text is as for corpus.Loaded.
func (r *Records) Text(k int) string { return source.View(r.texts.at(k)) }

// Content is as for corpus.Loaded, if the records were fetched with their content.
func (r *Records) Content(k int) content.Cells {
	if r.contents.starts == nil {
		return ""
	}
	return content.Cells(source.View(r.contents.at(k)))
}

// Bytes is the length of their texts and content.
func (r *Records) Bytes() int { return len(r.texts.bytes) + len(r.contents.bytes) }

// AppendID is as for corpus.Loaded, if the records were fetched with their ids.
func (r *Records) AppendID(dst []byte, k int) []byte {
	return append(dst, r.ids.at(k)...)
}

// Parts says what to fetch of each record.
type Parts struct{ Text, Content, ID bool }

// Fetch reads the records of a list that ascends without repeats, given all files of their corpus.
func Fetch(ctx context.Context, files []*batch.File, threads int,
	records []int, mostBytes int, parts Parts,
) (*Records, error) {
	r, g := &Records{count: len(records)}, newFetcher(files, threads, records)
	var err error
	if parts.Text {
		r.texts, err = g.values(ctx, batch.TextSection, mostBytes)
	}
	if err == nil && parts.Content {
		r.contents, err = g.values(ctx, batch.ContentSection, mostBytes-r.Bytes())
	}
	if err == nil && parts.ID {
		r.ids, err = g.ids(ctx, mostBytes)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}
