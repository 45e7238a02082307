package source

import (
	"errors"
	"fmt"

	"github.com/neardup/neardup/internal/base/option"
)

// The limits on input, as docs/files.md states them.
const (
	MaxRecordBytes = 128 << 20
	MaxColumns     = 16_384
	MaxNesting     = 1000
	// An archive may unpack to either of these, whichever is more.
	maxUnpackedBytes = 512 << 20
	maxUnpackedRatio = 100
)

// The errors for input that is over a limit, or is no text. WithAdvice adds the
// remedies that name an option.
var (
	ErrLongRecord = errors.New("the record is longer than the limit of 128 MiB")
	ErrDeep       = errors.New("the record is nested deeper than the limit of 1,000 levels")
	ErrNotUTF8    = errors.New("the text is not valid UTF-8")
	ErrUnpacked   = errors.New("it unpacks to more than the limit of 512 MiB and 100 times its size; " +
		"if that is right, split it or store it uncompressed")
)

// UnpackedLimit is the most that an archive of so many bytes may unpack to.
func UnpackedLimit(packed int) int64 {
	return max(maxUnpackedBytes, maxUnpackedRatio*int64(packed))
}

// WithAdvice adds to an error the option that may mend it for this input.
func (in Input) WithAdvice(err error) error {
	switch {
	case errors.Is(err, ErrLongRecord):
		return fmt.Errorf("%w; split it, or check %s", err, in.flag(option.Format))
	case errors.Is(err, ErrNotUTF8):
		return fmt.Errorf("%w; if the file is in another encoding, name it, as in %s gb18030",
			err, in.flag(option.Encoding))
	}
	return err
}
