package json

import (
	"bytes"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/jsonl"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/source"
)

const jsonSpace = " \t\r\n"

func write(ctx context.Context, out format.Output) error {
	editorFor := out.IfAnnotating(func(b *batch.Batch) format.Editor { return annotator(b, out.Names) })
	if !out.Model.IsList {
		return out.WriteLines(ctx, nil, editorFor)
	}

	// All records but the first follow a comma.
	last := out.Files[len(out.Files)-1]
	end := last.First + last.Records
	first, err := out.Selection.FirstKept(out.Files[0].First, end)
	if err != nil {
		return err
	}
	head, tail := out.Head, out.Tail
	if out.Only && first == end { // an empty list could not be told from others around it
		head, tail = []byte("["), []byte("]\n")
	}
	if err := out.WriteHead(head); err != nil {
		return err
	}
	err = out.WriteBatches(ctx, func(b *batch.Batch, _ bool, buf []byte) ([]byte, error) {
		appendRecord := out.Copier(b, editorFor(b))
		err := out.Selection.Each(b.First, b.First+b.Records, func(from, to int, selected format.Selected) error {
			for record := from; record < to; record++ {
				if record == first {
					buf = appendRecord(buf, record, selected)
				} else if selected.Keep(record) {
					buf = appendRecord(append(buf, ','), record, selected)
				}
			}
			return nil
		})
		return buf, err
	})
	if err == nil {
		_, err = out.Write(tail)
	}
	return err
}

// annotator adds members to an object and elements to an array. Any other
// value becomes the text of an object, and what is not JSON stays as it is.
func annotator(b *batch.Batch, names []string) format.Editor {
	return func(dst, record []byte, values []string) []byte {
		if b.File.Malformed > 0 && !jsonscan.IsJSON(record) {
			return append(dst, record...)
		}
		whole := bytes.TrimRight(record, jsonSpace)
		shut, closing, empty := whole[len(whole)-1], record[len(whole):], false
		if shut == '}' || shut == ']' {
			members := bytes.TrimRight(whole[:len(whole)-1], jsonSpace)
			dst = append(dst, members...)
			closing, empty = record[len(members):], members[len(members)-1] == shut-2
		} else {
			value := bytes.TrimLeft(whole, jsonSpace+source.ByteOrderMark)
			dst = append(append(append(dst, whole[:len(whole)-len(value)]...), `{"text":`...), value...)
		}
		for k, value := range values {
			if k > 0 || !empty {
				dst = append(dst, ',')
			}
			if shut != ']' {
				dst = append(jsonl.AppendString(dst, names[k]), ':')
			}
			dst = jsonl.AppendString(dst, value)
		}
		if shut != '}' && shut != ']' {
			dst = append(dst, '}')
		}
		return append(dst, closing...)
	}
}

// checkNames looks for the names in all records, since each has its own.
func checkNames(ctx context.Context, f *batch.File, names []string, threads int) error {
	return batch.Each(ctx, threads, []*batch.File{f}, func(_ int, b *batch.Batch) (err error) {
		if !slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(b.Raw, []byte(name)) }) {
			return nil
		}
		for _, extent := range b.Extents {
			if s := jsonscan.ScanRecord(b.Bytes(extent)); err == nil && s.Peek() == '{' {
				s.Members(func(name, _ []byte) {
					if err == nil && slices.Contains(names, string(name)) {
						err = f.FaultAt(b.Offset+int(extent.From), format.NameTaken(string(name)))
					}
				})
			}
		}
		return err
	}, batch.RawSection, batch.ExtentSection)
}
