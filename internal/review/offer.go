package review

import (
	"fmt"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
)

// An action is what a key or a button asks for.
type action string

// The actions on the pair under the cursor.
const (
	callSame      action = "same"
	callDifferent action = "different"
	callNew       action = "new"
	restore       action = "restore" // a record that the run's own rules drop
	takeBack      action = "takeBack"
	makeKeeper    action = "keeper"
)

// An offer is an action that the page may ask for, by repeating its stamp.
type offer struct {
	Action action `json:"action"`
	Stamp  stamp  `json:"stamp"`
	// Following counts the records that are dropped for the one that it drops, and go too.
	Following int `json:"following"`

	decisions []decision.Decision
}

// A stamp is a hash of all that an offer says. If that has changed, the action is refused.
type stamp string

func stampOf(decisions []decision.Decision, facts ...any) stamp {
	hash := xxhash.New()
	for i := range decisions {
		d := &decisions[i]
		for _, part := range [...]string{
			d.A, d.B, string(d.ContentA), string(d.ContentB), string(d.Judgement), string(d.Kind),
		} {
			_, _ = hash.WriteString(part) // a hash never fails
			_, _ = hash.WriteString("\xfe")
		}
	}
	fmt.Fprintln(hash, facts...)
	return stamp(strconv.FormatUint(hash.Sum64(), 36))
}

// pairOffers returns what can be done about the pair under the cursor.
func (b *Board) pairOffers(d *desk) (offers []offer) {
	p := d.cursor
	if b.isExactCopy(p.own) && !b.Fate(p.own).IsHeld() {
		return nil
	}
	of, ruling := b.stateOf(p), b.OnPair(p.own, p.match)
	add := func(a action, following int, decisions ...decision.Decision) {
		s := stampOf(decisions, a, of, ruling.Judgement, ruling.Decision, b.OnPair(p.own, p.own), b.Fate(p.own),
			b.Fate(p.match))
		offers = append(offers, offer{Action: a, Stamp: s, Following: following, decisions: decisions})
	}
	fate := b.Fate(p.own)
	if fate.Drops && (fate.Original != p.own || of == dropped) && d.View != inSample {
		add(restore, 0, b.asNew(p))
	} else {
		if of != same || d.View == inSample && !ruling.Settles() {
			decisions, following := b.dropping(p.own, p.match, p.verdict)
			add(callSame, following, decisions...)
		}
		if of != different && of != isNew || !ruling.Settles() {
			add(callDifferent, 0, b.onPair(p.own, p.match, p.verdict, decision.Different))
		}
		if !b.OnPair(p.own, p.own).Settles() {
			add(callNew, 0, b.asNew(p))
		}
		if back := b.takingBack(p); back != nil {
			add(takeBack, 0, back...)
		}
	}
	// A pair that was called different has to be called the same first, and on purpose.
	if !b.Records[p.match].InPool && (of == open || of == same || of == dropped) && d.View != inSample {
		decisions, following := b.dropping(p.match, p.own, verdict.Similar)
		add(makeKeeper, following, decisions...)
	}
	return offers
}

func (b *Board) onPair(own, match uint32, v verdict.Verdict, j decision.Judgement) decision.Decision {
	entry := report.EntryOf(b.Records[match].Record, b.Records[own].Record, v)
	return b.header.Decision(&entry, j)
}

// asNew names a copy's original as its match, which is what parts the two.
func (b *Board) asNew(p *pair) decision.Decision {
	match := p.match
	if original := b.Fate(p.own).Original; original != p.own {
		match = original
	}
	return b.onPair(p.own, match, p.verdict, report.NewRecord)
}

// takingBack takes back the latest decision that makes the pair's state, or returns nil.
func (b *Board) takingBack(p *pair) []decision.Decision {
	for _, ruling := range [...]decision.Ruling{b.OnPair(p.own, p.own), b.OnPair(p.own, p.match)} {
		if ruling.Settles() {
			return []decision.Decision{b.Decisions[ruling.Decision].TakenBack()}
		}
	}
	return nil
}

// dropping returns the decisions that drop one record for another, with those that follow it.
func (b *Board) dropping(goes, stays uint32, v verdict.Verdict) (decisions []decision.Decision, following int) {
	if ruling := b.OnPair(goes, goes); ruling.Settles() {
		decisions = append(decisions, b.Decisions[ruling.Decision].TakenBack())
	}
	for _, p := range b.groups[goes] {
		if b.Follows(p.own, goes, stays) {
			d := b.onPair(p.own, stays, verdict.Similar, decision.Same)
			d.Inferred = true
			decisions = append(decisions, d)
			following++
		}
	}
	return append(decisions, b.onPair(goes, stays, v, decision.Same)), following
}
