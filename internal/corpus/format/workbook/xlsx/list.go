package xlsx

import (
	"bytes"
	"context"
	"encoding/xml"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
)

// A list is a part that is mostly one long run of like elements, cut so that it
// can be parsed on all cores.
type list struct {
	frame  []byte // the part without the run
	pieces [][]byte
}

func cutList(data []byte, container, item string) (list, error) {
	const pieceBytes = 128 << 10
	// The container's tag gives the namespace prefix, if there is one.
	decoder := xml.NewDecoder(bytes.NewReader(data))
	var name xml.Name
	for name.Local != container {
		token, err := decoder.RawToken()
		if err != nil {
			return list{}, errUnbalanced
		}
		if start, ok := token.(xml.StartElement); ok {
			name = start.Name
		}
	}
	from := int(decoder.InputOffset())
	if data[from-2] == '/' {
		return list{frame: data}, nil
	}
	to := bytes.LastIndex(data, appendName([]byte("</"), name))
	if to < from {
		return list{}, errUnbalanced
	}
	l := list{frame: slices.Concat(data[:from], data[to:])}
	itemEnd := append(appendName([]byte("</"), xml.Name{Space: name.Space, Local: item}), '>')
	for run := data[from:to]; len(run) > 0; {
		size := len(run)
		if i := bytes.Index(run[min(size, pieceBytes):], itemEnd); i >= 0 {
			size = pieceBytes + i + len(itemEnd)
		}
		l.pieces, run = append(l.pieces, run[:size]), run[size:]
	}
	return l, nil
}

// mapItems converts each element of a list, on all cores, piece by piece.
func mapItems[T any](
	ctx context.Context, threads int, l list, item string, convert func(*element) (T, error),
) ([][]T, error) {
	results := make([][]T, len(l.pieces))
	return results, parallel.Each(ctx, threads, len(l.pieces), func(_, k int) error {
		root, err := parse(l.pieces[k])
		if err != nil {
			return err
		}
		for _, e := range root.all(item) {
			result, err := convert(e)
			if err != nil {
				return err
			}
			results[k] = append(results[k], result)
		}
		return nil
	})
}
