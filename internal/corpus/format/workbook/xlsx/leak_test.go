package xlsx

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const markedRows = 8

// markedParts has each part of a workbook as its start, what each row adds, and
// its end. In what a row adds, {row} is its number, {i} one less, and @ its marker.
var markedParts = map[string][]string{
	ownPart: {
		`<worksheet><sheetData>`,
		`<row><c t="s"><v>{i}</v></c><c t="inlineStr"><is><t>@inline</t></is></c>` +
			`<c t="str"><f>_xlfn.DISPIMG("@id",1)</f><v>=DISPIMG("@id",1)</v></c>` +
			`<c t="e" vm="{row}"><v>#VALUE!</v></c>` +
			`<c t="str"><f>HYPERLINK("@address","see")</f><v>see</v></c></row>`,
		`</sheetData><autoFilter ref="A1:E8"><filterColumn><filters>`, `<filter val="@inline"/>`,
		`</filters></filterColumn></autoFilter><dataValidations>`, `<dataValidation sqref="A{row}" prompt="@prompt"/>`,
		`</dataValidations><hyperlinks>`, `<hyperlink ref="A{row}" r:id="link{row}" tooltip="@tip"/>`,
		`</hyperlinks><oleObjects>`, `<oleObject shapeId="{row}" r:id="object{row}"/>`, `</oleObjects></worksheet>`,
	},
	otherPart: {
		`<worksheet><sheetData><row>`, `<c t="str"><f>INDEX(S!A:A,{row})</f><v>@stale result</v></c>`,
		`</row></sheetData></worksheet>`,
	},
	"xl/strings.xml": {`<sst>`, `<si><t>@string</t><rPh><t>@reading</t></rPh></si>`, `</sst>`},
	"xl/drawing.xml": {
		`<wsDr>`,
		`<oneCellAnchor><from><row>{i}</row></from>` +
			`<pic descr="@alt"><blip r:embed="picture{row}"/></pic></oneCellAnchor>` +
			`<oneCellAnchor><from><row>{i}</row></from><sp><p><t>@box</t></p></sp></oneCellAnchor>`,
		`</wsDr>`,
	},
	"xl/shapes.vml": {
		`<xml>`,
		`<shape alt="@note box"><ClientData ObjectType="Note"><Row>{i}</Row></ClientData></shape>` +
			`<shape id="_x0000_s{row}"><textbox>@old box<br></textbox>` +
			`<ClientData><Anchor>0,0,{i},0,1,0,{i},9</Anchor></ClientData></shape>`,
		`</xml>`,
	},
	"xl/comments.xml": {
		`<comments><authors>`, `<author>@author</author>`,
		`</authors><commentList>`, `<comment ref="A{row}" authorId="{i}"><text><t>@comment</t></text></comment>`,
		`</commentList></comments>`,
	},
	"xl/threads.xml": {
		`<all>`, `<threadedComment ref="B{row}" personId="{row}"><text>@thread</text></threadedComment>`, `</all>`,
	},
	"xl/people.xml": {`<personList>`, `<person id="{row}" displayName="@person"/>`, `</personList>`},
	"xl/cellimages.xml": {
		`<cellImages>`,
		`<cellImage><pic><nvPicPr><cNvPr name="@id"/></nvPicPr><blipFill><blip r:embed="wps{row}"/></blipFill></pic>` +
			`</cellImage>`,
		`</cellImages>`,
	},
	"xl/metadata.xml": {
		`<metadata><metadataTypes><metadataType name="XLRICHVALUE"/></metadataTypes>` +
			`<futureMetadata name="XLRICHVALUE">`,
		`<bk><extLst><ext><rvb i="{i}"/></ext></extLst></bk>`,
		`</futureMetadata><valueMetadata>`, `<bk><rc t="1" v="{i}"/></bk>`, `</valueMetadata></metadata>`,
	},
	"xl/values.xml": {`<rvData>`, `<rv s="0"><v>{i}</v><v>@rich alt</v></rv>`, `</rvData>`},
	"xl/rich.xml":   {`<richValueRels>`, `<rel r:id="rich{row}"/>`, `</richValueRels>`},
	"xl/shape.xml":  {`<all><s t="_localImage"><k n="_rvRel:LocalImageIdentifier"/><k n="Text"/></s></all>`},
	"xl/chart.xml":  {`<cat><strRef><f>S!A1:A8</f><strCache>`, `<v>@stale chart</v>`, `</strCache></strRef></cat>`},
	"xl/cache.xml": {
		`<pivotCacheDefinition><worksheetSource sheet="S" ref="A1:B8"/><sharedItems>`, `<s v="@stale item"/>`,
		`</sharedItems></pivotCacheDefinition>`,
	},
	"xl/records.xml":  {`<all>`, `<s v="@stale record"/>`, `</all>`},
	"xl/history.xml":  {`<all>`, `<t>@stale revision</t>`, `</all>`},
	"xl/orphan.png":   {``, `@stale orphan`},
	"docprops/t.jpeg": {``, `@stale thumbnail`},
	"docprops/app.xml": {
		`<Properties><HLinks>`, `<lpwstr>@stale link</lpwstr>`, `</HLinks></Properties>`,
	},
}

