package review

import (
	"context"

	"github.com/neardup/neardup/internal/judge/verdict"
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

	Progress progress                          `json:"progress"`
	Verdicts map[verdict.Verdict]*verdictCount `json:"verdicts"`
	Tops     map[view][]card                   `json:"tops"`
}

type verdictCount struct {
	Dropped   int       `json:"dropped"`
	Held      int       `json:"held"`
	Histogram [bins]int `json:"histogram"`
}

// binOf returns -1 for equal texts, whose one bar would dwarf the rest.
func binOf(v verdict.Verdict, similarity float64) int {
	if v == verdict.Same {
		return -1
	}
	// The excess keeps a quotient such as 29/50 from rounding into the bin below.
	return max(0, min(bins-1, int(similarity*bins+1e-9)))
}

func (b *Board) overview(ctx context.Context, r tabRequest) (overview, error) {
	h := &b.header
	o := overview{
		Report: b.Report, Decisions: b.DecisionsPath, Command: h.Rerun(b.DecisionsPath),
		Records: h.Records, Preset: h.Preset, Shingle: h.Shingle, Threshold: h.Threshold,
		Verdicts: b.countVerdicts(), Tops: map[view][]card{},
	}
	o.Progress, _ = b.progress(ctx, r)
	for _, v := range [...]view{byKind, byDifference, byGroup} {
		q := query{View: v}
		if b.Held > 0 {
			q.Filter.Status = "open"
		}
		l, err := b.list(ctx, q)
		if err != nil {
			return o, err
		}
		o.Tops[v], _ = b.cards(v, l.Items[:min(len(l.Items), cardsOnTop)])
	}
	return o, nil
}

func (b *Board) countVerdicts() map[verdict.Verdict]*verdictCount {
	counts := map[verdict.Verdict]*verdictCount{}
	for _, p := range b.pairs {
		fate, records := b.Fate(p.own), b.count(p.own)
		if !fate.Exists() || fate.Leader != p.match {
			continue
		}
		if counts[p.verdict] == nil {
			counts[p.verdict] = new(verdictCount)
		}
		count := counts[p.verdict]
		if fate.Drops {
			count.Dropped += records
		} else {
			count.Held += records
		}
		if bin := binOf(p.verdict, p.similarity); bin >= 0 {
			count.Histogram[bin] += records
		}
	}
	return counts
}
