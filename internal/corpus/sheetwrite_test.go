package corpus

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/neardup/neardup/internal/corpus/source"
)

func readWorkbook(t *testing.T, name string) *Loaded {
	t.Helper()
	c, err := readAs("xlsx", fixture(t, "../workbooks/"+name), Options{})
	check(t, err)
	return c
}

// unpacked returns all parts of a workbook in one text.
func unpacked(t *testing.T, data string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	check(t, err)
	var all strings.Builder
	for _, f := range archive.File {
		r, err := f.Open()
		check(t, err)
		all.WriteString(f.Name)
		_, err = io.Copy(&all, r)
		check(t, err)
	}
	return all.String()
}

func TestCleanedWorkbooks(t *testing.T) {
	for _, test := range []struct {
		name       string
		dropped    int
		has, lacks []string
	}{
		{
			"leak.xlsx", 1,
			[]string{"kept note", "<x:Row>3</x:Row>", "S!B4:C4", "S!$A$2:$A$5"},
			[]string{"dropped", "image1.png", "<x:Row>2<", "strCache", ">link<"},
		},
		{
			"dispimg.xlsx", 1,
			[]string{`<f>_xlfn.DISPIMG("ID_2ABCDEF",1)`, `name="ID_2ABCDEF"`, "media/image1.png", "example.com/2"},
			[]string{"ID_1ABCDEF", "example.com/1"},
		},
		{"shared.xlsx", 0, []string{`"C2" t="str"><f>IF(B2="","",B2)`, `IF(B5="","",B5)`}, []string{`t="shared"`}},
		{
			"refs.xlsx", 1,
			[]string{"S!A3&amp;A3", "LEN(A5)*Rate", "S!$E$5", "S!$A$2:$A$5", `localSheetId="0">S!$A$1:$C$5`},
			[]string{"A6", "$6"},
		},
		{"cf.xlsx", 0, []string{`"A2:C5"`, `$B2="x"`, `"B2:B5"`, "LEN(B2)"}, []string{"#REF!"}},
	} {
		output := unpacked(t, written(t, readWorkbook(t, test.name), source.Stdio, without(test.dropped)))
		for _, text := range slices.Concat(test.has, test.lacks) {
			if want := slices.Contains(test.has, text); strings.Contains(output, text) != want {
				t.Errorf("%s: having %s should be %v", test.name, text, want)
			}
		}
	}
	hasNote(t, readWorkbook(t, "refs.xlsx"), "as in B2, become their values")
}

func TestDamagedPartIsNotCopied(t *testing.T) {
	for name, part := range map[string]string{
		"damaged-styles.xlsx": "xl/styles.xml", "damaged-noname.xlsx": "[Content_Types].xml",
	} {
		for _, keep := range []func(int) bool{without(), without(1)} {
			c, err := readAs("xlsx", fixture(t, "../workbooks/"+name), Options{})
			if err == nil { // damaged styles are refused already in reading, which needs them for dates
				err = c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: 1}, io.Discard, keeping(keep), true)
			}
			failsWith(t, err, "standard input", "damaged", part)
		}
	}
}

func TestFullDiskIsNoDamagedWorkbook(t *testing.T) {
	err := readWorkbook(t, "leak.xlsx").WriteSelected(t.Context(), Target{Path: source.Stdio, To: 1}, new(fullDisk), keeping(without(1)), true)
	if !errors.Is(err, errFull) || strings.Contains(err.Error(), "damaged") {
		t.Errorf("got the error %v", err)
	}
}

