package main

import (
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/judge/verdict"
)

// dedupMessages are the closing lines of dedup.
type dedupMessages struct {
	job.DedupResult
	spec *job.DedupSpec
}

func (m dedupMessages) sayAll() {
	sayRead(m.Result)
	m.sayCounts()
	m.sayGroups()
	m.sayContent()
	m.sayDecisions()
	saySettings(m.spec.Options, m.Stats)
	m.sayNext()
}

// breakdown lists the counts that are not zero, as in " (3 same, 1 similar)".
func (m dedupMessages) breakdown(of func(*job.Tally) int, decided int) string {
	var parts []string
	for _, v := range verdict.Matches() {
		if n := of(m.Verdicts[v]); n > 0 {
			parts = append(parts, words("%s %s", phrase.Number(n), v))
		}
	}
	if decided > 0 {
		parts = append(parts, words("%s by decision", phrase.Number(decided)))
	}
	if len(parts) == 0 {
		return ""
	}
	return words(" (%s)", listed(parts))
}

func (m dedupMessages) sayCounts() {
	dropped := phrase.Number(m.Dropped)
	how := m.breakdown(func(t *job.Tally) int { return t.Dropped }, m.Decided)
	held := phrase.Number(m.Held)
	why := m.breakdown(func(t *job.Tally) int { return t.Held }, 0)
	output := outputName(m.spec.Output)
	switch {
	case !m.Written:
		say("Would drop %s%s and keep %s, holding %s of those for review%s. No records were written.",
			dropped, how, phrase.Number(m.Kept), held, why)
	case m.spec.Annotate:
		say("Marked %s%s as dropped and %s%s as held, and wrote every record to %s.", dropped, how, held, why, output)
	case m.spec.Held != "":
		say("Dropped %s%s, and wrote %s to %s.", dropped, how, phrase.Number(m.Kept-m.Held), output)
		say("Held %s for review%s, in %s.", held, why, outputName(m.spec.Held))
	default:
		say("Dropped %s%s, and wrote %s to %s.", dropped, how, phrase.Number(m.Kept), output)
		if m.Held > 0 {
			say("Held %s of those for review%s.", held, why)
		}
	}
}

// sayGroups gives the share that is dropped, and what was asked most.
func (m dedupMessages) sayGroups() {
	const mostShown = 3
	var largest []string
	for _, g := range m.Largest[:min(len(m.Largest), mostShown)] {
		largest = append(largest, words("id %s", strconv.QuoteToGraphic(g.ID))+words(" (%s)", phrase.Number(g.Count)))
	}
	switch {
	case largest != nil:
		say("The duplicates are %.1f%% of the records. The largest groups: %s.", 100*m.Removed, listed(largest))
	case m.Dropped > 0:
		say("The duplicates are %.1f%% of the records.", 100*m.Removed)
	}
	if m.spec.Groups != "" {
		say("Wrote the count of every group to %s.", outputName(m.spec.Groups))
	}
}

// sayContent says which columns had to agree, and what came of that.
func (m dedupMessages) sayContent() {
	if m.Content == nil {
		return
	}
	const mostShown = 12
	agreed := quoteAll(m.Agreed)
	if len(agreed) > mostShown {
		agreed = append(agreed[:mostShown], words("and %d more", len(agreed)-mostShown))
	}
	if m.Content.Held == 0 {
		say("For a drop, these had to agree too: %s. They held no record.", listed(agreed))
	} else {
		say("For a drop, these had to agree too: %s.", listed(agreed))
		m.sayHeldByContent()
	}
	if m.NotInPool != nil {
		say("The pool has no %s, so that did not count against its records. "+
			"To hold those instead, name the content with --agree.",
			strings.Join(quoteAll(m.NotInPool), translate(" and no ")))
	}
}

func (m dedupMessages) sayHeldByContent() {
	var counts, holding []string
	for _, name := range m.Agreed {
		if held := m.Content.ByColumn[name]; held > 0 {
			counts = append(counts, words("%s held %s", strconv.QuoteToGraphic(name), phrase.Number(held)))
			holding = append(holding, name)
		}
	}
	remedy := translate("leave it out of --agree")
	if m.AgreesAuto {
		remedy = words("pass over just that one; %s would drop them all",
			phrase.ShellLine("--disregard", commaList(holding)))
	}
	say("Held %s for that alone: %s. If a column does not matter, %s.",
		counted(m.Content.Held, "record"), listed(counts), remedy)
}

func quoteAll(names []string) (quoted []string) {
	for _, name := range names {
		quoted = append(quoted, strconv.QuoteToGraphic(name))
	}
	return quoted
}

// commaList joins values as a flag takes them.
func commaList(values []string) string {
	var list strings.Builder
	w := csv.NewWriter(&list)
	_ = w.WriteAll([][]string{values}) // a Builder never fails
	return strings.TrimSuffix(list.String(), "\n")
}

func (m dedupMessages) sayDecisions() {
	if m.Forgotten != "" {
		say("This run did not follow the decisions in %s. To apply them, add %s.",
			m.Forgotten, phrase.ShellLine("--decisions", m.Forgotten))
	}
	path := m.spec.Decisions
	if path == "" {
		return
	}
	say("Read %s from %s.", counted(m.Decisions, "decision"), path)
	sayTorn(path, m.Torn)
	const shown = 5
	for _, clash := range m.Overruled[:min(len(m.Overruled), shown)] {
		say("%s, line %d: a record was kept, since %s.", path, clash.Line, translate(clash.Reason))
	}
	if len(m.Overruled) > shown {
		say("%s in all ended that way; --summary lists them.", counted(len(m.Overruled), "decision"))
	}
}

func (m dedupMessages) sayNext() {
	switch {
	case m.Report == "" && m.spec.Output == "":
		say("No report was written, since there is no -o to name it after. To get one, add --report FILE.")
	case m.Report == "":
		say("No report was written, since the output is no file. To get one, add --report FILE.")
	case publish.IsStream(m.Report):
	case m.Held > 0:
		say("Next: settle the held records with `neardup review %s`, or read that report in a spreadsheet.",
			phrase.ShellLine(m.Report))
	case m.Dropped > 0:
		say("Nothing needs review. %s lists what was dropped.", m.Report)
	case m.Records > 1 && m.spec.Decisions == "":
		say("Nothing matched. `neardup plan` shows what a lower --threshold would find.")
	}
}

// sayTorn tells that a person's work is lost, which --quiet must not hide.
func sayTorn(path string, lines []int) {
	for _, line := range lines {
		complain(words("%s, line %d: passed over, since it is cut short.", path, line))
	}
}
