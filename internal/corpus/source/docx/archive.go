package docx

import (
	"context"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"
)

// The errors for a document that is not damaged, and yet cannot be read.
var (
	ErrTooLarge = errors.New("the document unpacks to more than the limit")
	ErrImported = errors.New("a part of it is imported HTML or RTF; open it in Word and save it again as .docx")
)

// Limits bound what a document may cost.
type Limits struct {
	Unpacked  int64                   // the bytes of all parts
	CheckRoom func(bytes int64) error // fails unless so many bytes may be held
}

// An archive is the parts of a document.
type archive struct {
	ctx     context.Context
	limits  Limits
	parts   map[string]*zip.File // by their names in lower case
	digests map[string][]byte
	held    int64 // bytes of XML whose nodes are in memory
}

func openArchive(ctx context.Context, r io.ReaderAt, size int64, limits Limits) (*archive, error) {
	packed, err := zip.NewReader(r, size)
	if err != nil {
		return nil, err
	}
	a := &archive{ctx: ctx, limits: limits, parts: map[string]*zip.File{}, digests: map[string][]byte{}}
	left := uint64(limits.Unpacked)
	for _, part := range packed.File {
		// The zip library fails a part that is longer than it declares.
		if part.UncompressedSize64 > left {
			return nil, ErrTooLarge
		}
		left -= part.UncompressedSize64
		a.parts[partName("", part.Name)] = part
	}
	return a, nil
}

// partName resolves a name that may be relative to a folder.
func partName(folder, name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	if path.IsAbs(name) {
		folder = ""
	}
	return path.Join("/", folder, name)
}

// decode gives a part to read, and then checks the rest of it against its checksum.
func (a *archive) decode(name string, read func(*xml.Decoder) error) error {
	part := a.parts[name]
	if part == nil {
		return fmt.Errorf("it has no part %s", name)
	}
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	if err := read(xml.NewDecoder(meter{a, r})); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, r)
	return err
}

// tree returns the root of a part, or nil if there is no such part.
func (a *archive) tree(name string) (root *node, err error) {
	if a.parts[name] == nil {
		return nil, nil
	}
	err = a.decode(name, func(d *xml.Decoder) error {
		return eachChild(d, func(start xml.StartElement) error {
			root, err = readNode(d, start, 0)
			return err
		})
	})
	return root, err
}

// digest returns nil if there is no such part.
func (a *archive) digest(name string) ([]byte, error) {
	if a.parts[name] == nil || a.digests[name] != nil {
		return a.digests[name], nil
	}
	r, err := a.parts[name].Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, r); err != nil {
		return nil, err
	}
	a.digests[name] = hash.Sum(nil)
	return a.digests[name], nil
}

// A link leads from a part to another, or to an address.
type link struct {
	kind, target string
	isExternal   bool
}

// links has those of one part, by their ids.
type links map[string]link

func (a *archive) linksOf(name string) (links, error) {
	folder, base := path.Split(name)
	root, err := a.tree(path.Join(folder, "_rels", base+".rels"))
	all := links{}
	for _, n := range root.all("Relationship") {
		l := link{path.Base(n.attr("Type")), n.attr("Target"), n.attr("TargetMode") == "External"}
		if !l.isExternal {
			l.target = partName(folder, l.target)
		}
		all[n.attr("Id")] = l
	}
	return all, err
}

// to returns the part of a kind, or "". Of several it takes the same one each time.
func (all links) to(kind string) (name string) {
	for _, l := range all {
		if l.kind == kind {
			name = max(name, l.target)
		}
	}
	return name
}

// A meter stops reading XML whose nodes would not fit the memory.
type meter struct {
	*archive
	r io.Reader
}

func (m meter) Read(p []byte) (int, error) {
	const bytesPerByte = 4 // of nodes, for XML as Word writes it
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	if err := m.limits.CheckRoom(bytesPerByte * m.held); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p)
	m.held += int64(n)
	return n, err
}
