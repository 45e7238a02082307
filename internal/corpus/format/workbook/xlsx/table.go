package xlsx

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zip"
)

// MaxTableRows is how many rows fit below a header.
const MaxTableRows = lastRow - 1

// A Table is a new workbook of one sheet, with a frozen header and a filter.
type Table struct {
	Sheet   string
	Columns []Column
}

// A Column holds text, unless it is Numeric: then numbers, shown with six decimals.
type Column struct {
	Name    string
	Width   int
	Numeric bool
	IsWhole bool     // the numbers have no decimals to show
	Choices []string // for a drop-down list, without commas or quotes; other values may be typed too
}

// The places of the styles in tableStyles. With the text format, a cell stays
// text even after someone edits it.
const (
	wholeStyle  = `0`
	textStyle   = `1`
	numberStyle = `2`
	boldStyle   = `3`
)

func (c *Column) style() string {
	switch {
	case c.IsWhole:
		return wholeStyle
	case c.Numeric:
		return numberStyle
	}
	return textStyle
}

const (
	schemas       = "http://schemas.openxmlformats.org/"
	mainNamespace = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
	linkTypes     = schemas + "officeDocument/2006/relationships"
	linksStart    = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	contentTypes  = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	tableStyles = `<styleSheet` + mainNamespace + `>` +
		`<numFmts count="1"><numFmt numFmtId="164" formatCode="0.000000"/></numFmts>` +
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>` +
		`<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill>` +
		`<fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="4">` +
		`<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` +
		`<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
		`<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
		`<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>` +
		`</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

// Write writes the workbook. rows writes what AppendRow makes, n rows in order.
func (t *Table) Write(w io.Writer, n int, rows func(io.Writer) error) error {
	out := zip.NewWriter(w)
	var part io.Writer
	for _, p := range [...]struct{ name, text string }{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentTypes + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentTypes + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentTypes + `worksheet+xml"/></Types>`},
		{"_rels/.rels", linksStart +
			`<Relationship Id="rId1" Type="` + linkTypes + `/officeDocument" Target="xl/workbook.xml"/>` +
			`</Relationships>`},
		{"xl/_rels/workbook.xml.rels", linksStart +
			`<Relationship Id="rId1" Type="` + linkTypes + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + linkTypes + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook` + mainNamespace + ` xmlns:r="` + linkTypes + `">` +
			`<bookViews><workbookView/></bookViews>` +
			`<sheets><sheet name="` + string(appendEscaped(nil, t.Sheet)) + `" sheetId="1" r:id="rId1"/>` +
			`</sheets>` + t.filterName(n) + `</workbook>`},
		{"xl/styles.xml", tableStyles},
		{"xl/worksheets/sheet1.xml", t.sheetStart(n)}, // last, since the rows continue it
	} {
		var err error
		part, err = out.Create(p.name)
		if err == nil {
			_, err = io.WriteString(part, xml.Header+p.text)
		}
		if err != nil {
			return err
		}
	}
	if err := rows(part); err != nil {
		return err
	}
	if _, err := io.WriteString(part, t.sheetEnd(n)); err != nil {
		return err
	}
	return out.Close()
}

func (t *Table) sheetStart(rows int) string {
	var widths, header []byte
	for i, c := range t.Columns {
		widths = fmt.Appendf(widths, `<col min="%d" max="%[1]d" width="%d" style="%s" customWidth="1"/>`,
			i+1, c.Width, c.style())
		header = appendTextCell(header, cellAt(i, 1), boldStyle, c.Name)
	}
	return fmt.Sprintf(`<worksheet%s><dimension ref="A1:%s"/><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`+
		`<cols>%s</cols><sheetData><row r="1">%s</row>`,
		mainNamespace, cellAt(len(t.Columns)-1, rows+1), widths, header)
}

// filterName is the hidden name by which spreadsheets know the filter's range.
func (t *Table) filterName(rows int) string {
	lastColumn := strings.TrimSuffix(cellAt(len(t.Columns)-1, 1).String(), "1")
	return fmt.Sprintf(`<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">`+
		`'%s'!$A$1:$%s$%d</definedName></definedNames>`, appendEscaped(nil, t.Sheet), lastColumn, rows+1)
}

func (t *Table) sheetEnd(rows int) string {
	var lists []byte
	for i, c := range t.Columns {
		if c.Choices != nil && rows > 0 {
			lists = fmt.Appendf(lists,
				`<dataValidation type="list" allowBlank="1" sqref="%s:%s"><formula1>"%s"</formula1></dataValidation>`,
				cellAt(i, 2), cellAt(i, rows+1), appendEscaped(nil, strings.Join(c.Choices, ",")))
		}
	}
	end := fmt.Sprintf(`</sheetData><autoFilter ref="A1:%s"/>`, cellAt(len(t.Columns)-1, rows+1))
	if lists != nil {
		end += `<dataValidations>` + string(lists) + `</dataValidations>`
	}
	return end + `</worksheet>`
}

// AppendRow appends row i below the header. A string cell is never evaluated,
// so its text needs no guard.
func (t *Table) AppendRow(dst []byte, i int, values []string) ([]byte, error) {
	dst = fmt.Appendf(dst, `<row r="%d">`, i+2)
	for column, value := range values {
		at := cellAt(column, i+2)
		switch {
		case overfills(value):
			return dst, fmt.Errorf("a value of %s is longer than the 32,767 characters of an xlsx cell",
				t.Columns[column].Name)
		case value == "":
		case t.Columns[column].Numeric:
			dst = append(dst, `<c r="`+at.String()+`" s="`+t.Columns[column].style()+`"><v>`+value+`</v></c>`...)
		default:
			dst = appendTextCell(dst, at, textStyle, value)
		}
	}
	return append(dst, `</row>`...), nil
}

func appendTextCell(dst []byte, at area, style, text string) []byte {
	dst = append(dst, `<c r="`+at.String()+`" s="`+style+`" t="inlineStr"><is><t xml:space="preserve">`...)
	return append(appendEscaped(dst, text), `</t></is></c>`...)
}

func appendEscaped(dst []byte, text string) []byte {
	out := bytes.NewBuffer(dst)
	_ = xml.EscapeText(out, []byte(escape(text))) // a Buffer never fails
	return out.Bytes()
}
