package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A sample is the parts of a workbook. Its sheet "S" has a header and texts in
// A2:A6, with the numbers 2 to 6 beside them. "Other" is empty.
type sample map[string]string

const (
	ownPart   = "xl/own.xml"
	otherPart = "xl/other.xml"
	mainPart  = "xl/workbook.xml"
)

func newSample() sample {
	s := sample{
		contentTypesPart: `<Types></Types>`,

		mainPart: `<workbook><sheets><sheet name="S" r:id="own"/>` +
			`<sheet name="Other" r:id="other"/></sheets></workbook>`,
		ownPart: `<worksheet><sheetData>`, otherPart: `<worksheet><sheetData></sheetData></worksheet>`,
	}
	for row := 1; row <= 6; row++ {
		s[ownPart] += fmt.Sprintf(`<row r="%d"><c r="A%[1]d" t="str"><v>text %[1]d</v></c>`+
			`<c r="B%[1]d"><v>%[1]d</v></c></row>`, row)
	}
	s[ownPart] += `</sheetData></worksheet>`
	s.link("", "main", "officeDocument", mainPart, "")
	s.link(mainPart, "own", "worksheet", ownPart, "")
	s.link(mainPart, "other", "worksheet", otherPart, "")
	return s
}

// link adds a link, and its part if that has content.
func (s sample) link(from, id, kind, to, content string) sample {
	list := linksPart(from)
	if s[list] == "" {
		s[list] = "<Relationships></Relationships>"
	}
	if content != "" {
		s[to] = content
	}
	return s.add(list, fmt.Sprintf(`<Relationship Id="%s" Type="x/%s" Target="/%s"/>`, id, kind, to))
}

// add puts XML at the end of a part.
func (s sample) add(part, xml string) sample {
	end := strings.LastIndex(s[part], "</")
	s[part] = s[part][:end] + xml + s[part][end:]
	return s
}

// cell adds one to a row of S, right of the others.
func (s sample) cell(row int, xml string) sample {
	rows := strings.SplitAfter(s[ownPart], "</row>")
	rows[row-1] = strings.Replace(rows[row-1], "</row>", xml+"</row>", 1)
	s[ownPart] = strings.Join(rows, "")
	return s
}

// below adds a row to Other.
func (s sample) below(cells string) sample {
	s[otherPart] = strings.Replace(s[otherPart], "</sheetData>", "<row>"+cells+"</row></sheetData>", 1)
	return s
}

func (s sample) name(name, formula string) sample {
	return s.add(mainPart, `<definedNames><definedName name="`+name+`">`+formula+`</definedName></definedNames>`)
}

func calculated(formula string) string {
	return "<c><f>" + textEscaper.Replace(formula) + "</f><v>77</v></c>"
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s sample) read(t *testing.T) *Grid {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(s)) {
		w, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(w, s[name])
		must(t, err)
	}
	must(t, archive.Close())
	book, err := Open(packed.Bytes(), 1<<30)
	must(t, err)
	grid, err := book.Read(t.Context(), book.Sheets[0], 2)
	must(t, err)
	return grid
}

// edited returns all parts of the output in one text, or the refusal.
func (s sample) edited(t *testing.T, edit Edit) string {
	t.Helper()
	var out bytes.Buffer
	edit.FirstRow = max(edit.FirstRow, 1)
	if err := s.read(t).Write(t.Context(), &out, edit, 2); err != nil {
		return fmt.Sprintf("%T: %v", err, err)
	}
	book, err := Open(out.Bytes(), 1<<30)
	must(t, err)
	var all bytes.Buffer
	for _, f := range book.archive.File {
		must(t, unpackTo(&all, f))
	}
	return strings.ReplaceAll(all.String(), "&amp;", "&")
}

// A trial removes rows 2 and 4 of a sample. The output must have each wanted text,
// and none that starts with a minus.
type trial struct {
	name   string
	sample sample
	want   []string
}

func try(name string, s sample, want ...string) trial { return trial{name, s, want} }

func runTrials(t *testing.T, edit Edit, trials ...trial) {
	edit.Removed = []int{2, 4}
	for _, trial := range trials {
		t.Run(trial.name, func(t *testing.T) {
			got := trial.sample.edited(t, edit)
			for _, want := range trial.want {
				text, unwanted := strings.CutPrefix(want, "-")
				if strings.Contains(got, text) == unwanted {
					t.Errorf("want %s in\n%s", want, got)
				}
			}
		})
	}
}
