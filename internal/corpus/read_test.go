package corpus

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/source"
)

func text(columns ...string) Options { return Options{Text: columns} }

func TestTexts(t *testing.T) {
	// want has | between records, and + between columns.
	for _, test := range []struct {
		name, format, data, want string
		opts                     Options
	}{
		{"every line ending", "text", "a\nb\r\nc\rd", "a|b|c|d", Options{}},
		{"blank lines", "text", "\uFEFF\n a\n \t\u3000\nb\n", " a|b", Options{}},

		{"well-known name", "csv", "ID,Question\n1,a\n2,b\n", "a|b", Options{}},
		{"template name", "csv", "序号,*题干（必填）\n1,a\n", "a", Options{}},
		{"semicolons", "csv", "id;text\r1;a,b,c\r2;d,e,f\r", "a,b,c|d,e,f", Options{}},
		{"named separator", "csv", "sep=;\na,b;c\n", "a,b", text("1")},
		{"title", "csv", "Our bank, 2024\n\nid;text\n1;a\n", "a", Options{}},
		{"title like a name", "csv", "题目\nid,题干\n1,a\n", "a", Options{}},
		{"empty rows", "csv", "id,text\n,\n1,a\n\n\"\",\"\"\n2,\n", "a|", Options{}},
		{"short row", "csv", "id,text,n\n1,a\n2\n3,b,1,,\n", "a||b", Options{}},
		{"unquoted comma", "csv", "id,text,n\n1,Hi, what,7\n2,Hi, who,7\n", "Hi, what|Hi, who", Options{}},
		{"unquoted comma before a blank", "csv", "id,text,n\n1,Hi, what,\n2,Hi, who,\n", "Hi, what|Hi, who", Options{}},
		{"unspaced comma before a blank", "csv", "text,n\na,\nb,1\n你好,谁,\n", "a|b|你好,谁", Options{}},
		{"unquoted commas without a header", "csv", "1,a\n2,Hi, what\n3,Hi, who, me\n", "a|Hi, what|Hi, who, me", text("2")},
		{"comma after a quotation", "csv", "id,text\n1,\"Hi\", he said\n2,\"Hi\",extra\n", "\"Hi\", he said|Hi", Options{}},
		{"spaced and padded", "csv", "id, text, n\n1, a, 7,\n", " a", Options{}},
		{"quoted breaks", "csv", "text,n\n\"a\r\n\"\"b\"\"\",1\nc,2", "a\r\n\"b\"|c", Options{}},
		{"stray quotes", "csv", "text,n\n5\" disk,1\n\"Hi\" he said,2\nc,3\n", "5\" disk|\"Hi\" he said|c", Options{}},
		{"space before a quote", "csv", "id, text\n1, \"a, b\"\n", "a, b", Options{}},
		{"sole column", "csv", "a\nb, c\n\"\"\nd\n", "a|b, c||d", Options{}},
		{"sole column with commas", "csv", "text\na, b\nc, d\n", "a, b|c, d", Options{}},
		{"sole column with padding", "csv", "a,,\nb,,\n", "a|b", Options{}},
		{"sole column under a header", "csv", "ask\na\n", "a", Options{Header: "yes"}},
		{"sole column beside the id", "csv", "key,ask\n1,a\n", "a", Options{ID: "key"}},
		{"positions", "csv", "id,text\n1,a\n", "text|a", text("2")},
		{"positions under a header", "csv", "Title\nk,v\n1,a\n", "a", Options{Text: []string{"2"}, Header: "yes"}},
		{"options", "csv", "题干,选项B,选项A,答案,选项C\nq,b,a,A,\n,,,A,\n", "q+a+b|", Options{}},
		{"options without a stem", "csv", "question,A,B\n,yes,no\n", "", Options{}},
		{"options under one heading", "csv", "question,options,,answer\nq,a,b,1\n", "q+a+b", Options{}},
		{"named text takes no options", "csv", "question,A,B\nq,a,b\n", "q", text("QUESTION")},
		{"unquoted TSV", "tsv", "\"a\t1\nb\"\t2\n\"c\" d\t3\n", "\"a|b\"|\"c\" d", text("1")},
		{"line break in the middle of a TSV row", "tsv", "id\ttext\tn\n1\t\"a\nb\"\t7\n", "a\nb", Options{}},
		{"quoted TSV", "tsv", "id\ttext\n1\t\"a\nb\tc\td\"\n", "a\nb\tc\td", Options{}},

		{"escapes", "jsonl", `{"text":"\u4f60\ud83d\ude00\n\\\ud83d"}`, "你😀\n\\\uFFFDd83d", Options{}},
		{"no text", "jsonl", "{\"text\":null}\n{\"n\":1}\n{\"text\":NaN}\n{\"text\":12}\n", "|||12", Options{}},
		{"path", "jsonl", `{"turns":[{"say":"a"},{"say":"b"}]}`, "b", text("$.turns[1].say")},
		{"dot in a name", "jsonl", `{"a.b":"x","a":1}`, "x", text("a.b")},
		{"list of options", "jsonl", `{"question":"q","choices":["a", "b"],"answer":0}`, "q+a+b", Options{}},
		{"array", "json", `[{"text":"a"}, {"text":"b"}]`, "a|b", Options{}},
		{"array of strings", "json", `["a",null,"b"]`, "a||b", Options{}},
		{"wrapped array", "json", `{"v":[1],"data":[{"text":"a"},{"text":"b"}]}`, "a|b", Options{}},
		{"one record with a list", "json", `{"text":"a","tags":[{"text":"b"}]}`, "a", Options{}},
		{"lines under the other name", "json", "{\"text\":\"a\"}\n{\"text\":\"b\"}\n", "a|b", Options{}},
		{"one line that is a list", "jsonl", `["a","b"]`, "b", text("2")},
		{"text after the sample", "jsonl", strings.Repeat("{}\n", column.SampleRows) + `{"text":"a"}`, strings.Repeat("|", column.SampleRows) + "a", Options{}},
		{"indented records", "jsonl", "{\n \"text\": \"a\"\n}\n{\n \"text\": \"b\"\n}\n", "a|b", Options{}},
	} {
		t.Run(test.name, func(t *testing.T) {
			c, err := readAs(test.format, test.data, test.opts)
			check(t, err)
			equal(t, "texts", texts(c), strings.Split(strings.ReplaceAll(test.want, "+", "\x1f"), "|"))
			equal(t, "copy", []string{written(t, c, source.Stdio, without())}, []string{test.data})
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		name, format, data string
		opts               Options
		want               []string
	}{
		{"other encoding", "text", "a\r\nb\r\xc4\xe3\n", Options{}, []string{"line 3", "--encoding gb18030"}},
		{"other encoding in a header", "csv", "\xcc\xe2,b\n1,2\n", Options{}, []string{"line 1", "--encoding"}},
		{"unmarked UTF-16", "text", "a\x00\n\x00", Options{}, []string{"utf-16le"}},
		{"wrong encoding", "text", "a\n\x81\n", Options{Encoding: "gbk"}, []string{"line 2", "not valid gbk"}},
		{"unknown names", "csv", "k,v\n1,\x1b[2J\n", Options{}, []string{"--text", `2  "v"  such as "\x1b[2J"`}},
		{"two known names", "csv", "question,content\na,b\n", Options{}, []string{`"question", "content"`, "--text"}},
		{"a value like a name", "csv", "a,text\nb,text\nc,text\n", Options{}, []string{"--text"}},
		{"one name twice", "csv", "q,q\na,b\n", text("q"), []string{"position"}},
		{"no such column", "csv", "a,b\n1,2\n", text("3"), []string{"past the last"}},
		{"two separators", "csv", "a,b;c\nd,e;f\n", text("1"), []string{"sep=,"}},
		{"open quote", "csv", "text,n\n\"a\nb\",1\n\"c,2\nd,3\n", Options{}, []string{"line 4", "not closed", "--on-error keep"}},
		{"bad line", "jsonl", "{\"text\":\"a\"}\n\n{\"text\":\"b\",}\n", Options{}, []string{"line 3", "invalid JSON"}},
		{"two texts", "jsonl", `{"text":"a","text":"b"}`, Options{}, []string{"two values"}},
		{"no such name", "jsonl", `{"text":"a"}`, text("txt"), []string{`no record has "txt"`, `"text"`}},
		{"short array", "json", "[\n{\"text\":\"a\"},\n{\"te", Options{KeepMalformed: true}, []string{"line 3"}},
		{"nesting", "jsonl", strings.Repeat(`{"a":`, 1e5), Options{KeepMalformed: true}, []string{"nested deeper"}},
		{"old workbook", "xlsx", "\xd0\xcf\x11\xe0", Options{}, []string{"password"}},
		{"columns of plain text", "text", "a", text("a"), []string{"--text", "--format"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := readAs(test.format, test.data, test.opts)
			failsWith(t, err, test.want...)
			if strings.ContainsFunc(err.Error(), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Errorf("%q has a control character", err)
			}
		})
	}
}

func TestMalformedRecordsPassThrough(t *testing.T) {
	for format, data := range map[string]string{
		"text":  "a\n\xff\nb\n",
		"csv":   "text,n\na,1\n\"x,2\nb,3\n",
		"jsonl": "{\"text\":\"a\"}\n{\"text\n{\"text\":\"b\"}\n",
	} {
		c, err := readAs(format, data, Options{KeepMalformed: true})
		check(t, err)
		equal(t, format, texts(c), []string{"a", "", "b"})
		equal(t, format, []any{c.Malformed(), written(t, c, source.Stdio, without())}, []any{1, data})
		hasNote(t, c, c.Place(1))
	}
}

func TestOtherEncodingsComeOutAsMarkedUTF8(t *testing.T) {
	const data = "题目,n\n你好𠀀\uFFFD,1\n"
	for name, enc := range map[string]encoding.Encoding{
		"":         textunicode.UTF16(textunicode.BigEndian, textunicode.UseBOM),
		"utf-16le": textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM),
		"gbk":      simplifiedchinese.GB18030,
		"big5":     textunicode.UTF8BOM, // the mark outranks the name
	} {
		encoded, err := enc.NewEncoder().String(data)
		check(t, err)
		c, err := readAs("csv", encoded, Options{Encoding: name})
		check(t, err)
		equal(t, name, []string{c.Text(0), written(t, c, source.Stdio, without())}, []string{"你好𠀀\uFFFD", source.ByteOrderMark + data})
	}
}

func TestJSONColumnsAfterTheSample(t *testing.T) {
	data := strings.Repeat(`{"question":"q","A":"a"}`+"\n", 2*column.SampleRows) + `{"question":"q","A":"a","B":"b","note":"n"}`
	c, err := readAs("jsonl", data, Options{})
	check(t, err)
	equal(t, "texts", texts(c)[c.Len()-2:], []string{"q\x1fa", "q\x1fa\x1fb"})
	c, err = readAs("jsonl", data, text("note"))
	check(t, err)
	equal(t, "texts", texts(c)[c.Len()-2:], []string{"", "n"})
}

func TestIDsAndPlaces(t *testing.T) {
	create(t, files{
		"a.txt":   "x\n\ny\n",
		"b.csv":   "Title\nid,text\n007,\"x\ny\"\n\n,z\n",
		"c.jsonl": `{"id":1234567890123456789,"text":"x"}` + "\n" + `{"id":"007","text":"y"}`,
	})
	c, err := readPaths(Options{}, "a.txt")
	check(t, err)
	equal(t, "ids", ids(c), []string{"1", "3"})

	c, err = readPaths(Options{NameFiles: true}, "a.txt")
	check(t, err)
	equal(t, "ids", ids(c), []string{"a.txt:1", "a.txt:3"})

	c, err = readPaths(Options{}, "a.txt", "b.csv")
	check(t, err)
	equal(t, "ids", ids(c), []string{"a.txt:1", "a.txt:3", "b.csv:1", "b.csv:2"})

	c, err = readPaths(Options{ID: "id"}, "b.csv", "c.jsonl")
	check(t, err)
	equal(t, "ids", ids(c), []string{"007", "b.csv:2", "1234567890123456789", "007"})
	hasNote(t, c, `the id "007" is repeated: b.csv, line 3 and c.jsonl, line 2`)
	hasNote(t, c, "without an id go by file and number: 1, the first at b.csv, line 6")
}

func TestRepeatedIDsAcrossBatches(t *testing.T) {
	var data strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&data, "%d,some text\n", i%60_000)
	}
	c, err := readAs("csv", data.String(), Options{Text: []string{"2"}, ID: "1", Threads: 8})
	check(t, err)
	hasNote(t, c, `"0" is repeated: standard input, line 1 and standard input, line 60001`)
	hasNote(t, c, "40000 records in all")
}

