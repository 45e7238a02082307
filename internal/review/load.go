package review

import (
	"cmp"
	"context"
	"runtime"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/report/companion"
)

// Load reads the companion of a report. It also settles which file takes the
// decisions, if none is named, and checks that it may: it must be neither the report nor a sheet made of it.
func Load(
	ctx context.Context, reportPath, named, sheetPath string,
) (_ *companion.File, decisionsPath string, _ error) {
	file, err := companion.Read(ctx, reportPath, runtime.GOMAXPROCS(0))
	if err != nil {
		return nil, "", err
	}
	path := cmp.Or(named, file.DecisionsPath(reportPath))
	if publish.IsStream(path) {
		return nil, "", option.Errorf("%s needs a file that lasts, not the pipe or device %s", option.Decisions, path)
	}
	checked, err := publish.Prepare([]string{path}, publish.Options{Inputs: []string{reportPath, sheetPath, file.Path}})
	if err != nil {
		return nil, "", err
	}
	checked.Abort()
	return file, path, nil
}
