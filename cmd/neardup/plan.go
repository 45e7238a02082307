package main

import (
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/difference"
)

func (a *app) planCommand() *cobra.Command {
	var spec job.Spec
	cmd := &cobra.Command{
		Use:   "plan [INPUT...]",
		Short: "Show the banding, the chance of finding a pair, and the expected cost",
		Long: `Draw the chance that a pair is found against its similarity. Given input, plan
as a run would, estimate its time and memory from a sample, and show a real pair
at each level of similarity, so that you can pick a threshold by looking.`,
		Example: "  neardup plan pool.txt\n  neardup plan --bands 16 --rows 8",
		RunE: func(cmd *cobra.Command, args []string) error {
			events := a.prepare(&spec, args)
			forecast, err := job.Plan(cmd.Context(), spec, events)
			if err != nil {
				return err
			}
			return printForecast(spec.Options, forecast)
		},
	}
	addJobFlags(cmd.Flags(), &spec)
	return cmd
}

func printForecast(options engine.Options, f job.Forecast) error {
	if f.Texts == nil {
		options.Preset = f.Settings.Preset // not chosen by any length
	}
	var page strings.Builder
	fmt.Fprintf(&page, "Settings: %s.\nRecall: %s.\n", describeMatch(options, f.Settings), describeSearch(f.Settings))
	if s := f.Settings; s.Method != engine.Exact {
		fmt.Fprintf(&page, "Half-way point: a pair at %.2f is found half of the time.\n\n",
			minhash.Banding{Bands: s.Bands, Rows: s.Rows}.HalfWay())
		drawCurve(&page, s)
	}
	if len(f.Histogram) > 0 {
		fmt.Fprintf(&page, "\nExpected for %s, %s of them copies: about %s on %s, and %s.\n",
			phrase.Count(f.Texts.Len(), "record"), phrase.Number(f.Copies), phrase.Duration(f.Time),
			phrase.Count(f.Settings.Threads, "thread"), mebibytes(f.Memory))
		drawHistogram(&page, f)
	}
	if f.Texts == nil {
		page.WriteString("\nName an input to plan for its data, and to see its pairs.\n")
	}
	for _, note := range f.Notes {
		say("%s", note)
	}
	_, err := os.Stdout.WriteString(page.String())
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

func drawHistogram(page *strings.Builder, f job.Forecast) {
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
		fmt.Fprintf(page, "\n%s\n", strings.TrimRight(fmt.Sprintf("%.1f to %.1f %14s  %s", step.From, step.From+0.1,
			phrase.Number(step.Pairs), bar), " "))
		if step.Pairs > 0 {
			a, b := difference.Excerpts(f.Texts.Text(step.Example.A), f.Texts.Text(step.Example.B), longestExample)
			fmt.Fprintf(page, "  %.3f  %s\n         %s\n",
				step.Example.Similarity, report.Printable(a), report.Printable(b))
		}
	}
}