func TestNoOutputTellsOfOtherRecords(t *testing.T) {
	const records, sheet = 10, "Sheet1"
	marker := func(i int) string { return fmt.Sprintf("MARK%d.", i) }
	book := excelize.NewFile()
	check(t, book.SetSheetRow(sheet, "A1", &[]string{"text", "note"}))
	for i := range records {
		cell := fmt.Sprint("A", 2*i+2)
		var picture bytes.Buffer
		check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
		picture.WriteString(marker(i))
		figure := &excelize.Picture{Extension: ".png", File: picture.Bytes()}
		box := []excelize.RichTextRun{{Text: marker(i) + "box"}}
		check(t, errors.Join(
			book.SetSheetRow(sheet, cell, &[]string{marker(i) + "text", marker(i) + "other column"}),
			book.SetCellHyperLink(sheet, cell, "https://example.com/"+marker(i), "External"),
			book.AddComment(sheet, excelize.Comment{Cell: cell, Text: marker(i) + "comment"}),
			book.AddShape(sheet, &excelize.Shape{Cell: cell, Type: "rect", Paragraph: box}),
			book.AddPictureFromBytes(sheet, fmt.Sprint("A", 2*i+3), figure),
		))
	}
	saved, err := book.WriteToBuffer()
	check(t, err)
	c, err := readAs("xlsx", saved.String(), Options{})
	check(t, err)
	input := unpacked(t, saved.String())
	random := rand.New(rand.NewPCG(3, 4))
	for dropped := 1; dropped <= records; dropped++ {
		keep := without(random.Perm(records)[:dropped]...)
		for _, output := range []string{unpacked(t, written(t, c, source.Stdio, keep)), unpacked(t, only(t, c, keep))} {
			for i := range records {
				want := 0
				if keep(i) {
					want = strings.Count(input, marker(i))
				}
				equal(t, marker(i), []int{strings.Count(output, marker(i))}, []int{want})
			}
		}
	}
}

// alwaysRecalculate is the setting that makes LibreOffice pass over stored results.
const alwaysRecalculate = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>`

// recalculated returns the first sheet of each workbook as LibreOffice works it out.
func recalculated(t *testing.T, workbooks files) map[string][][]string {
	program, err := exec.LookPath("soffice")
	if err != nil {
		t.Skip("LibreOffice is not installed")
	}
	create(t, workbooks)
	profile := t.TempDir()
	check(t, os.Mkdir(filepath.Join(profile, "user"), 0o777))
	settings := filepath.Join(profile, "user", "registrymodifications.xcu")
	check(t, os.WriteFile(settings, []byte(alwaysRecalculate), 0o666))
	args := []string{"-env:UserInstallation=file://" + profile, "--headless", "--convert-to", "csv"}
	for name := range workbooks {
		args = append(args, name)
	}
	if output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	sheets := map[string][][]string{}
	for name := range workbooks {
		data, err := os.ReadFile(strings.TrimSuffix(name, "xlsx") + "csv")
		check(t, err)
		sheets[name], err = csv.NewReader(bytes.NewReader(data)).ReadAll()
		check(t, err)
	}
	return sheets
}

func TestLibreOfficeRecalculatesKeptRows(t *testing.T) {
	const records = 5
	names := []string{"leak.xlsx", "dispimg.xlsx", "shared.xlsx", "refs.xlsx", "cf.xlsx"}
	// A wrong stored result shows whether the formulas are worked out at all.
	workbooks := files{"wrong.xlsx": editSheet(t, fixture(t, "../workbooks/refs.xlsx"), func(sheet string) string {
		return strings.Replace(sheet, "<v>9.5</v>", "<v>1</v>", 1)
	})}
	for _, name := range names {
		workbooks[name] = fixture(t, "../workbooks/"+name)
		c := readWorkbook(t, name)
		for i := range records {
			workbooks[fmt.Sprint(i, name)] = written(t, c, source.Stdio, without(i))
		}
	}
	sheets := recalculated(t, workbooks)
	equal(t, "a recalculated row", sheets["wrong.xlsx"][1], sheets["refs.xlsx"][1])
	lines := func(name string) (all []string) {
		for _, row := range sheets[name][1:] {
			all = append(all, strings.TrimRight(strings.Join(row, "|"), "|"))
		}
		return all
	}
	for _, name := range names {
		for i := range records {
			cleaned := fmt.Sprint(i, name)
			equal(t, cleaned, lines(cleaned), kept(lines(name), without(i)))
		}
	}
}
