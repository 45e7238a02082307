package decision

import (
	"slices"
	"strings"
)

// ListMark parts the elements of a list that is one cell of a text.
const ListMark = "␟"

// FromVersion1 returns a text of a stored file of version 1 as it is read today.
// That version made one cell of a last column that lists options, labels included.
func FromVersion1(text string) string {
	const separator, escapeMark = "\x1f", "␛"
	start := strings.LastIndex(text, separator) + 1
	if start == 0 || !strings.Contains(text[start:], ListMark) || strings.Contains(text[start:], escapeMark) {
		return text
	}
	options := strings.Split(text[start:], ListMark)
	var unlabelled []string
	for pair := range slices.Chunk(options, 2) {
		if len(pair) == 2 && pair[0] == string(rune('A'+len(unlabelled))) {
			unlabelled = append(unlabelled, pair[1])
		}
	}
	if 2*len(unlabelled) == len(options) {
		options = unlabelled
	}
	return text[:start] + strings.Join(options, separator)
}