func marker(row int) string { return fmt.Sprintf("MARK%d.", row) }

// markedSample has a row's marker in every place where a row can leave something.
func markedSample() sample {
	s := newSample()
	for name, pieces := range markedParts {
		s[name] = ""
		for k, piece := range pieces {
			if k%2 == 0 {
				s[name] += piece
				continue
			}
			for row := 1; row <= markedRows; row++ {
				forRow := strings.NewReplacer("{row}", fmt.Sprint(row), "{i}", fmt.Sprint(row-1), "@", marker(row))
				s[name] += forRow.Replace(piece)
			}
		}
	}
	for _, l := range [][3]string{
		{"", "thumbnail", "docprops/t.jpeg"}, {"", "extended-properties", "docprops/app.xml"},
		{mainPart, "sharedStrings", "xl/strings.xml"}, {mainPart, "person", "xl/people.xml"},
		{mainPart, "sheetMetadata", "xl/metadata.xml"}, {mainPart, "rdRichValue", "xl/values.xml"},
		{mainPart, "richValueRel", "xl/rich.xml"}, {mainPart, "rdRichValueStructure", "xl/shape.xml"},
		{mainPart, "revisionHeaders", "xl/history.xml"}, {mainPart, "pivotCacheDefinition", "xl/cache.xml"},
		{"xl/cache.xml", "pivotCacheRecords", "xl/records.xml"}, {"xl/drawing.xml", "chart", "xl/chart.xml"},
		{ownPart, "drawing", "xl/drawing.xml"}, {ownPart, "vmlDrawing", "xl/shapes.vml"},
		{ownPart, "comments", "xl/comments.xml"}, {ownPart, "threadedComment", "xl/threads.xml"},
	} {
		s.link(l[0], l[1], l[1], l[2], "")
	}
	for row := 1; row <= markedRows; row++ {
		for kind, from := range map[string]string{
			"picture": "xl/drawing.xml", "wps": "xl/cellimages.xml", "rich": "xl/rich.xml", "object": ownPart,
		} {
			id := fmt.Sprint(kind, row)
			s.link(from, id, "image", "xl/media/"+id, marker(row)+kind+" bytes")
		}
		s.link(ownPart, fmt.Sprint("link", row), "hyperlink", marker(row)+"target", "")
	}
	return s
}

func TestRemovedRowsLeaveNothing(t *testing.T) {
	s := markedSample()
	input := s.edited(t, Edit{})
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 40 {
		removed := random.Perm(markedRows - 1)[:1+round%(markedRows-1)]
		for i := range removed {
			removed[i] += 2 // below the header
		}
		slices.Sort(removed)
		output := s.edited(t, Edit{Removed: removed, Extract: round%2 == 1})
		for row := 1; row <= markedRows; row++ {
			got := strings.Count(output, marker(row))
			least := strings.Count(input, marker(row)) - strings.Count(input, marker(row)+"stale")
			if shift(removed).removes(row) && got > 0 || !shift(removed).removes(row) && got < least {
				t.Fatalf("without the rows %v, row %d has %d of its %d markers:\n%s", removed, row, got, least, output)
			}
		}
	}
}

