package corpus

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// locate tells the file's shape from its first value.
func (j *jsonFile) locate(opts Options) error {
	s := j.scanFrom(0)
	open, from := s.peek(), s.at
	if from == len(j.data) {
		return nil
	}
	firstLine := j.data[from:s.trail.lineEnd(j.data, from)]
	if open == '[' {
		j.walkArray(&s)
	} else {
		s.value()
	}
	oneLine := s.at <= from+len(firstLine)
	s.peek()
	alone := s.err == nil && s.at == len(j.data)
	// JSON Lines may have one line only, which is a list of columns.
	isRow := oneLine && j.kind.name == "jsonl" && len(opts.Text) > 0 && len(j.sample) > 0 && !isContainer(j.sample[0])
	if alone && open == '[' && !isRow {
		return nil
	}
	if alone && open == '{' && (!oneLine || j.kind.name == "json") {
		if at := j.listIn(opts); at >= 0 {
			j.walkArray(new(j.scanFrom(at)))
			return nil
		}
	}
	if s.err != nil && (open == '[' && j.kind.name == "json" || len(bytes.TrimSpace(firstLine)) == 1) {
		return j.faultAt(s.at, s.err)
	}

	j.Shape, j.IsList = jsonValues, false
	j.Head, j.Tail = 0, 0
	j.sample, j.cuts = nil, nil
	if s.err != nil || oneLine {
		j.sampleLines()
		return nil //nolint:nilerr // a malformed first line is one record's fault
	}
	s, j.cuts = j.scanFrom(0), []int{0}
	for s.peek(); s.at < len(j.data) && s.err == nil; s.peek() {
		j.step(&s)
	}
	if s.err != nil {
		return j.faultAt(s.at, s.err)
	}
	j.cuts = append(j.cuts, len(j.data))
	return nil
}

// scanFrom starts a pass over the whole file.
func (j *jsonFile) scanFrom(at int) jsonScanner {
	j.release(j.data)
	return jsonScanner{data: j.data, at: at, trail: j.trailFrom(at)}
}

// fits reports whether a record may be read, and remembers the longest that may not.
func (j *jsonFile) fits(from, to int) bool {
	if to-from > max(j.longestRecord(), j.tooLong.size()) {
		j.tooLong = extent{from, to}
	}
	return to-from <= min(j.longestRecord(), maxRecordBytes)
}

// step steps over a record, and cuts a batch before it if it is time.
func (j *jsonFile) step(s *jsonScanner) {
	if s.at >= j.cuts[len(j.cuts)-1]+batchBytes {
		j.cuts, s.err = append(j.cuts, s.at), j.ctx.Err()
	}
	if value := s.value(); s.err == nil && j.fits(s.at-len(value), s.at) && len(j.sample) < sampleRows && utf8.Valid(value) {
		j.sample = append(j.sample, value)
	}
}

func (j *jsonFile) walkArray(s *jsonScanner) {
	end := s.at + 1
	j.Shape, j.IsList = jsonArray, true
	j.Head, j.cuts = end, []int{end}
	s.each(func([]byte) {
		j.step(s)
		end = s.at
	})
	j.cuts, j.Tail = append(j.cuts, end), j.length-end
}

// listIn returns the offset of the array that an object only wraps, as in
// {"version": 2, "data": [...]}, or -1 if the object is itself a record.
func (j *jsonFile) listIn(opts Options) int {
	var lists, listsOfObjects []int
	isRecord := false
	s := j.scanFrom(0)
	s.members(func(name, value []byte) {
		if value[0] == '[' {
			lists = append(lists, s.at-len(value))
			if (&jsonScanner{data: value[1:]}).peek() == '{' {
				listsOfObjects = append(listsOfObjects, s.at-len(value))
			}
		}
		isRecord = isRecord || value[0] != '[' && isTextName(string(name)) || isChatName(string(name)) && startsWithTurn(value) ||
			len(opts.Text) > 0 && strings.HasPrefix(dotted(opts.Text[0])+".", string(name)+".")
	})
	if len(listsOfObjects) > 0 {
		lists = listsOfObjects
	}
	if isRecord || len(lists) != 1 {
		return -1
	}
	return lists[0]
}

func (j *jsonFile) sampleLines() {
	trail := j.scanFrom(0).trail
	for from := 0; from < len(j.data) && len(j.sample) < sampleRows; {
		to := trail.lineEnd(j.data, from)
		if line := j.data[from:to]; j.fits(from, to) && !blank(line) {
			s := jsonScanner{data: line}
			value := s.value()
			if !utf8.Valid(line) {
				s.err = errNotUTF8
			}
			if s.err == nil {
				j.sample = append(j.sample, value)
			} else if j.fault == nil {
				j.fault = j.faultAt(from, s.err)
			}
		}
		from = skipBreak(j.data, to)
	}
}

// isByColumn reports whether the file is one object whose members are columns, and no record.
func (j *jsonFile) isByColumn() bool {
	if len(j.sample) != 1 || j.IsList {
		return false
	}
	members, hasText := membersOf(j.sample[0]), false
	rows := func(m member) int { return len(membersOf(m.value)) + len(elementsOf(m.value)) }
	for _, m := range members {
		if rows(m) < 2 || rows(m) != rows(members[0]) || isChat(m.value) {
			return false
		}
		cells := membersOf(m.value)
		isNumbered := len(cells) > 0 && numberLength([]byte(cells[0].name)) > 0
		hasText = hasText || isNumbered || isTextName(m.name) && len(members) > 1
	}
	return hasText
}
