package corpus

import (
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/corpus/store"
)

// These come from the packages beneath, so that callers need import only this one.
type (
	// Options says how to read the inputs.
	Options = reading.Options
	// Agreement says which columns must agree for a record to be dropped.
	Agreement = reading.Agreement
	// A Selection tells a writer about the records from one up to another.
	Selection = format.Selection
	// Selected answers for the records of one range.
	Selected = format.Selected
	// Records are some records that have been fetched from a Stored.
	Records = store.Records
	// Parts says what to fetch of each record.
	Parts = store.Parts
)

// ErrTooLarge says that records take more bytes than the caller has allowed.
var ErrTooLarge = source.ErrTooLarge
