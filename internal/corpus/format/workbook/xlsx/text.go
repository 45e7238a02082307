package xlsx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// overfills reports whether a text is too long for a cell.
func overfills(value string) bool {
	const maxCellUnits = 32_767 // of UTF-16
	return len(value) > maxCellUnits && len(utf16.Encode([]rune(value))) > maxCellUnits
}

// escape is the inverse of unescape.
func escape(s string) string {
	var out strings.Builder
	for i, r := range s {
		illegal := r < ' ' && r != '\t' && r != '\n' || r == 0xfffe || r == 0xffff
		if illegal || startsLikeEscape(s[i:]) {
			fmt.Fprintf(&out, "_x%04X_", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// startsLikeEscape leaves out the closing _, which escaping what follows may add.
func startsLikeEscape(s string) bool {
	const size = len("_x000D")
	return len(s) > size && s[:2] == "_x" && strings.Trim(s[2:size], "0123456789ABCDEFabcdef") == ""
}

// unescape undoes _x000D_, which spells a UTF-16 unit that XML cannot hold.
func unescape(s string) string {
	const size = len("_x000D_")
	if !strings.Contains(s, "_x") {
		return s
	}
	var (
		out   strings.Builder
		units []uint16
	)
	for s != "" {
		if len(s) >= size && s[:2] == "_x" && s[size-1] == '_' {
			if unit, err := strconv.ParseUint(s[2:size-1], 16, 16); err == nil {
				units, s = append(units, uint16(unit)), s[size:]
				continue
			}
		}
		out.WriteString(string(utf16.Decode(units)))
		out.WriteByte(s[0])
		units, s = units[:0], s[1:]
	}
	return out.String() + string(utf16.Decode(units))
}
