package source

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/reading"
)

// Two characters that the formats look for, in UTF-8.
const (
	ByteOrderMark = "\uFEFF"
	Replacement   = "\uFFFD"
)

// pythonNames has, for the name of an encoding on the web, those that Python knows
// it by. They stand without hyphens and underscores, which people place freely.
var pythonNames = []struct{ web, python string }{
	{"utf-8", "utf8 utf8sig u8 utf cp65001"},
	{"utf-16le", "utf16le utf16 u16"},
	{"utf-16be", "utf16be"},
	{"gb18030", "gb18030 gb180302000 gb2312 gb231280 gb23121980 cp936 ms936 936 euccn eucgb2312cn"},
	{"big5", "big5 big5tw big5hkscs hkscs cp950 ms950 950"},
	{"shift_jis", "shiftjis sjis mskanji cp932 932"},
	{"euc-jp", "eucjp ujis"},
	{"iso-2022-jp", "iso2022jp"},
	{"euc-kr", "euckr ksc5601 ksc56011987 ksx1001 cp949 ms949 949 uhc"},
	{"windows-874", "cp874 tis620 iso885911 thai"},
	{"windows-1250", "windows1250 1250"},
	{"windows-1251", "windows1251 1251"},
	{"windows-1252", "windows1252 1252 latin1 latin iso88591 iso8859 8859 usascii"},
	{"windows-1253", "windows1253 1253"},
	{"windows-1254", "windows1254 1254 iso88599"},
	{"windows-1255", "windows1255 1255"},
	{"windows-1256", "windows1256 1256"},
	{"windows-1257", "windows1257 1257"},
	{"windows-1258", "windows1258 1258"},
	{"iso-8859-2", "iso88592"},
	{"iso-8859-3", "iso88593"},
	{"iso-8859-4", "iso88594"},
	{"iso-8859-5", "iso88595"},
	{"iso-8859-6", "iso88596"},
	{"iso-8859-7", "iso88597"},
	{"iso-8859-8", "iso88598"},
	{"iso-8859-10", "iso885910"},
	{"iso-8859-13", "iso885913 latin7 l7"},
	{"iso-8859-14", "iso885914 latin8 l8"},
	{"iso-8859-15", "iso885915 latin9"},
	{"iso-8859-16", "iso885916 latin10 l10"},
	{"koi8-r", "koi8r"},
	{"koi8-u", "koi8u"},
	{"macintosh", "macroman"},
	{"x-mac-cyrillic", "maccyrillic"},
}

var (
	utf32LE = utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	utf32BE = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
)

// beyondWeb has the encodings that the web has no name for, by Python's names.
var beyondWeb = []struct {
	encoding encoding.Encoding
	python   string
}{
	{utf32LE, "utf32le utf32 u32"},
	{utf32BE, "utf32be"},
	{charmap.CodePage437, "cp437 ibm437 437"},
	{charmap.CodePage850, "cp850 ibm850 850"},
	{charmap.CodePage852, "cp852 ibm852 852"},
	{charmap.CodePage855, "cp855 ibm855 855"},
	{charmap.CodePage858, "cp858 ibm858 858"},
	{charmap.CodePage860, "cp860 ibm860 860"},
	{charmap.CodePage862, "cp862 ibm862 862"},
	{charmap.CodePage863, "cp863 ibm863 863"},
	{charmap.CodePage865, "cp865 ibm865 865"},
}

func isAmong(name, pythons string) bool {
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	return slices.Contains(strings.Fields(pythons), bare)
}

// webName translates one of Python's names, and leaves any other as it is.
func webName(name string) string {
	for _, names := range pythonNames {
		if isAmong(name, names.python) {
			return names.web
		}
	}
	return name
}

// CheckEncoding fails if the options name an encoding that is not known.
func CheckEncoding(opts reading.Options) error {
	_, err := encodingOf(opts)
	return err
}

