package review

import (
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
)

const (
	bins       = 50 // of the histogram
	cardsOnTop = 8
)

type overview struct {
	Report    string  `json:"report"`
	Decisions string  `json:"decisions"`
	Command   string  `json:"command"`
	Records   int     `json:"records"`
	Preset    string  `json:"preset"`
	Shingle   string  `json:"shingle"`
	Threshold float64 `json:"threshold"`

	Progress    progress                          `json:"progress"`
	Verdicts    map[verdict.Verdict]*verdictCount `json:"verdicts"`
	Groups      []card                            `json:"groups"`
	Differences []card                            `json:"differences"`
}

type verdictCount struct {
	Dropped   int       `json:"dropped"`
	Held      int       `json:"held"`
	Left      int       `json:"left"`
	Histogram [bins]int `json:"histogram"`
}

// binOf returns -1 for equal texts, whose one bar would dwarf the rest.
func binOf(row *report.Entry) int {
	if row.Verdict == verdict.Same {
		return -1
	}
	// The excess keeps a quotient such as 29/50 from rounding into the bin below.
	return max(0, min(bins-1, int(row.Similarity*bins+1e-9)))
}

func (b *Board) overview(struct{}) (overview, error) {
	h := &b.header
	o := overview{
		Report: b.Report, Decisions: b.Decisions, Command: h.Rerun(b.Decisions),
		Records: h.Records, Preset: h.Preset, Shingle: h.Shingle, Threshold: h.Threshold,
		Verdicts: map[verdict.Verdict]*verdictCount{},
	}
	o.Progress, _ = b.progress(struct{}{})
	for _, m := range b.members {
		for i, row := range m.rows {
			count := o.Verdicts[row.Verdict]
			if count == nil {
				count = new(verdictCount)
				o.Verdicts[row.Verdict] = count
			}
			if row.Dropped {
				count.Dropped++
			} else {
				count.Held++
			}
			if i == 0 && m.state == open {
				count.Left++
			}
			if bin := binOf(row); bin >= 0 {
				count.Histogram[bin]++
			}
		}
	}
	top := func(v view) []card {
		q := query{View: v}
		if o.Progress.Left > 0 {
			q.Filter.Status = "open"
		}
		l, _ := b.list(q)
		cards, _ := b.cards(v, l.Members[:min(len(l.Members), cardsOnTop)])
		return cards
	}
	o.Groups, o.Differences = top(byGroup), top(byDifference)
	return o, nil
}

// Left is the number of pairs that wait for a decision.
func (b *Board) Left() int { return b.tally[open] }
