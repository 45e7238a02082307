package corpus

import (
	"strings"
	"testing"
)

func TestPythonsEncodingNames(t *testing.T) {
	for _, test := range []struct{ names, encoded, want string }{
		{"cp936 CP936 ms936 euc_cn gbk gb2312", "\xce\xca", "问"},
		{"cp932 shift_jis Shift-JIS ms_kanji", "\x87\x40\x96\xe2", "①問"},
		{"cp949 euc_kr uhc ks_c_5601-1987", "\x8c\x63", "똠"},
		{"cp950 big5hkscs", "\xb0\xdd", "問"},
		{"euc_jp", "\xcc\xe4", "問"},
		{"latin-1 latin_1 Latin1 iso8859_1 windows_1252", "caf\xe9", "café"},
		{"iso8859_15 latin-9", "\xa4", "€"},
		{"mac_roman", "caf\x8e", "café"},
		{"utf-8-sig utf_8_sig UTF8", "\xef\xbb\xbf问", "问"},
		{"utf-8-sig utf_8", "问", "问"},
		{"utf-16-le utf_16_le", "\xee\x95", "问"},
		{"utf-16-be", "\x95\xee", "问"},
		{"cp437 IBM437", "caf\x82 \x9b", "café ¢"},
		{"cp850 850", "caf\x82 \x9b", "café ø"},
		{"utf-32 utf_32_le", "\xee\x95\x00\x00", "问"},
		{"utf-32-be", "\x00\x00\x95\xee", "问"},
		{"utf-32 utf-8", "\xff\xfe\x00\x00\xee\x95\x00\x00", "问"},
		{"utf-32 utf-8", "\x00\x00\xfe\xff\x00\x00\x95\xee", "问"},
	} {
		for name := range strings.FieldsSeq(test.names) {
			c, err := readAs("text", test.encoded, Options{Encoding: name})
			check(t, err)
			equal(t, name, texts(c), []string{test.want})
		}
	}
	_, err := readAs("text", "a", Options{Encoding: "utf_7"})
	failsWith(t, err, `"utf_7" is not known`)
}
