// Package reading has the options that say how files are read, for every layer of corpus.
package reading

import (
	"io"

	"github.com/neardup/neardup/internal/base/option"
)

// Options says how to read the inputs. The zero value reads each file as its
// extension says, on all cores.
type Options struct {
	Format   string // one of Formats; "" goes by extension, and is text for standard input
	Encoding string // "" is UTF-8, or UTF-16 with a byte-order mark
	Sheet    string // name, position or AllSheets; "" is the first sheet that holds a table

	Text   []string // columns to compare, by name or position; none means a well-known name
	ID     string   // the column that names a record
	Rank   string   // the column that Ranks orders the records by
	Weight string   // the column that says how often a record counts; a file may lack it
	Header string   // "yes", "no", or "" to tell from the file and the columns asked for

	Agree Agreement

	// OwnSuffixes end the names of the program's own files, which are passed over in
	// a folder. One that starts with a slash is a whole name.
	OwnSuffixes []string
	// CompanionSuffix ends the name of a file that lies beside a report, whose name
	// is the rest. Both are passed over in a folder.
	CompanionSuffix string

	Drops         bool // records may be dropped, so a file whose records may be misread is refused
	IsPool        bool // the inputs are matched against these files
	IsAlone       bool // the pool has no inputs beside it, and so takes the flags that they would
	WholeRows     bool // every cell is kept, so that the records can be written in another format
	NameFiles     bool // ids that are numbers follow the file's path even for one file
	KeepMalformed bool // pass malformed records through instead of failing
	Threads       int
	Stdin         io.Reader

	// EveryField makes the text of all that a record says, or of all that the columns of Text say.
	// Each string is a field of it, and there is no content.
	EveryField bool
	// IsTest says that each record is a test item, of which only the question and its options count.
	IsTest bool
	// Reduce, unless nil, appends what is kept in place of a text. It is called from many
	// goroutines as the records are parsed, maybe more than once for each.
	Reduce func(dst []byte, text string) []byte

	CellsOnly bool // set by ReadColumns: the text is not compared, so a part of it is better than none
}

// TakesAll reports whether the text has every column, so that none has to be chosen.
func (o Options) TakesAll() bool { return o.EveryField && len(o.Text) == 0 }

// Flag returns the option that a message should recommend for these files. It is
// for the options that have a twin for the pool.
func (o Options) Flag(name option.Name) option.Name {
	if o.IsPool && !o.IsAlone {
		return name.ForPool()
	}
	return name
}

// Agreement says which columns are content: those that must agree for a record to be
// dropped. The zero value takes all but the compared ones and the evident bookkeeping.
type Agreement struct {
	None      bool
	Columns   []string // if any, just these
	Disregard []string // passed over, where no Columns are given
}

// Auto reports whether the columns are left to be found.
func (a Agreement) Auto() bool { return !a.None && len(a.Columns) == 0 }

// AllSheets is the Options.Sheet that reads every sheet of a workbook.
const AllSheets = "all"
