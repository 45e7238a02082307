package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/neardup/neardup/internal/corpus/source/docx"
)

// WordExtension is that of the documents which are read as their text.
const WordExtension = ".docx"

// IsWord goes by the path's extension, under any compression.
func IsWord(path string) bool {
	if CompressionOf(path) != nil {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return strings.EqualFold(filepath.Ext(path), WordExtension)
}

// holdsWord looks at the contents if there is no extension, as with a pipe.
func (f *File) holdsWord() bool {
	if filepath.Ext(f.Path) != "" {
		return IsWord(f.Path)
	}
	start, _ := f.start() // what is wrong is left for reading to report
	return bytes.HasPrefix(start, []byte("PK\x03\x04")) && docx.IsDocument(f.Reader(), int64(f.Length))
}

// extractWord makes the text of a document the contents.
func (f *File) extractWord(ctx context.Context) error {
	start, err := f.start()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")) {
		return Unreadable(f.Path,
			errors.New("it has a password or is in the old .doc format; save it as .docx without one"))
	}
	limits := docx.Limits{
		Unpacked:  UnpackedLimit(f.Length),
		CheckRoom: func(bytes int64) error { return AsAccessError(f.CheckRoom(bytes)) },
	}
	document, done := f.Reader(), make(chan struct{})
	r, w := io.Pipe()
	go func() {
		defer close(done)
		w.CloseWithError(docx.WriteText(ctx, w, document, document.Size(), limits))
	}()
	err = f.replace(&stream{ctx: ctx, r: r, limit: limits.Unpacked, input: f.Input})
	r.Close()
	<-done
	f.FromWord = true
	switch {
	case errors.Is(err, docx.ErrImported):
		return Unreadable(f.Path, err)
	case errors.Is(err, docx.ErrTooLarge):
		err = ErrUnpacked
	}
	return f.damagedAs("docx", err)
}
