package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/normalize"
)

// How much compare shows of long texts.
const (
	mostWordsCompared = 5000
	mostShinglesShown = 40
)

func compareCommand() *cobra.Command {
	var options engine.Options
	var rules string
	cmd := &cobra.Command{
		Use:   "compare TEXT TEXT",
		Short: "Show why two texts do or do not match",
		Long: `Show two texts as they are compared, their shingles, their similarity, and the
verdict that dedup would give them. Put -- before a text that starts with a dash.`,
		Example: `  neardup compare "GEO系统怎么收费" "GEO系统如何收费"
  neardup compare "$(cat a.txt)" "$(cat b.txt)"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give two texts, each in quotes")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return compare(args[0], args[1], options, rules) },
	}
	addMatchFlags(cmd.Flags(), &options)
	addVerdictFlags(cmd.Flags(), &options, &rules)
	addBandingFlags(cmd.Flags(), &options)
	return cmd
}

func compare(a, b string, options engine.Options, rules string) (err error) {
	options.Rules, err = job.ReadRules(rules)
	if err != nil {
		return err
	}
	c, err := engine.Compare(a, b, options)
	if bad, ok := errors.AsType[*engine.TextError](err); ok {
		return fmt.Errorf("text %c is %w; set the terminal to UTF-8, or convert the text with iconv",
			'A'+bad.Index, bad.Err)
	} else if err != nil {
		return err
	}
	var page strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&page, "%-12s%s\n", label, fmt.Sprintf(format, args...))
	}
	markedA, markedB := highlight(c.A, c.B)
	line("A", "%s", markedA)
	line("B", "%s", markedB)
	line("settings", "%s", describeMatch(options, c.Settings))
	line("shared", "%s", listShingles(c.Shared))
	line("only in A", "%s", listShingles(c.OnlyA))
	line("only in B", "%s", listShingles(c.OnlyB))
	line("similarity", "%s (exact Jaccard: %d of %d)",
		short(c.Similarity), len(c.Shared), len(c.Shared)+len(c.OnlyA)+len(c.OnlyB))
	measure := "by runs of words, as in decontaminate"
	if c.HasShort {
		measure = "by runs of words"
	}
	line("coverage", "%s of A is in B, and %s of B in A (%s)", short(c.AInB), short(c.BInA), measure)
	line("estimate", "%s (MinHash, %d rows; never used for a verdict)",
		short(c.Estimate), c.Settings.Bands*c.Settings.Rows)
	if c.Verdict != engine.NoMatch && c.Similarity < c.Settings.Threshold {
		line("found", "always, by a hash of the wording")
	} else {
		line("found", "with chance %s, by %s of %s",
			chance(c.Chance), phrase.Count(c.Settings.Bands, "band"), phrase.Count(c.Settings.Rows, "row"))
	}
	line("verdict", "%s: %s", c.Verdict, report.Printable(c.Reason))
	_, err = os.Stdout.WriteString(page.String())
	return err
}

// short gives a similarity to six decimals, without trailing zeros.
func short(similarity float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(similarity, 'f', 6, 64), "0"), ".")
}

func listShingles(shingles []string) string {
	list := strconv.Itoa(len(shingles))
	if len(shingles) > 0 {
		list += ": " + strings.Join(shingles[:min(len(shingles), mostShinglesShown)], " | ")
	}
	if len(shingles) > mostShinglesShown {
		list += " | …"
	}
	return report.Printable(list)
}

// highlight marks what each text has that the other lacks: in colour on a
// terminal, and otherwise in brackets.
func highlight(a, b string) (markedA, markedB string) {
	open, shut := "[", "]"
	if term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" {
		open, shut = "\x1b[1;7m", "\x1b[0m"
	}
	decoder := normalize.New(normalize.Options{Verbatim: true})
	textA, _ := decoder.Text(nil, a)
	textB, _ := decoder.Text(nil, b)
	edits, _ := new(difference.Finder).Edits(textA, textB, mostWordsCompared)

	mark := func(text normalize.Text, side func(difference.Edit) difference.Span) string {
		var marked strings.Builder
		shown := 0
		for _, e := range edits {
			if span := side(e); span.From < span.To {
				marked.WriteString(report.Printable(text[shown:span.From].String()) + open +
					report.Printable(text[span.From:span.To].String()) + shut)
				shown = span.To
			}
		}
		return marked.String() + report.Printable(text[shown:].String())
	}
	markedA = mark(textA, func(e difference.Edit) difference.Span { return e.A })
	markedB = mark(textB, func(e difference.Edit) difference.Span { return e.B })
	return markedA, markedB
}
