package xlsx

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// builtInFormats are the codes that a workbook names only by number. Those that
// go by the reader's locale are as in China, or for a short date as in ISO 8601.
var builtInFormats = map[int]string{
	0: "General", 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
	12: "# ?/?", 13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
	27: "yyyy年m月", 28: "m月d日", 29: "m月d日", 30: "m-d-yy", 31: "yyyy年m月d日", 32: "h时mm分", 33: "h时mm分ss秒",
	34: "上午/下午h时mm分", 35: "上午/下午h时mm分ss秒", 36: "yyyy年m月",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: "#,##0;(#,##0)", 43: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 49: "General",
	50: "yyyy年m月", 51: "m月d日", 52: "yyyy年m月", 53: "m月d日", 54: "m月d日",
	55: "上午/下午h时mm分", 56: "上午/下午h时mm分ss秒", 57: "yyyy年m月", 58: "m月d日",
}

// A formatPiece is a code in lower case, such as "yyyy", "0" or "%", or else some literal text.
type formatPiece struct{ code, text string }

// A formatSection says how positive numbers are shown, or negative ones, or zero.
type formatSection []formatPiece

var (
	formatCode = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i:general|am/pm|上午/下午|e[-+]|y+|m+|d+|h+|s+|a{3,4}|\[(?:h+|m+|s+)\]|[0#?.,%/@])`)
	})
	// formatTag matches a colour, or a currency and a locale with the usual calendar and digits.
	formatTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[(?i:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+|` +
			`\$([^-\]]*)(?:-(?:[\da-f]{1,4}|[a-z]{2}-[a-z]{2}|x-sys\w+))?)\]`)
	})
)

// parseFormat returns nil for a format with conditions, other numerals or another calendar.
func parseFormat(code string) []formatSection {
	const longest = 1024 // bytes, which is more than a spreadsheet allows
	if code == "" || len(code) > longest {
		return nil
	}
	sections := []formatSection{nil}
	for code != "" {
		if code[0] == ';' {
			sections, code = append(sections, nil), code[1:]
			continue
		}
		piece, length := nextPiece(code)
		if length == 0 {
			return nil
		}
		last := &sections[len(sections)-1]
		*last, code = append(*last, piece), code[length:]
	}
	return sections
}

// nextPiece returns the length 0 for what it does not know.
func nextPiece(code string) (_ formatPiece, length int) {
	if found := formatCode().FindString(code); found != "" {
		return formatPiece{code: strings.ToLower(found), text: found}, len(found)
	}
	if tag := formatTag().FindStringSubmatch(code); tag != nil {
		return formatPiece{text: tag[1]}, len(tag[0])
	}
	first, size := utf8.DecodeRuneInString(code)
	_, next := utf8.DecodeRuneInString(code[size:])
	switch first {
	case '"':
		text, _, _ := strings.Cut(code[1:], `"`)
		return formatPiece{text: text}, min(len(text)+2, len(code))
	case '\\':
		return formatPiece{text: code[1 : 1+next]}, 1 + next
	case '_', '*': // padding
		return formatPiece{}, 1 + next
	case '[', 'a', 'A', 'b', 'B', 'e', 'E', 'g', 'G':
		return formatPiece{}, 0
	}
	return formatPiece{text: code[:size]}, size
}

// index returns the place of the first piece with one of some codes, or else the length.
func (s formatSection) index(codes ...string) int {
	for k, piece := range s {
		for _, code := range codes {
			if piece.code == code {
				return k
			}
		}
	}
	return len(s)
}

func (s formatSection) has(codes ...string) bool { return s.index(codes...) < len(s) }

func (p formatPiece) isDigit() bool { return p.code == "0" || p.code == "#" || p.code == "?" }

// unit is 'y', 'm', 'd', 'h' or 's' for a part of a date or a time, and else 0.
func (p formatPiece) unit() byte {
	if code := strings.TrimPrefix(p.code, "["); code != "" && strings.IndexByte("ymdhs", code[0]) >= 0 {
		return code[0]
	}
	return 0
}
