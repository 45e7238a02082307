package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/report/forecast"
)

// An actRequest names an offer that the page has shown.
type actRequest struct {
	place
	Tab    string `json:"tab"`
	Action action `json:"action"`
	Stamp  stamp  `json:"stamp"`
}

// outcome tells the page what an action or its undoing came to.
type outcome struct {
	Reach reach  `json:"reach"`
	Place *place `json:"place,omitzero"` // where the cursor goes; nil for the next item
}

func (b *Board) act(ctx context.Context, r actRequest) (outcome, error) {
	d, err := b.deskAt(r.place)
	if err != nil {
		return outcome{}, err
	}
	if r.Action == allSame || r.Action == allDifferent || r.Action == allTakeBack {
		return b.actOnAll(ctx, d, r)
	}
	if d.cursor == nil || d.cursor.id != r.Pair {
		return outcome{}, errChanged
	}
	offers := b.pairOffers(d)
	at := slices.IndexFunc(offers, func(o offer) bool { return o.Action == r.Action && o.Stamp == r.Stamp })
	if at < 0 {
		return outcome{}, errChanged
	}
	t, err := b.Try(ctx, offers[at].decisions, 1)
	if err != nil {
		return outcome{}, err
	}
	if !b.succeeds(r.Action, d.cursor, t) {
		return outcome{}, b.clashAt(d.cursor)
	}
	isFirstAnswer := r.Action != takeBack && (b.stateOf(d.cursor) == open || d.View == inSample && b.waits(d, d.cursor))
	result := outcome{Reach: b.reachOf(t, []*pair{d.cursor}), Place: &r.place}
	if err := b.takeStep(r.Tab, r.place, t); err != nil {
		return outcome{}, err
	}
	// A correction leaves the cursor where it is, unless the record has a next match.
	if isFirstAnswer || r.Action == callDifferent && b.Fate(d.cursor.own).IsHeld() {
		result.Place = b.placeAfter(r.place)
	}
	return result, nil
}

// succeeds reports whether an action does what its button says. It does not if it clashes with other decisions.
func (b *Board) succeeds(a action, p *pair, t *forecast.Trial) bool {
	own, match := t.Fate(b.Forecast, p.own), t.Fate(b.Forecast, p.match)
	switch a {
	case callSame:
		return own.Drops
	case makeKeeper:
		return !own.Drops && match.Drops
	case restore:
		return !own.Drops
	default:
		return true
	}
}

// clashAt names the records that either of a pair was called different from, and that the action would join it to.
func (b *Board) clashAt(p *pair) error {
	var lines []string
	for _, sides := range [...][2]uint32{{p.own, p.match}, {p.match, p.own}} {
		for _, other := range b.PartedFromGroup(sides[0], sides[1]) {
			lines = append(lines, fmt.Sprintf("#%s ≠ #%s = #%s", b.idOf(sides[0]), b.idOf(other), b.idOf(sides[1])))
		}
	}
	return &refusal{clash, strings.Join(lines, "\n")}
}

func (b *Board) placeAfter(at place) *place {
	d, _ := b.deskAt(at) // it was sound a moment ago
	next := b.nextOpen(d)
	if next != nil {
		at.Pair = next.id
	} else if at.View != inSample {
		return nil
	}
	return &at
}

func (b *Board) actOnAll(ctx context.Context, d *desk, r actRequest) (outcome, error) {
	o, err := b.bulkOfferFor(ctx, d, r)
	if err != nil {
		return outcome{}, err
	}
	result := outcome{Reach: o.Reach}
	if len(d.open) == 0 || r.Action == allTakeBack {
		result.Place = &r.place
	}
	return result, b.takeStep(r.Tab, r.place, o.trial)
}

func (b *Board) bulkOfferFor(ctx context.Context, d *desk, r actRequest) (*bulkOffer, error) {
	offers, err := b.bulkOffers(ctx, d)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(offers, func(o bulkOffer) bool { return o.Action == r.Action && o.Stamp == r.Stamp })
	if at < 0 {
		return nil, errChanged
	}
	return &offers[at], nil
}
