package report

import "github.com/go-json-experiment/json/jsontext"

func appendJSON(dst []byte, r Row) []byte {
	dst = append(dst, '{')
	for column, text := range r.cells() {
		dst = append(append(append(dst, '"'), columns[column]...), `":`...)
		if column == similarityColumn {
			dst = appendSimilarity(dst, r.Similarity)
		} else {
			// The only error says that invalid UTF-8 was written as U+FFFD.
			dst, _ = jsontext.AppendQuote(dst, text)
		}
		dst = append(dst, ',')
	}
	return append(dst[:len(dst)-1], "}\n"...)
}
