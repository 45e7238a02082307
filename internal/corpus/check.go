package corpus

import (
	"runtime"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/source"
)

// checkOptions returns the options with their defaults filled in.
func checkOptions(o Options) (Options, error) {
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	switch {
	case o.Format != "" && formatNamed(o.Format) == nil:
		return o, option.Errorf("%s %q is not one of %s",
			o.Flag(option.Format), o.Format, strings.Join(Formats(), ", "))
	case o.Header != "" && o.Header != "yes" && o.Header != "no":
		return o, option.Errorf("%s is yes or no, not %q", o.Flag(option.Header), o.Header)
	case slices.Contains(o.Text, ""):
		return o, option.Errorf("%s names an empty column", o.Flag(option.Text))
	case slices.Contains(o.Agree.Columns, "") || slices.Contains(o.Agree.Disregard, ""):
		return o, option.Errorf("%s or %s names an empty column", option.Agree, option.Disregard)
	case !o.Agree.Auto() && len(o.Agree.Disregard) > 0:
		return o, option.Errorf("%s takes columns out of %s auto; with another %[2]s, leave it out",
			option.Disregard, option.Agree)
	}
	return o, source.CheckEncoding(o)
}

// checkHeeded refuses an option that none of the inputs would heed: ignoring
// --text would compare something other than what was asked for.
func checkHeeded(o Options, inputs []input) error {
	var hasColumns, hasSheets bool
	for _, in := range inputs {
		hasColumns = hasColumns || in.Kind.HasColumns
		hasSheets = hasSheets || in.format.HasSheets
		if o.Rank != "" && !in.Kind.HasColumns {
			return option.Errorf("%s names a column, but %s is read as %s and has none; %s names another format",
				option.Keep, in.Name(), in.Kind.Name, o.Flag(option.Format))
		}
	}
	var ignored string
	switch {
	case len(o.Text) > 0 && !hasColumns:
		ignored = o.Flag(option.Text).String()
	case o.ID != "" && !hasColumns:
		ignored = o.Flag(option.ID).String()
	case o.Header == "yes" && !hasColumns:
		ignored = o.Flag(option.Header).String() + " yes"
	case o.Sheet != "" && !hasSheets:
		ignored = o.Flag(option.Sheet).String()
	default:
		return nil
	}
	return option.Errorf("%s does not apply to %s, which is read as %s; %s names another format",
		ignored, inputs[0].Name(), inputs[0].Kind.Name, o.Flag(option.Format))
}
