package corpus

import (
	"bytes"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/jsonl"
)

const jsonSpace = " \t\r\n"

func writeJSON(ctx context.Context, out output) error {
	editorFor := func(b *batch) editor {
		if out.names == nil {
			return nil
		}
		return jsonAnnotator(b, out.names)
	}
	if !out.model.IsList {
		return out.writeLines(ctx, nil, editorFor)
	}

	// All records but the first follow a comma.
	last := out.files[len(out.files)-1]
	end := last.first + last.Records
	first, err := out.selection.firstKept(out.files[0].first, end)
	if err != nil {
		return err
	}
	head, tail := out.head, out.tail
	if out.only && first == end { // an empty list could not be told from others around it
		head, tail = []byte("["), []byte("]\n")
	}
	if err := out.writeHead(head); err != nil {
		return err
	}
	err = out.writeBatches(ctx, func(b *batch, _ bool, buf []byte) ([]byte, error) {
		appendRecord := out.copier(b, editorFor(b))
		err := out.selection.each(b.first, b.first+b.Records, func(from, to int, selected Selected) error {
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

// jsonAnnotator adds members to an object and elements to an array. Any other
// value becomes the text of an object, and what is not JSON stays as it is.
func jsonAnnotator(b *batch, names []string) editor {
	return func(dst, record []byte, values []string) []byte {
		if b.file.Malformed > 0 && !isJSON(record) {
			return append(dst, record...)
		}
		whole := bytes.TrimRight(record, jsonSpace)
		shut, closing, empty := whole[len(whole)-1], record[len(whole):], false
		if shut == '}' || shut == ']' {
			members := bytes.TrimRight(whole[:len(whole)-1], jsonSpace)
			dst, closing, empty = append(dst, members...), record[len(members):], members[len(members)-1] == shut-2
		} else {
			value := bytes.TrimLeft(whole, jsonSpace+byteOrderMark)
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

// checkJSONNames looks for the names in all records, since each has its own.
func checkJSONNames(ctx context.Context, f *file, names []string, threads int) error {
	return eachBatch(ctx, threads, []*file{f}, func(_ int, b *batch) (err error) {
		if !slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(b.raw, []byte(name)) }) {
			return nil
		}
		for _, extent := range b.extents {
			if s := scanRecord(b.bytes(extent)); err == nil && s.peek() == '{' {
				s.members(func(name, _ []byte) {
					if err == nil && slices.Contains(names, string(name)) {
						err = f.faultAt(b.offset+int(extent.from), nameTaken(string(name)))
					}
				})
			}
		}
		return err
	}, rawSection, extentSection)
}
