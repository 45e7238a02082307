package corpus

import (
	"os"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/format/lines"
	"github.com/neardup/neardup/internal/corpus/show"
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

// CheckOutput refuses text under the name of a Word document, which Word could not open.
// Targets alone allows any name that is like the input's own.
func (in *Inputs) CheckOutput(output string) error {
	if info, err := os.Stat(output); err == nil && info.IsDir() {
		return nil
	}
	if source.IsWord(output) && source.IsWord(in.list[0].Path) {
		return option.Errorf("%s would hold plain text, since Word documents are read but not written; "+
			"end its name in .txt", show.Printable(output))
	}
	return nil
}
