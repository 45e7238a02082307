package xlsx

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A picture in a cell is kept in one of three ways. WPS has the formula
// DISPIMG("id",1), and lists the ids in a part of its own. Excel gives the cell
// the number of a "rich value". The formula IMAGE names an address.

var shownPicture = regexp.MustCompile(`^=?(?:_xlfn\.)?DISPIMG\("([^"]+)"[^()]*\)$`)

// pictureID returns the id in a DISPIMG formula or in its result, or "".
func pictureID(text string) string {
	if !strings.Contains(text, "DISPIMG") {
		return ""
	}
	match := shownPicture.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return ""
	}
	return match[1]
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:12])
}

func pictureValue(digest string) string { return "[picture " + digest + "]" }

// digestOf stands for what a link leads to: a part's bytes, or else the address.
func (w *Workbook) digestOf(l link) (string, error) {
	if w.parts[l.part] == nil {
		return digest([]byte(l.target)), nil
	}
	if w.digests[l.part] == "" {
		data, err := w.unpack(l.part)
		if err != nil {
			return "", err
		}
		w.digests[l.part] = digest(data)
	}
	return w.digests[l.part], nil
}

// cellImagesPart is where WPS lists its pictures. It finds them there without a link, too.
func (w *Workbook) cellImagesPart() string {
	return cmp.Or(partOf(w.links, "cellImage"), "xl/cellimages.xml")
}

func cellImageID(image *element) string { return image.find("pic", "nvPicPr", "cNvPr").attr("name") }

// cellImages returns the digests of WPS's pictures by their ids.
func (w *Workbook) cellImages() (map[string]string, error) {
	part, err := w.open(w.cellImagesPart())
	if err != nil {
		return nil, err
	}
	digests := map[string]string{}
	for _, image := range part.top().all("cellImage") {
		blip := image.find("pic", "blipFill", "blip")
		l, ok := part.links[cmp.Or(blip.attr("embed"), blip.attr("link"))]
		if !ok {
			continue
		}
		digests[cellImageID(image)], err = w.digestOf(l)
		if err != nil {
			return nil, err
		}
	}
	return digests, nil
}

// richValues are the parts that lead from a cell's vm attribute to a picture.
type richValues struct {
	metadata, values, structures *part
	local, web                   *part // the lists of pictures

	types, blocks, future, items, shapes []*element
}

const richValueType = "XLRICHVALUE"

func (w *Workbook) richValues() (*richValues, error) {
	r := new(richValues)
	parts := []**part{&r.metadata, &r.values, &r.structures, &r.local, &r.web}
	for i, kind := range []string{
		"sheetMetadata", "rdRichValue", "rdRichValueStructure", "richValueRel", "rdRichValueWebImage",
	} {
		var err error
		*parts[i], err = w.open(partOf(w.links, kind))
		if err != nil {
			return nil, err
		}
	}
	metadata := r.metadata.top()
	r.types = metadata.find("metadataTypes").all("metadataType")
	r.blocks = metadata.find("valueMetadata").all("bk")
	for _, future := range metadata.all("futureMetadata") {
		if future.attr("name") == richValueType {
			r.future = future.all("bk")
		}
	}
	r.items = r.values.top().all("rv")
	r.shapes = r.structures.top().all("s")
	return r, nil
}

// value returns the rich value of a cell's vm, which counts from 1.
func (r *richValues) value(vm int) *element {
	record := itemAt(r.blocks, strconv.Itoa(vm-1)).find("rc")
	if itemAt(r.types, strconv.Itoa(record.number("t")-1)).attr("name") != richValueType {
		return new(element)
	}
	return itemAt(r.items, itemAt(r.future, record.attr("v")).find("extLst", "ext", "rvb").attr("i"))
}

// picture returns the list that has a value's picture and its entry there, or nils.
func (r *richValues) picture(value *element) (*part, *element) {
	fields := value.all("v")
	for i, key := range itemAt(r.shapes, value.attr("s")).all("k") {
		index := itemAt(fields, strconv.Itoa(i)).content()
		switch key.attr("n") {
		case "_rvRel:LocalImageIdentifier":
			return r.local, itemAt(r.local.top().elements(), index)
		case "WebImageIdentifier":
			return r.web, itemAt(r.web.top().elements(), index)
		}
	}
	return nil, nil
}

// richPicture returns the digest of the picture of a cell's vm, or "".
func (w *Workbook) richPicture(r *richValues, vm int) (string, error) {
	list, entry := r.picture(r.value(vm))
	if list == nil {
		return "", nil
	}
	l, ok := list.links[cmp.Or(entry.attr("id"), entry.find("address").attr("id"))]
	if !ok {
		return "", nil
	}
	return w.digestOf(l)
}

// showPictures gives the cells that hold a picture its digest as their value.
func (g *Grid) showPictures() error {
	w := g.book
	ids, err := w.cellImages()
	if err != nil {
		return err
	}
	rich, err := w.richValues()
	if err != nil {
		return err
	}
	for _, row := range g.rows {
		for i := range row.Cells {
			c := &row.Cells[i]
			found := ""
			if id := pictureID(c.Value); id != "" {
				found = cmp.Or(ids[id], digest([]byte(id)))
			} else if c.richValue > 0 {
				found, err = w.richPicture(rich, int(c.richValue))
			}
			if err != nil {
				return err
			}
			if found != "" {
				c.show(found)
			}
		}
	}
	return nil
}

func (c *Cell) show(digest string) {
	c.Value, c.State, c.isNumber = pictureValue(digest), Stored, false
}

// readAddresses fills in what the formulas HYPERLINK and IMAGE point to.
func (g *Grid) readAddresses() {
	for _, f := range g.formulas {
		upper := strings.ToUpper(f.text)
		if !strings.Contains(upper, "HYPERLINK(") && !strings.Contains(upper, "IMAGE(") {
			continue
		}
		row := &g.rows[g.rowIndex(f.row)]
		i := slices.IndexFunc(row.Cells, func(c Cell) bool { return c.Column == f.column })
		if i < 0 {
			continue
		}
		c, tokens := &row.Cells[i], f.tokens()
		c.Link = spellOut(firstArgument(tokens, "HYPERLINK"), *row)
		// Within an IF, the result may be a text instead.
		isPicture := tokens[0].function() == "IMAGE" || c.State != Stored
		if source := firstArgument(tokens, "IMAGE"); source != nil && isPicture {
			c.show(digest([]byte(spellOut(source, *row))))
		}
	}
}
