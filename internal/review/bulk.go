package review

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/report/forecast"
)

// The actions on a whole item.
const (
	allSame      action = "allSame"
	allDifferent action = "allDifferent"
	allTakeBack  action = "allTakeBack"
)

// A bulkOffer is an offer on many pairs, with all that it would change.
type bulkOffer struct {
	offer
	IsWide bool  `json:"isWide"` // it is one decision on a difference or a kind, and holds in later runs too
	Pairs  int   `json:"pairs"`  // that it decides, unless it is wide
	Reach  reach `json:"reach"`

	trial *forecast.Trial
}

type bulkOffers struct {
	Offers []bulkOffer `json:"offers"`
}

func (b *Board) bulk(ctx context.Context, at place) (bulkOffers, error) {
	d, err := b.deskAt(at)
	if err != nil {
		return bulkOffers{}, err
	}
	offers, err := b.bulkOffers(ctx, d)
	return bulkOffers{offers}, err
}

// bulkOffers returns what can be done about a desk's whole item, having tried each.
func (b *Board) bulkOffers(ctx context.Context, d *desk) ([]bulkOffer, error) {
	offers := b.untriedOffers(d)
	keys := make([]stamp, len(offers))
	err := parallel.Each(ctx, len(b.readers), len(offers), func(_, k int) (err error) {
		o := &offers[k]
		keys[k] = stampOf(o.decisions, o.decisions[0].Anywhere, o.IsWide)
		o.trial = b.trials[keys[k]]
		if o.trial == nil {
			o.trial, err = b.Try(ctx, o.decisions, max(len(b.readers)/len(offers), 1))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	clear(b.trials) // only those of the item in sight are kept
	for k := range offers {
		o := &offers[k]
		b.trials[keys[k]] = o.trial
		o.Reach = b.reachOf(o.trial, b.listed(d))
		if o.Action == allSame {
			o.Reach.Leaves = b.stillHeld(o.trial, b.listed(d))
		}
		o.Stamp = stampOf(nil, keys[k], o.Action, o.Reach, b.standingOn(o))
	}
	return offers, nil
}

// standingOn tells apart the decisions that an offer may replace.
func (b *Board) standingOn(o *bulkOffer) int {
	if i, found := b.Standing(&o.decisions[0]); found {
		return i
	}
	return -1
}

// listed returns the open pairs that a bulk action is said to be about.
func (b *Board) listed(d *desk) []*pair {
	if d.View == inSample {
		return b.unsampled()
	}
	return d.open
}

func (b *Board) untriedOffers(d *desk) (offers []bulkOffer) {
	for _, choice := range [...]struct {
		action    action
		judgement decision.Judgement
	}{{allSame, decision.Same}, {allDifferent, decision.Different}, {allTakeBack, decision.Open}} {
		o := bulkOffer{offer: offer{Action: choice.action}}
		switch {
		case d.View == inSample:
			if b.sampleResult().IsComplete && choice.judgement == b.sample.judgement() {
				b.decidePairs(&o, b.unsampled(), choice.judgement)
			}
		case d.item != nil && !d.isPartial && (d.item.kind == "" || d.item.kind.Allows(choice.judgement)):
			if b.judgementOf(d.item) != choice.judgement {
				o.IsWide, o.decisions = true, []decision.Decision{b.decisionOn(d.item, choice.judgement)}
			}
		case choice.judgement == decision.Open:
		case choice.judgement == decision.Same && !d.isPartial && d.item != nil && isOfMeaning(d.item.kind):
		default:
			b.decidePairs(&o, d.open, choice.judgement)
		}
		if o.decisions != nil {
			offers = append(offers, o)
		}
	}
	return offers
}

// isOfMeaning tells the kinds that no one key should drop.
func isOfMeaning(kind decision.Kind) bool {
	return kind == decision.Numbers || kind == decision.Negations
}

// decidePairs gives an offer a decision on each of some open pairs.
func (b *Board) decidePairs(o *bulkOffer, pairs []*pair, j decision.Judgement) {
	if j == decision.Same { // a record whose match goes too has to wait for its next
		goes := make(map[uint32]bool, len(pairs))
		for _, p := range pairs {
			goes[p.own] = true
		}
		pairs = slices.DeleteFunc(slices.Clone(pairs), func(p *pair) bool {
			return goes[p.match] || b.PartedFromGroup(p.own, p.match) != nil
		})
	}
	for _, p := range pairs {
		decisions := []decision.Decision{b.onPair(p.own, p.match, p.verdict, j)}
		if j == decision.Same {
			var following int
			decisions, following = b.dropping(p.own, p.match, p.verdict)
			o.Following += following
		}
		decisions[len(decisions)-1].Inferred = len(pairs) > 1
		o.decisions = append(o.decisions, decisions...)
	}
	o.Pairs = len(pairs)
}