func TestHotPathsDoNotAllocate(t *testing.T) {
	c, err := readAs("csv", fixture(t, "pool.csv"), Options{})
	check(t, err)
	id := make([]byte, 0, 32)
	if n := testing.AllocsPerRun(10, func() { id = c.AppendID(id[:0], len(c.Text(3))%5) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestMessagesAboutThePoolNameItsFlags(t *testing.T) {
	create(t, files{
		"in.txt": "a\n", "columns.csv": "x,y\n1,2\n", "latin.txt": "caf\xe9\n", "wide.txt": "a\x00b\x00",
		"folder/a.md": "a\n",
	})
	in, err := Find([]string{"in.txt"}, Options{})
	check(t, err)
	for _, test := range []struct {
		path string
		opts Options
		want []string
	}{
		{"columns.csv", Options{}, []string{"choose it with --against-text"}},
		{"columns.csv", Options{Sheet: "1"}, []string{"--against-sheet does not apply", "--against-format names"}},
		{"latin.txt", Options{}, []string{"--against-encoding gb18030", "(--on-error keep"}},
		{"latin.txt", Options{Encoding: "nil"}, []string{`--against-encoding "nil" is not known`}},
		{"wide.txt", Options{}, []string{"wide.txt, line 1", "--against-encoding utf-16le"}},
		{"folder", Options{}, []string{"--against-format document"}},
	} {
		pool, err := in.FindPool([]string{test.path}, test.opts)
		if err == nil {
			_, err = readTwice(pool)
		}
		failsWith(t, err, test.want...)
	}
}
