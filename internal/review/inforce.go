package review

import (
	"context"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/text/difference"
)

// This file is the list of the decisions in force, whether or not they are about this report.

// longestRun is how many decisions of one bulk action are still listed one by one.
const longestRun = 20

type decisionsRequest struct {
	Tab    string `json:"tab"`
	Search string `json:"search"`
	At     int    `json:"at"` // the number of an entry, whose page is wanted
}

type decisionsPage struct {
	Progress progress        `json:"progress"`
	At       int             `json:"at"`
	Count    int             `json:"count"`
	PageSize int             `json:"pageSize"`
	Entries  []decisionEntry `json:"entries"`
}

// A decisionEntry is one decision, or a run of those that one action has made. It shows the latest.
type decisionEntry struct {
	Stamp     stamp              `json:"stamp"`
	Count     int                `json:"count"`
	Judgement decision.Judgement `json:"judgement"`
	IsNew     bool               `json:"isNew"`
	Inferred  bool               `json:"inferred"`
	label
	Fields []field `json:"fields"` // of its two records, the one that stays first
}

// entriesInForce returns the indexes of each entry's decisions, the latest first.
func (b *Board) entriesInForce(ctx context.Context, typed string) (entries [][]int, err error) {
	if b.inForce == nil {
		b.inForce, err = decision.InForce(ctx, b.Reading, b.Threads, b.Decisions)
		slices.Reverse(b.inForce)
	}
	finds := b.newSearch(typed)
	texts := b.textsWithID(finds)
	for rest := b.inForce; len(rest) > 0; {
		d, length := &b.Decisions[rest[0]], 1
		for finds.isEmpty() && length < len(rest) && areOfOneAction(d, &b.Decisions[rest[length]]) {
			length++
		}
		if length <= longestRun {
			length = 1
		}
		isFound := finds.text(d.A) || finds.text(d.B) || texts[d.A] || texts[d.B] ||
			strings.Contains(string(d.Kind)+string(d.ContentA+d.ContentB), finds.typed)
		if isFound {
			entries = append(entries, rest[:length])
		}
		rest = rest[length:]
	}
	return entries, err
}

func (b *Board) textsWithID(finds *search) map[string]bool {
	texts := map[string]bool{}
	for i := 0; i < len(b.Records) && !finds.isEmpty(); i++ {
		if slices.ContainsFunc(b.Records[i].IDs, finds.isID) {
			texts[b.Records[i].Text] = true
		}
	}
	return texts
}

func areOfOneAction(d, other *decision.Decision) bool {
	return d.Batch != 0 && d.Batch == other.Batch
}

func (b *Board) decisions(ctx context.Context, r decisionsRequest) (page decisionsPage, _ error) {
	entries, err := b.entriesInForce(ctx, r.Search)
	if err != nil {
		return page, err
	}
	page = decisionsPage{At: max(min(r.At, len(entries)-1), 0), Count: len(entries), PageSize: b.pageSize()}
	page.Progress, _ = b.progress(ctx, tabRequest{r.Tab})
	from := page.At / page.PageSize * page.PageSize
	for _, indexes := range entries[from:min(from+page.PageSize, len(entries))] {
		d := &b.Decisions[indexes[0]]
		e := decisionEntry{Stamp: b.stampOfEntry(indexes), Count: len(indexes), Judgement: d.Judgement}
		e.IsNew, e.Inferred = d.OnRecord, d.Inferred && !d.IsWide()
		if d.ByDifference {
			e.label = labelOf(b.readers[0].ways.DifferenceOf(d), "")
		}
		if d.Kind != "" {
			e.label = labelOf(difference.Core{}, d.Kind)
		} else {
			keeper, own := d.Sides()
			e.Fields = b.fields(keeper, own, nil, false)
		}
		page.Entries = append(page.Entries, e)
	}
	return page, nil
}

func (b *Board) stampOfEntry(indexes []int) stamp {
	return stampOf(b.Decisions[indexes[0]:indexes[0]+1], indexes[0], len(indexes))
}

type withdrawRequest struct {
	decisionsRequest
	Stamp stamp `json:"stamp"`
}

// withdraw takes back an entry of the list.
func (b *Board) withdraw(ctx context.Context, r withdrawRequest) (outcome, error) {
	entries, err := b.entriesInForce(ctx, r.Search)
	if err != nil {
		return outcome{}, err
	}
	if r.At < 0 || r.At >= len(entries) || b.stampOfEntry(entries[r.At]) != r.Stamp {
		return outcome{}, errChanged
	}
	var pending []decision.Decision
	for _, i := range entries[r.At] {
		pending = append(pending, b.Decisions[i].TakenBack())
	}
	t, err := b.Try(ctx, pending, len(b.readers))
	if err != nil {
		return outcome{}, err
	}
	return outcome{Reach: b.reachOf(t, nil)}, b.takeStep(r.Tab, place{View: "decisions"}, t)
}
