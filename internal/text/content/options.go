package content

import (
	"strconv"
	"strings"
)

// The keys under which JSON layouts put the label of an option, and its text.
var (
	LabelKeys = []string{"label", "key", "id"}
	TextKeys  = []string{"text", "content", "value"}
)

// IsLabelOf reports whether a label is the usual one for option k, counted from 0.
func IsLabelOf(label string, k int) bool {
	return strings.EqualFold(label, string(rune('a'+k))) || label == strconv.Itoa(k+1)
}
