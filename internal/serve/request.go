package serve

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus/pick"
)

// A record is one as a client sends it.
type record struct {
	Text    *text             `json:"text"`
	Content map[string]string `json:"content"`
	ID      *string           `json:"id"`
}

func (r *record) forEngine() engine.Record {
	return engine.Record{Text: r.Text.joined, Content: engine.ContentOf(r.Content)}
}

// A text is sent as a string, or as the values of several columns.
type text struct {
	joined string
	isList bool
}

func (t *text) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '[' {
		return json.UnmarshalDecode(d, &t.joined)
	}
	var cells batch[string]
	err := json.UnmarshalDecode(d, &cells)
	*t = text{pick.JoinCells(cells), true}
	return err
}

// A batch is a list that is refused as soon as it is too long.
type batch[T any] []T

func (b *batch[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '[' {
		return json.UnmarshalDecode(d, (*[]T)(b)) // which says what is there instead
	}
	*b = batch[T]{}
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != ']' {
		if len(*b) == largestBatch {
			return tooLarge.because("a list has more than %d items; send them in several requests", largestBatch)
		}
		var item T
		err = json.UnmarshalDecode(d, &item)
		*b = append(*b, item)
	}
	if err != nil {
		return err
	}
	_, err = d.ReadToken()
	return err
}

// records is the part of a request that has one record, or a batch.
type records struct {
	One   record        `json:",embed"`
	Batch batch[record] `json:"records"`
}

// all returns the records, if the pool can take each.
func (r *records) all(p *pool) ([]record, error) {
	list := r.Batch
	hasOne := r.One.Text != nil || r.One.Content != nil || r.One.ID != nil
	if hasOne == (list != nil) {
		return nil, badRequest.because(`send either {"text": "..."} or {"records": [{"text": "..."}]}`)
	}
	if hasOne {
		list = []record{r.One}
	}
	for k := range list {
		if list[k].Text == nil {
			return nil, badRequest.because(`the record has no "text"; send a string, even an empty one`).at(k)
		}
		// A stem without its options would pass for new.
		if own := list[k].Text; !own.isList && own.joined != "" && len(p.textColumns) > 1 {
			return nil, badRequest.because(
				"the pool's text has the columns %s; send a list of their values, even of one",
				strings.Join(p.textColumns, ", ")).at(k)
		}
		err := p.index.Validate(list[k].forEngine())
		if err != nil {
			return nil, badRequest.because("%v", err).at(k)
		}
	}
	return list, nil
}

// decode reads a request's body. A name that it does not know is an error, since it may be a mistyped one.
func decode(w http.ResponseWriter, r *http.Request, into any) error {
	if r.ContentLength > largestBody {
		return bodyTooLarge()
	}
	err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, largestBody), into, json.RejectUnknownMembers(true))
	if err == nil || isTimeout(err) || errors.As(err, new(*refusal)) {
		return err
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return bodyTooLarge()
	}
	wrong, isJSON := errors.AsType[*json.SemanticError](err)
	if !isJSON || errors.As(err, new(*jsontext.SyntacticError)) {
		return badRequest.because("the body is not JSON in UTF-8: %v", err)
	}
	place := cmp.Or(string(wrong.JSONPointer), "the body")
	if errors.Is(err, json.ErrUnknownName) {
		return badRequest.because("%s is no field of this request; GET /v1/openapi.json lists them", place)
	}
	return badRequest.because("%s has the wrong type; GET /v1/openapi.json gives the right one", place)
}

func bodyTooLarge() error {
	return tooLarge.because("the body has more than %d MiB; send fewer records at a time", largestBody>>20)
}