func encodingOf(opts reading.Options) (encoding.Encoding, error) {
	name := opts.Encoding
	if name == "" {
		return unicode.UTF8, nil
	}
	for _, other := range beyondWeb {
		if isAmong(name, other.python) {
			return other.encoding, nil
		}
	}
	enc, err := htmlindex.Get(webName(name))
	switch {
	case enc == simplifiedchinese.GBK:
		return simplifiedchinese.GB18030, nil // its superset, which files called GBK often use
	case err != nil || enc == encoding.Replacement:
		const some = "utf-8, gb18030, big5, shift_jis, euc-kr, windows-1252, utf-16le"
		return nil, option.Errorf("%s %q is not known; some that are: %s", opts.Flag(option.Encoding), name, some)
	}
	return enc, nil
}

// encoding returns that of the data, and its name. A byte-order mark outranks the encoding named.
func (f *File) encoding(opts reading.Options) (_ encoding.Encoding, name string, _ error) {
	named, err := encodingOf(opts)
	if err != nil {
		return nil, "", err
	}
	start, err := f.start()
	switch {
	case bytes.HasPrefix(start, []byte(ByteOrderMark)):
		return unicode.UTF8, "UTF-8", err
	case bytes.HasPrefix(start, []byte("\xff\xfe\x00\x00")):
		return utf32LE, "UTF-32", err
	case bytes.HasPrefix(start, []byte("\x00\x00\xfe\xff")):
		return utf32BE, "UTF-32", err
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "UTF-16", err
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "UTF-16", err
	}
	return named, opts.Encoding, err
}

// IsUsedAsItLies reports whether a task can parse a text file without unpacking, decoding or copying it.
func (f *File) IsUsedAsItLies(opts reading.Options) bool {
	start, err := f.start()
	if err != nil || f.pinned.Spooled != nil || f.compression(start) != nil || f.holdsWord() {
		return false
	}
	enc, _, err := f.encoding(opts)
	return err == nil && enc == unicode.UTF8
}

// decode turns the data into UTF-8 without a byte-order mark. UTF-8 itself is checked later, record by record.
func (f *File) decode(ctx context.Context, opts reading.Options) error {
	enc, name, err := f.encoding(opts)
	if err != nil {
		return err
	}
	if enc != unicode.UTF8 {
		if err := f.transcode(ctx, enc, name); err != nil {
			return err
		}
	}
	start, err := f.start()
	if err != nil {
		return err
	}
	start, f.Marked = bytes.CutPrefix(start, []byte(ByteOrderMark))
	if f.Marked {
		f.skip(len(ByteOrderMark))
	}
	f.Marked = f.Marked || enc != unicode.UTF8
	// English in UTF-16 would pass for UTF-8.
	if bytes.IndexByte(start[:min(len(start), 2)], 0) >= 0 {
		return fmt.Errorf("%s: the text has NUL bytes; if it is UTF-16 without a byte-order mark, "+
			"give %s utf-16le or utf-16be", f.LinePlace(0), f.flag(option.Encoding))
	}
	return nil
}

func (f *File) transcode(ctx context.Context, enc encoding.Encoding, name string) error {
	// Decoders turn bad bytes into U+FFFD silently. Those that the file
	// itself spells are no fault.
	spelled := 0
	if spelling, err := enc.NewEncoder().Bytes([]byte(Replacement)); err == nil {
		spelled, _, err = f.count(spelling)
		if err != nil {
			return err
		}
	}
	decoded := enc.NewDecoder().Reader(f.buffered())
	if err := f.replace(&stream{ctx: ctx, r: decoded, limit: math.MaxInt64}); err != nil {
		return err
	}
	found, first, err := f.count([]byte(Replacement))
	if err == nil && found > spelled {
		return fmt.Errorf("%s: the text is not valid %s; check %s", f.LinePlace(first), name, f.flag(option.Encoding))
	}
	return err
}
