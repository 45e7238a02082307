package corpus

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
)

// Options says how to read the inputs. The zero value reads each file as its
// extension says, on all cores.
type Options struct {
	Format   string // one of Formats; "" goes by extension, and is text for standard input
	Encoding string // "" is UTF-8, or UTF-16 with a byte-order mark
	Sheet    string // name or position; "" is the first sheet that holds a table

	Text   []string // columns to compare, by name or position; none means a well-known name
	ID     string   // the column that names a record
	Rank   string   // the column that Ranks orders the records by
	Header string   // "yes", "no", or "" to tell from the file and the columns asked for

	Agree Agreement

	Drops         bool // records may be dropped, so a file whose records may be misread is refused
	IsPool        bool // of --against
	NameFiles     bool // ids that are numbers follow the file's path even for one file
	KeepMalformed bool // pass malformed records through instead of failing
	Threads       int
	Stdin         io.Reader

	cellsOnly bool // the text is not compared, so a part of it is better than none
}

// A UsageError is a wrong flag value or combination, as opposed to a fault in
// the files.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usagef(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}

// checked returns the options with their defaults filled in.
func (o Options) checked() (Options, error) {
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	if o.Format != "" && formatNamed(o.Format) == nil {
		return o, usagef("--format %q is not one of %s", o.Format, strings.Join(Formats(), ", "))
	}
	if o.Header != "" && o.Header != "yes" && o.Header != "no" {
		return o, usagef("--header is yes or no, not %q", o.Header)
	}
	if slices.Contains(o.Text, "") {
		return o, usagef("--text names an empty column")
	}
	if slices.Contains(o.Agree.Columns, "") || slices.Contains(o.Agree.Disregard, "") {
		return o, usagef("--agree or --disregard names an empty column")
	}
	if !o.Agree.Auto() && len(o.Agree.Disregard) > 0 {
		return o, usagef("--disregard takes columns out of --agree auto; with another --agree, leave it out")
	}
	_, err := encodingNamed(o.Encoding)
	return o, err
}

// apply refuses a flag that none of the inputs would heed: ignoring --text
// would compare something other than what was asked for.
func (o Options) apply(inputs []input) error {
	var all traits
	for _, in := range inputs {
		all |= in.format.traits
		if o.Rank != "" && !in.format.has(hasColumns) {
			return usagef("--keep names a column, but %s is read as %s and has none; --format names another format", in.name(), in.format.name)
		}
	}
	for _, flag := range []struct {
		name  string
		given bool
		needs traits
	}{
		{"--text", len(o.Text) > 0, hasColumns},
		{"--id", o.ID != "", hasColumns},
		{"--header yes", o.Header == "yes", hasColumns},
		{"--sheet", o.Sheet != "", hasSheets},
	} {
		if flag.given && all&flag.needs == 0 {
			return usagef("%s does not apply to %s, which is read as %s; --format names another format",
				flag.name, inputs[0].name(), inputs[0].format.name)
		}
	}
	return nil
}
