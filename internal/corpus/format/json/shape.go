package json

import (
	"bytes"
	"strings"

	"github.com/segmentio/asm/utf8"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// locate tells the file's shape from its first value.
func (j *file) locate(opts reading.Options) error {
	s := j.scanFrom(0)
	open, from := s.Peek(), s.At
	if from == len(j.Data) {
		return nil
	}
	firstLine := j.Data[from:s.Trail.LineEnd(j.Data, from)]
	if err := j.NeedsWhole(); err != nil && !endsValue(firstLine) {
		return err
	}
	if open == '[' {
		j.walkArray(&s)
	} else {
		s.Value()
	}
	oneLine := s.At <= from+len(firstLine)
	s.Peek()
	alone := s.Err == nil && s.At == len(j.Data)
	// JSON Lines may have one line only, which is a list of columns.
	isRow := oneLine && j.Kind.Name == "jsonl" && len(opts.Text) > 0 &&
		len(j.sample) > 0 && !jsonscan.IsContainer(j.sample[0])
	if alone && open == '[' && !isRow {
		return nil
	}
	if alone && open == '{' && (!oneLine || j.Kind.Name == "json") {
		if at := j.listIn(opts); at >= 0 {
			j.walkArray(new(j.scanFrom(at)))
			return nil
		}
	}
	if s.Err != nil && (open == '[' && j.Kind.Name == "json" || len(bytes.TrimSpace(firstLine)) == 1) {
		return j.FaultAt(s.At, s.Err)
	}

	j.Shape, j.IsList = valuesShape, false
	j.Head, j.Tail = 0, 0
	j.sample, j.cuts = nil, nil
	if s.Err != nil || oneLine {
		j.sampleLines()
		return nil //nolint:nilerr // a malformed first line is one record's fault
	}
	s, j.cuts = j.scanFrom(0), []int{0}
	for s.Peek(); s.At < len(j.Data) && s.Err == nil; s.Peek() {
		j.step(&s)
	}
	if s.Err != nil {
		return j.FaultAt(s.At, s.Err)
	}
	j.cuts = append(j.cuts, len(j.Data))
	return nil
}

// endsValue reports whether a line ends as an object or a string does.
func endsValue(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasSuffix(line, []byte("}")) || bytes.HasSuffix(line, []byte(`"`))
}

// scanFrom starts a pass over the whole file.
func (j *file) scanFrom(at int) jsonscan.Scanner {
	j.Release(j.Data)
	return jsonscan.Scanner{Data: j.Data, At: at, Trail: j.TrailFrom(at)}
}

// fits reports whether a record may be read, and remembers the longest that may not.
func (j *file) fits(from, to int) bool {
	if to-from > max(j.LongestRecord(), j.tooLong.Size()) {
		j.tooLong = batch.Extent{From: from, To: to}
	}
	return to-from <= min(j.LongestRecord(), source.MaxRecordBytes)
}

// step steps over a record, and cuts a batch before it if it is time.
func (j *file) step(s *jsonscan.Scanner) {
	if s.At >= j.cuts[len(j.cuts)-1]+batch.TargetBytes {
		j.cuts = append(j.cuts, s.At)
		s.Err = j.ctx.Err()
	}
	value := s.Value()
	if s.Err == nil && j.fits(s.At-len(value), s.At) && len(j.sample) < column.SampleRows && utf8.Valid(value) {
		j.sample = append(j.sample, value)
	}
}

func (j *file) walkArray(s *jsonscan.Scanner) {
	end := s.At + 1
	j.Shape, j.IsList = arrayShape, true
	j.Head, j.cuts = end, []int{end}
	s.Each(func([]byte) {
		j.step(s)
		end = s.At
	})
	j.cuts = append(j.cuts, end)
	j.Tail = j.Length - end
}

// listIn returns the offset of the array that an object only wraps, as in
// {"version": 2, "data": [...]}, or -1 if the object is itself a record.
func (j *file) listIn(opts reading.Options) int {
	var lists, listsOfObjects []int
	isRecord := false
	s := j.scanFrom(0)
	s.Members(func(name, value []byte) {
		if value[0] == '[' {
			lists = append(lists, s.At-len(value))
			if (&jsonscan.Scanner{Data: value[1:]}).Peek() == '{' {
				listsOfObjects = append(listsOfObjects, s.At-len(value))
			}
		}
		isRecord = isRecord || value[0] != '[' && column.IsTextName(string(name)) ||
			column.IsChatName(string(name)) && pick.StartsWithTurn(value) ||
			len(opts.Text) > 0 && strings.HasPrefix(column.Dotted(opts.Text[0])+".", string(name)+".")
	})
	if len(listsOfObjects) > 0 {
		lists = listsOfObjects
	}
	if isRecord || len(lists) != 1 {
		return -1
	}
	return lists[0]
}

func (j *file) sampleLines() {
	trail := j.scanFrom(0).Trail
	for from := 0; from < len(j.Data) && len(j.sample) < column.SampleRows; {
		to := trail.LineEnd(j.Data, from)
		if line := j.Data[from:to]; j.fits(from, to) && !source.Blank(line) {
			s := jsonscan.Scanner{Data: line}
			value := s.Value()
			if !utf8.Valid(line) {
				s.Err = source.ErrNotUTF8
			}
			if s.Err == nil {
				j.sample = append(j.sample, value)
			} else if j.fault == nil {
				j.fault = j.FaultAt(from, s.Err)
			}
		}
		from = source.SkipBreak(j.Data, to)
	}
}

// isByColumn reports whether the file is one object whose members are columns, and no record.
func (j *file) isByColumn() bool {
	if len(j.sample) != 1 || j.IsList {
		return false
	}
	members, hasText := jsonscan.MembersOf(j.sample[0]), false
	rows := func(m jsonscan.Member) int {
		return len(jsonscan.MembersOf(m.Value)) + len(jsonscan.ElementsOf(m.Value))
	}
	for _, m := range members {
		if rows(m) < 2 || rows(m) != rows(members[0]) || pick.IsChat(m.Value) {
			return false
		}
		cells := jsonscan.MembersOf(m.Value)
		isNumbered := len(cells) > 0 && jsonscan.NumberLength([]byte(cells[0].Name)) > 0
		hasText = hasText || isNumbered || column.IsTextName(m.Name) && len(members) > 1
	}
	return hasText
}
