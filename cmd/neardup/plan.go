package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/report"
)

func planCommand() *cobra.Command {
	var j job
	cmd := &cobra.Command{
		Use:   "plan [INPUT...]",
		Short: "Show the banding, the chance of finding a pair, and the expected cost",
		Long: `Draw the chance that a pair is found against its similarity. Given input, plan
as a run would, estimate its time and memory from a sample, and show a real pair
at each level of similarity, so that you can pick a threshold by looking.`,
		Example: "  neardup plan pool.txt\n  neardup plan --bands 16 --rows 8",
		RunE:    func(cmd *cobra.Command, args []string) error { return plan(cmd.Context(), &j, args) },
	}
	j.addFlags(cmd)
	return cmd
}

func forecast(ctx context.Context, j *job) (*engine.Forecast, error) {
	p, stop := j.showProgress(ctx)
	defer stop()
	if err := j.readWhole(ctx, p); err != nil {
		return nil, err
	}
	options := j.options
	options.Progress = p.set
	return engine.Plan(ctx, j.loaded, options)
}

func plan(ctx context.Context, j *job, paths []string) (err error) {
	var f *engine.Forecast
	if len(paths) == 0 {
		f, err = engine.Plan(ctx, nil, j.options)
		if err == nil {
			j.options.Preset = f.Settings.Preset // not chosen by any length
		}
	} else if err = j.find(paths); err == nil {
		f, err = forecast(ctx, j)
	}
	if err != nil {
		return err
	}

	var page strings.Builder
	fmt.Fprintf(&page, "Settings: %s.\nRecall: %s.\n", describeMatch(j.options, f.Settings), describeSearch(f.Settings))
	if s := f.Settings; s.Method != engine.Exact {
		fmt.Fprintf(&page, "Half-way point: a pair at %.2f is found half of the time.\n\n", minhash.Banding{Bands: s.Bands, Rows: s.Rows}.HalfWay())
		drawCurve(&page, s)
	}
	if len(f.Histogram) > 0 {
		fmt.Fprintf(&page, "\nExpected for %s, %s of them copies: about %s on %s, and %s.\n",
			count(j.records.Len(), "record"), number(f.Copies), duration(j.readTime+f.Time), count(f.Settings.Threads, "thread"), mebibytes(f.Memory))
		drawHistogram(&page, j, f)
	}
	if len(paths) == 0 {
		page.WriteString("\nName an input to plan for its data, and to see its pairs.\n")
	} else {
		for _, note := range j.notes {
			say("%s", note)
		}
	}
	_, err = os.Stdout.WriteString(page.String())
	return err
}

func drawCurve(page *strings.Builder, s engine.Settings) {
	const width, height = 50, 10
	threshold := int(math.Round(s.Threshold * width))
	page.WriteString("chance\n")
	for y := height; y >= 0; y-- {
		row := []byte(strings.Repeat(" ", width+1))
		row[threshold] = ':'
		for x := range row {
			// A steep stretch is drawn down to where the column before it ended.
			level := func(x int) int { return int(math.Round(s.Chance(float64(max(x, 0))/width) * height)) }
			if y == level(x) || level(x-1) < y && y < level(x) {
				row[x] = '*'
			}
		}
		fmt.Fprintf(page, "  %.1f |%s\n", float64(y)/height, strings.TrimRight(string(row), " "))
	}
	fmt.Fprintf(page, "      +%s\n      ", strings.Repeat("-", width+1))
	for x := 0; x <= width; x += 5 {
		fmt.Fprintf(page, "%.1f  ", float64(x)/width)
	}
	fmt.Fprintf(page, "similarity\n%*s threshold %v\n", 8+threshold, "^", s.Threshold)
}

func drawHistogram(page *strings.Builder, j *job, f *engine.Forecast) {
	const longestBar, longestExample = 30, 60
	if f.Sampled < 1 {
		fmt.Fprintf(page, "\nPairs by similarity, copies aside, estimated from %.2g%% of the texts:\n", 100*f.Sampled)
	} else {
		page.WriteString("\nPairs by similarity, copies aside:\n")
	}
	var most int64 = 1
	for _, step := range f.Histogram {
		most = max(most, step.Pairs)
	}
	for _, step := range f.Histogram {
		bar := strings.Repeat("#", int((step.Pairs*longestBar+most-1)/most))
		fmt.Fprintf(page, "\n%s\n", strings.TrimRight(fmt.Sprintf("%.1f to %.1f %14s  %s", step.From, step.From+0.1, number(step.Pairs), bar), " "))
		if step.Pairs > 0 {
			a, b := difference.Excerpts(j.loaded.Text(step.Example.A), j.loaded.Text(step.Example.B), longestExample)
			fmt.Fprintf(page, "  %.3f  %s\n         %s\n", step.Example.Similarity, report.Printable(a), report.Printable(b))
		}
	}
}
