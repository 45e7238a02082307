package report

import "github.com/go-json-experiment/json/jsontext"

func (t *table[R]) appendJSON(dst []byte, r *R) []byte {
	dst = append(dst, '{')
	for k := range t.columns {
		c := &t.columns[k]
		dst = append(append(append(dst, '"'), c.name...), `":`...)
		switch {
		case c.number != nil:
			dst = c.number(dst, r)
			if dst[len(dst)-1] == ':' {
				dst = append(dst, "null"...)
			}
		case c.list != nil:
			dst = appendList(dst, c.list(r))
		default:
			dst = appendString(dst, c.text(r))
		}
		dst = append(dst, ',')
	}
	return append(dst[:len(dst)-1], "}\n"...)
}

func appendList(dst []byte, texts []string) []byte {
	dst = append(dst, '[')
	for k, text := range texts {
		if k > 0 {
			dst = append(dst, ',')
		}
		dst = appendString(dst, text)
	}
	return append(dst, ']')
}

func appendString(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // the only error says that invalid UTF-8 was written as U+FFFD
	return dst
}
