package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report/forecast"
	"github.com/neardup/neardup/internal/text/shingle"
)

// reach counts the records whose fate some decisions change.
type reach struct {
	Drops     int    `json:"drops"`
	Conflicts int    `json:"conflicts"` // among those
	Unlisted  int    `json:"unlisted"`  // among those: not in the list that the action was about
	Keeps     int    `json:"keeps"`     // that were held, and now simply stay
	Next      int    `json:"next"`      // that were held, and now are against another match
	Holds     int    `json:"holds"`     // that simply stayed, and now are held
	Returns   int    `json:"returns"`   // that were dropped, and now stay or are held
	Leaves    int    `json:"leaves"`    // of the list, that are still held as they were
	Which     uint64 `json:"-"`         // a hash of them all
}

// eachChange calls do with the records that a trial drops, holds or keeps, and the forecast does not.
func (b *Board) eachChange(t *forecast.Trial, do func(i uint32, before, after forecast.Fate)) {
	for k, i := range t.Records {
		before, after := b.Fate(i), t.Fates[k]
		if before.Drops != after.Drops || before.Exists() != after.Exists() ||
			after.IsHeld() && before.Leader != after.Leader {
			do(i, before, after)
		}
	}
}

func recordsOf(pairs []*pair) map[uint32]bool {
	records := make(map[uint32]bool, len(pairs))
	for _, p := range pairs {
		records[p.own] = true
	}
	return records
}

func (b *Board) reachOf(t *forecast.Trial, listed []*pair) (r reach) {
	isListed := recordsOf(listed)
	b.eachChange(t, func(i uint32, before, after forecast.Fate) {
		records := b.count(i)
		r.Which = shingle.Mix(r.Which + uint64(i)<<32 + uint64(after.Leader) + 1)
		switch {
		case after.Drops:
			r.Drops += records
			if after.Verdict == verdict.Conflict {
				r.Conflicts += records
			}
			if !isListed[i] {
				r.Unlisted += records
			}
		case before.Drops:
			r.Returns += records
		case !after.Exists():
			r.Keeps += records
		case before.Exists():
			r.Next += records
		default:
			r.Holds += records
		}
	})
	return r
}

// stillHeld counts the records of some open pairs that a trial leaves as they are.
func (b *Board) stillHeld(t *forecast.Trial, pairs []*pair) (records int) {
	for _, p := range pairs {
		if t.Fate(b.Forecast, p.own) == b.Fate(p.own) {
			records += b.count(p.own)
		}
	}
	return records
}

type changesRequest struct {
	actRequest
	Page int `json:"page"`
}

// changes is a page of the records that an offer would change, each beside its match, and with its new fate.
type changes struct {
	Count    int   `json:"count"`
	PageSize int   `json:"pageSize"`
	Rows     []row `json:"rows"`
}

func (b *Board) changes(ctx context.Context, r changesRequest) (changes, error) {
	d, err := b.deskAt(r.place)
	if err != nil {
		return changes{}, err
	}
	o, err := b.bulkOfferFor(ctx, d, r.actRequest)
	if err != nil {
		return changes{}, err
	}
	var pairs []*pair
	b.eachChange(o.trial, func(i uint32, before, after forecast.Fate) {
		if !after.Exists() {
			after = before
		}
		pairs = append(pairs, &pair{id: -1, own: i, match: after.Leader, verdict: after.Verdict})
	})
	// What the person least expects comes first.
	isListed := recordsOf(b.listed(d))
	rank := func(p *pair) int {
		drops := o.trial.Fate(b.Forecast, p.own).Drops
		return slices.Index([]bool{
			drops && !isListed[p.own], drops && p.verdict == verdict.Conflict, drops, true,
		}, true)
	}
	slices.SortStableFunc(pairs, func(p, q *pair) int { return cmp.Compare(rank(p), rank(q)) })

	c := changes{Count: len(pairs), PageSize: b.pageSize()}
	from := min(max(r.Page, 0), len(pairs)/c.PageSize) * c.PageSize
	for _, p := range pairs[from:min(from+c.PageSize, len(pairs))] {
		b.read(b.readers[0], p)
		shown := b.row(p, false)
		shown.Own = b.side(p.own, o.trial.Fate(b.Forecast, p.own))
		shown.Match = b.side(p.match, o.trial.Fate(b.Forecast, p.match))
		shown.State, shown.IsWide, shown.IsSpared = past, false, false
		c.Rows = append(c.Rows, shown)
	}
	return c, nil
}