func TestRowsTellOfTheirPicturesAndComments(t *testing.T) {
	row := markedSample().read(t).TakeValues()[2]
	picture := func(kind string) string { return pictureValue(digest([]byte(marker(3) + kind + " bytes"))) }
	object := strings.Replace(picture("object"), "picture", "object", 1)
	for _, test := range [][2]string{
		{row.Cell(0).Link, "/MARK3.target"},
		{row.Cell(2).Value, picture("wps")},
		{row.Cell(3).Value, picture("rich")},
		{row.Cell(4).Link, "MARK3.address"},
		{row.Pictures, picture("picture") + "\nMARK3.box\nMARK3.old box " + object},
		{row.Comments, "MARK3.comment\nMARK3.thread"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestCopiesOutsideOfRows(t *testing.T) {
	const drawing = "xl/drawing.xml"
	art := func(id string) string {
		return `<graphicData uri="x/diagram"><relIds r:dm="` + id + `"/></graphicData>`
	}
	diagrams := newSample().drawing(anchored(4, 4, art("gone")) + anchored(5, 5, art("kept")))
	for _, id := range []string{"gone", "kept"} {
		diagrams.link(drawing, id, "diagramData", "xl/"+id+".xml", `<data><ext relId="`+id+`2"/></data>`).
			link(drawing, id+"2", "diagramDrawing", "xl/"+id+"2.xml", "<t>"+id+" art</t>")
	}
	button := func(row int) sample {
		twin := anchored(1, 1, `<sp><nvSpPr><cNvPr id="1001" descr="label"/></nvSpPr></sp>`)
		return newSample().drawing("<AlternateContent><Choice>"+twin+"</Choice></AlternateContent>").
			add(ownPart, `<control shapeId="1001">`+anchored(row, row, "")+`</control>`)
	}
	filter := func(condition string) sample {
		return newSample().add(ownPart, `<autoFilter ref="A1:B6"><filterColumn><customFilters>`+
			`<customFilter `+condition+`/></customFilters></filterColumn></autoFilter>`)
	}
	formats := newSample().cell(4, `<c s="1"/><c s="2"/><c s="3"/>`).below(`<c s="2"/>`).
		add(ownPart, `<cols><col style="3"/></cols>`).
		link(mainPart, "s", "styles", "xl/styles.xml", `<styleSheet><numFmts count="3">`+
			`<numFmt numFmtId="164" formatCode="secret"/><numFmt numFmtId="165" formatCode="of a cell"/>`+
			`<numFmt numFmtId="166" formatCode="of a column"/></numFmts>`+
			`<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>`)
	ruleFormats := newSample().
		add(ownPart, `<conditionalFormatting sqref="A4"><cfRule dxfId="0"/></conditionalFormatting>`+
			`<conditionalFormatting sqref="A5"><cfRule dxfId="1"/></conditionalFormatting>`).
		link(mainPart, "s", "styles", "xl/styles.xml", `<styleSheet>`+
			`<numFmts><numFmt numFmtId="164" formatCode="secret"/></numFmts>`+
			`<dxfs><dxf><numFmt numFmtId="164" formatCode="secret"/></dxf>`+
			`<dxf><numFmt formatCode="of a rule"/></dxf></dxfs></styleSheet>`)
	runTrials(t, Edit{},
		try("SmartArt", diagrams, "-gone", "kept art"),
		try("twin of a control that goes", button(4), "-label"),
		try("twin of a control that stays", button(5), "label"),
		try("filter on a text", filter(`operator="notEqual" val="*TEXT 4*"`), "-TEXT 4", "-filterColumn"),
		try("filter on a kept text", filter(`val="text 5"`), `val="text 5"`),
		try("filter with a limit", filter(`operator="lessThan" val="4"`), `val="4"`),
		try("list of names",
			newSample().name("secret", "S!$A$4").link("", "p", "extended-properties", "docprops/app.xml",
				`<Properties><TitlesOfParts>secret</TitlesOfParts></Properties>`), "-secret"),
		try("number formats of rules", ruleFormats, "-secret", "of a rule"),
		try("number formats", formats, "-secret", "-164", `count="2"`, "of a cell", "of a column"),
	)
}
