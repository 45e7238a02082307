package work

import "os"

const temporaryPrefix = "temporary-"

// Scratch is a file for one process. If that is killed, the next run deletes it.
type Scratch struct {
	folder *Folder
	file   *os.File
}

// Scratch creates an empty one.
func (f *Folder) Scratch() (*Scratch, error) {
	file, err := os.CreateTemp(f.path, temporaryPrefix)
	if err != nil {
		return nil, f.cannotWrite(err)
	}
	return &Scratch{f, file}, nil
}

// WriteAt implements io.WriterAt. Its errors tell the user what to do.
func (s *Scratch) WriteAt(p []byte, offset int64) (int, error) {
	n, err := s.file.WriteAt(p, offset)
	return n, s.folder.cannotWrite(err)
}

// ReadAt implements io.ReaderAt.
func (s *Scratch) ReadAt(p []byte, offset int64) (int, error) { return s.file.ReadAt(p, offset) }

// File is for mapping the contents.
func (s *Scratch) File() *os.File { return s.file }

// Close deletes the file.
func (s *Scratch) Close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}
