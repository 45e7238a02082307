package xlsx

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zip"
)

// Cells keep their texts and pictures in lists that all sheets share. This file
// takes out of those lists what no cell uses any more. Entries that go by their
// place in a list are blanked, not removed, so that no cell has to change.

// A usage is what the cells that are written refer to.
type usage struct {
	strings []atomic.Bool
	styles  styleSet

	lock       sync.Mutex
	pictures   map[string]bool // by WPS's ids
	richValues map[int]bool
}

func (u *usage) start(strings int) {
	u.strings = make([]atomic.Bool, strings)
	u.styles = make(styleSet, mostStyles)
	u.pictures, u.richValues = map[string]bool{}, map[int]bool{}
}

// note is called on all cores, and does nothing before start.
func (u *usage) note(w *Workbook, row *element) {
	if u.pictures == nil {
		return
	}
	u.styles.note(row)
	for _, c := range row.children {
		text := c.find("v").content()
		switch c.attr("t") {
		case "s":
			if i, ok := w.sharedIndex(text); ok {
				u.strings[i].Store(true)
				text = w.shared[i].text
			}
		case "inlineStr":
			text = c.find("is").content()
		}
		ids := slices.Concat(pictureIDsIn(text), pictureIDsIn(c.find("f").content()))
		if len(ids) == 0 && c.attr("vm") == "" {
			continue
		}
		u.lock.Lock()
		u.richValues[c.number("vm")] = true
		for _, id := range ids {
			u.pictures[id] = true
		}
		u.lock.Unlock()
	}
}

// pictureIDsIn returns all strings of a formula that calls DISPIMG, since any may be an id.
func pictureIDsIn(formula string) (ids []string) {
	if !strings.Contains(formula, "DISPIMG(") {
		return nil
	}
	for _, t := range tokenize(formula) {
		if t.kind == stringToken {
			ids = append(ids, unquote(t.text))
		}
	}
	return ids
}

// writeStrings writes the shared strings, with an empty one for each that is not used.
func (r *rewrite) writeStrings(out *zip.Writer) error {
	name := partOf(r.book.links, "sharedStrings")
	if r.book.parts[name] == nil {
		return nil
	}
	l, err := r.book.cut(name, "sst", "si")
	if err != nil {
		return err
	}
	frame, err := parse(l.frame)
	if err != nil {
		return err
	}
	list := frame.find("sst")
	list.set("count", "") // of the cells that use them
	list.set("uniqueCount", "")
	blank := list.like("si", list.like("t")).appendTo(nil)
	w, err := r.create(out, name)
	if err != nil {
		return err
	}
	return r.writeList(w, frame, list, len(l.pieces), func(k int, buf []byte) ([]byte, error) {
		for i := r.book.sharedPieces[k]; i < r.book.sharedPieces[k+1]; i++ {
			if s := r.book.shared[i]; r.used.strings[i].Load() {
				buf = append(buf, l.pieces[k][s.from:s.to]...)
			} else {
				buf = append(buf, blank...)
			}
		}
		return buf, nil
	})
}

func (r *rewrite) forgetCellImages() {
	r.discardAll(r.book.cellImagesPart(), func(e *element) bool {
		return e.is("cellImage") && !r.used.pictures[cellImageID(e)]
	})
}

// forgetRichValues is for Excel's pictures in cells.
func (r *rewrite) forgetRichValues() {
	rich, err := r.book.richValues()
	r.fail(err)
	if err != nil || len(rich.items) == 0 {
		return
	}
	used := map[*element]bool{}
	for vm := range r.used.richValues {
		value := rich.value(vm)
		_, entry := rich.picture(value)
		used[value], used[entry] = true, true
	}
	isUsed := func(e *element) bool { return used[e] }
	if !slices.ContainsFunc(rich.items, isUsed) {
		r.dropRichValues()
		return
	}
	if slices.ContainsFunc(rich.shapes, isLinkedData) {
		r.checkLinkedData()
		return
	}
	for _, p := range []*part{rich.values, rich.local, rich.web} {
		changed := r.changeTree(p.name, p.root, func(*element) { overwriteUnused(p.top(), isUsed) })
		if changed {
			r.edited[p.name] = p.root.document()
		}
	}
}

// overwriteUnused makes the unused entries of a list copies of a used one,
// since they have no blank form. Without a used one, the list is emptied.
func overwriteUnused(list *element, isUsed func(*element) bool) {
	entries := list.elements()
	first := slices.IndexFunc(entries, isUsed)
	if first < 0 {
		list.children = nil
		return
	}
	for _, e := range entries {
		if !isUsed(e) && e.name == entries[first].name {
			*e = *entries[first]
		}
	}
}

// isLinkedData reports whether a rich value's structure is that of a stock, place
// or the like. Such values refer to each other, so none can be taken out.
func isLinkedData(structure *element) bool {
	return !slices.Contains([]string{"_localimage", "_webimage", "_error"}, strings.ToLower(structure.attr("t")))
}

func (r *rewrite) checkLinkedData() {
	for _, row := range r.ownCells() {
		for _, c := range row.Cells {
			if c.richValue > 0 && !r.used.richValues[int(c.richValue)] {
				r.fail(refusef("the cell %s is left out, but cannot be parted from the workbook's linked data types; "+
					"convert those to text", prefixOf(r.own.name)+cellAt(c.Column, row.Number).String()))
			}
		}
	}
}

func (r *rewrite) dropRichValues() {
	r.unlink(r.book.main, func(l link) bool {
		kind := strings.ToLower(l.kind)
		return strings.HasPrefix(kind, "rd") || strings.HasPrefix(kind, "rich")
	})
	r.discardAll(partOf(r.book.links, "sheetMetadata"), func(e *element) bool {
		return e.is("valueMetadata") || e.is("futureMetadata") && e.attr("name") == richValueType
	})
}

// forgetAuthors blanks those of a sheet's authors who have no comment left.
func forgetAuthors(comments *element) {
	used := map[string]bool{}
	for _, e := range comments.find("commentList").all("comment") {
		used[e.attr("authorId")] = true
	}
	for i, author := range comments.find("authors").all("author") {
		if !used[strconv.Itoa(i)] {
			author.children = nil
		}
	}
}

// forgetPeople removes those who are in no threaded comment any more.
func (r *rewrite) forgetPeople() {
	used := map[string]bool{}
	for _, name := range r.allOfKind("threadedComment") {
		for e := range r.read(name).descendants() {
			used[e.attr("personId")], used[e.attr("mentionpersonId")] = true, true
		}
	}
	r.discardAll(partOf(r.book.links, "person"), func(e *element) bool { return e.is("person") && !used[e.attr("id")] })
}

// forgetSummaries removes what tells of the cells as they were: the preview
// picture, the history of changes, the order of calculation and the lists of links and names.
func (r *rewrite) forgetSummaries() {
	for _, from := range []string{"", r.book.main} {
		r.unlink(from, func(l link) bool {
			return slices.Contains([]string{"thumbnail", "revisionHeaders", "usernames", "calcChain"}, l.kind)
		})
	}
	for _, name := range r.allOfKind("extended-properties", "custom-properties") {
		r.discardAll(name, func(e *element) bool {
			return e.is("HLinks") || e.attr("name") == "_PID_HLINKS" || e.is("TitlesOfParts") || e.is("HeadingPairs")
		})
	}
}
