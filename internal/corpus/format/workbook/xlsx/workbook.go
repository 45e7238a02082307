// Package xlsx reads the cells of a worksheet, and writes the workbook again
// without some of that sheet's rows, or with more columns. A Table is a new
// workbook, such as a report.
//
// Writing again edits the XML of what depends on the removed rows, and copies the
// other parts as they are. removeRows lists the steps.
// A general library does not serve: removing each row costs it a pass over the
// sheet, rewriting cells loses their types, and it takes a sheet that is cut short
// for a shorter one.
package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"
)

// ErrTooLarge is the error for a workbook that unpacks to more than its limit.
var ErrTooLarge = errors.New("the workbook unpacks to more than the limit")

// A Workbook is an open xlsx file.
type Workbook struct {
	Sheets []Sheet

	archive *zip.Reader
	parts   map[string]*zip.File // by name in lower case
	main    string
	links   []link  // of the main part
	tabs    []Sheet // all with cells, also those for macros

	shared       []sharedString
	sharedPieces []int // the index in shared where each piece of the XML starts, and the last ends

	digests   map[string]string // by part
	fontMarks func() []marks

	from1904     bool // dates count from that year
	uncalculated bool
}

// A Sheet is a worksheet of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
	place  int // among all sheets, from 0
}

// Open reads the list of sheets. limit bounds the unpacked size of all parts.
func Open(data []byte, limit int64) (*Workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	w := &Workbook{archive: archive, parts: map[string]*zip.File{}, digests: map[string]string{}}
	w.fontMarks = sync.OnceValue(w.readFontMarks)
	for _, f := range archive.File {
		// Unpacking fails for a part that is larger than it says.
		if f.UncompressedSize64 > uint64(limit) {
			return nil, ErrTooLarge
		}
		limit -= int64(f.UncompressedSize64)
		w.parts[partKey(f.Name)] = f
	}
	top, err := w.linksOf("")
	if err != nil {
		return nil, err
	}
	w.main = partOf(top, "officeDocument")
	book, err := w.parse(w.main)
	if err != nil {
		return nil, err
	}
	w.links, err = w.linksOf(w.main)
	if err != nil {
		return nil, err
	}
	w.from1904 = book.find("workbook", "workbookPr").isSet("date1904")
	w.uncalculated = book.find("workbook", "calcPr").isSet("fullCalcOnLoad")
	for place, e := range book.find("workbook", "sheets").all("sheet") {
		for _, l := range w.links {
			if l.id != e.attr("id") || l.kind == "chartsheet" || l.kind == "dialogsheet" {
				continue
			}
			sheet := Sheet{unescape(e.attr("name")), strings.HasSuffix(e.attr("state"), "idden"), l.part, place}
			w.tabs = append(w.tabs, sheet)
			if l.kind == "worksheet" {
				w.Sheets = append(w.Sheets, sheet)
			}
		}
	}
	if len(w.Sheets) == 0 {
		return nil, errors.New("it has no worksheet")
	}
	return w, nil
}

// UnpackedSize returns the size that the parts of a workbook claim to have.
func UnpackedSize(r io.ReaderAt, size int64) (total int64, err error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return 0, err
	}
	for _, f := range archive.File {
		total += int64(min(f.UncompressedSize64, 1<<40)) // so that the sum cannot overflow
	}
	return total, nil
}

func (w *Workbook) unpack(part string) ([]byte, error) {
	f := w.parts[part]
	if f == nil {
		return nil, missingPart(part)
	}
	data := bytes.NewBuffer(make([]byte, 0, f.UncompressedSize64+bytes.MinRead))
	err := unpackTo(data, f)
	return data.Bytes(), err
}

func (w *Workbook) parse(part string) (*element, error) { return w.parseEach(part, nil) }

func (w *Workbook) parseEach(part string, take func(root *element)) (*element, error) {
	data, err := w.unpack(part)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(part, ".vml") {
		data = mendVML(data)
	}
	root, err := parseEach(data, take)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", part, err)
	}
	return root, nil
}

func (w *Workbook) cut(part, container, item string) (list, error) {
	data, err := w.unpack(part)
	if err != nil {
		return list{}, err
	}
	return cutList(data, container, item)
}
