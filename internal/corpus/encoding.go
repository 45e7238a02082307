package corpus

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

const (
	byteOrderMark = "\uFEFF"
	replacement   = "\uFFFD"
)

var errWideText = errors.New("the text has NUL bytes; if it is UTF-16 without a byte-order mark, give --encoding utf-16le or utf-16be")

func encodingNamed(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	enc, err := htmlindex.Get(name)
	switch {
	case enc == simplifiedchinese.GBK || strings.EqualFold(name, "cp936"):
		return simplifiedchinese.GB18030, nil // its superset, which files called GBK often use
	case err != nil || enc == encoding.Replacement:
		return nil, usagef("--encoding %q is not known; some that are: utf-8, gb18030, big5, shift_jis, euc-kr, windows-1252, utf-16le", name)
	}
	return enc, nil
}

// decode turns the data into UTF-8 without a byte-order mark. A mark outranks
// the encoding named. UTF-8 itself is checked later, record by record.
func (f *file) decode(ctx context.Context, name string) error {
	enc, err := encodingNamed(name)
	if err != nil {
		return err
	}
	start, err := f.start()
	if err != nil {
		return err
	}
	switch {
	case bytes.HasPrefix(start, []byte(byteOrderMark)):
		enc = unicode.UTF8
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		enc, name = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "UTF-16"
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		enc, name = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "UTF-16"
	}
	if enc != unicode.UTF8 {
		if err := f.transcode(ctx, enc, name); err != nil {
			return err
		}
		if start, err = f.start(); err != nil {
			return err
		}
	}
	if start, f.marked = bytes.CutPrefix(start, []byte(byteOrderMark)); f.marked {
		f.skip(len(byteOrderMark))
	}
	f.marked = f.marked || enc != unicode.UTF8
	// English in UTF-16 would pass for UTF-8.
	if bytes.IndexByte(start[:min(len(start), 2)], 0) >= 0 {
		return &fault{f, 0, errWideText}
	}
	return nil
}

func (f *file) transcode(ctx context.Context, enc encoding.Encoding, name string) error {
	// Decoders turn bad bytes into U+FFFD silently. Those that the file
	// itself spells are no fault.
	spelled := 0
	if spelling, err := enc.NewEncoder().Bytes([]byte(replacement)); err == nil {
		if spelled, _, err = f.count(spelling); err != nil {
			return err
		}
	}
	decoded := enc.NewDecoder().Reader(bufio.NewReaderSize(f.reader(), min(f.length, batchBytes)))
	if err := f.keeper.replace(f, &stream{ctx: ctx, r: decoded, limit: math.MaxInt64}); err != nil {
		return err
	}
	found, first, err := f.count([]byte(replacement))
	if err == nil && found > spelled {
		return &fault{f, first, fmt.Errorf("the text is not valid %s; check --encoding", name)}
	}
	return err
}
