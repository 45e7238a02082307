package corpus

import (
	"strings"

	"github.com/neardup/neardup/internal/corpus/format/lines"
	"github.com/neardup/neardup/internal/corpus/source"
)

// This file names the copies of Word documents, which are plain text.

// textName turns bank.docx into bank.txt, and bank.docx.gz into bank.txt.gz.
func textName(path string) string {
	if !source.IsWord(path) {
		return path
	}
	at := strings.LastIndexByte(path, '.')
	if source.CompressionOf(path) != nil {
		at = strings.LastIndexByte(path[:at], '.')
	}
	return path[:at] + lines.Format.Extensions[0] + path[at+len(source.WordExtension):]
}
