package report

import "github.com/go-json-experiment/json/jsontext"

func appendJSON(dst []byte, r *Row) []byte {
	dst = append(dst, '{')
	for k := range columns {
		c := &columns[k]
		dst = append(append(append(dst, '"'), c.name...), `":`...)
		if c.number != nil {
			dst = c.number(dst, r)
			if dst[len(dst)-1] == ':' {
				dst = append(dst, "null"...)
			}
		} else {
			// The only error says that invalid UTF-8 was written as U+FFFD.
			dst, _ = jsontext.AppendQuote(dst, c.text(r))
		}
		dst = append(dst, ',')
	}
	return append(dst[:len(dst)-1], "}\n"...)
}
