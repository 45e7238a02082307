package review

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/likelihood"
	"github.com/neardup/neardup/internal/judge/verdict"
)

// A pair is a record and a match that it is, or once was, held against or dropped for.
type pair struct {
	id         int
	own, match uint32
	verdict    verdict.Verdict
	similarity float64
	*details   // shared by all pairs that are the same
}

type details struct {
	ways       decision.Ways
	reason     string // for the verdict of the texts, unless that says it all
	features   likelihood.Features
	likelihood float64
	whole      differenceItems
	parts      []differenceItems
}

// pairReader holds one goroutine's scratch memory.
type pairReader struct {
	ways     *decision.WayFinder
	features *likelihood.Reader
}

func (b *Board) newPairReader() *pairReader {
	return &pairReader{decision.NewWayFinder(b.Reading, b.Policy().Policy), likelihood.NewReader(b.Reading, b.rarity)}
}

func (b *Board) pairOf(own, match uint32) *pair {
	at := slices.IndexFunc(b.pairsOf[own], func(p *pair) bool { return p.match == match })
	if at < 0 {
		return nil
	}
	return b.pairsOf[own][at]
}

// appendIfNew enters a pair, which then has to be described.
func (b *Board) appendIfNew(fresh []*pair, own, match uint32) []*pair {
	if b.pairOf(own, match) != nil {
		return fresh
	}
	p := &pair{id: len(b.pairs), own: own, match: match}
	b.pairs = append(b.pairs, p)
	b.pairsOf[own] = append(b.pairsOf[own], p)
	b.groups[match] = append(b.groups[match], p)
	return append(fresh, p)
}

// describe reads the texts of new pairs, and lists the pairs under their items.
func (b *Board) describe(fresh []*pair) {
	const atATime = 256
	// It cannot fail, and a board must not be left with half of its pairs.
	_ = parallel.Ranges(context.Background(), len(b.readers), len(fresh), atATime, func(worker, from, to int) error {
		for _, p := range fresh[from:to] {
			b.read(b.readers[worker], p)
		}
		return nil
	})
	for _, p := range fresh {
		if p.verdict != verdict.Same {
			b.listUnderItems(p)
		}
	}
}

var ofSamePairs = &details{likelihood: 1}

func (b *Board) read(r *pairReader, p *pair) {
	match, own := b.Records[p.match].Record, b.Records[p.own].Record
	ways, result := r.ways.Of(match, own)
	p.verdict, p.similarity, p.details = result.Verdict, result.Similarity, ofSamePairs
	if p.verdict == verdict.Same {
		return
	}
	p.details = &details{ways: ways, reason: result.OfTextsReason()}
	r.features.Read(&p.features, match.Text, own.Text, &result)
	if b.model != nil {
		p.likelihood = b.model.Of(&p.features)
	}
}

// state is how a pair stands in the forecast.
type state string

const (
	open      state = "open"      // the record is held against the match
	same      state = "same"      // a decision drops it for the match
	dropped   state = "dropped"   // the run's own rules do
	different state = "different" // a decision parts the two
	isNew     state = "new"       // a decision parts the record from all others
	past      state = "past"      // nothing was decided, but the record has another fate now
)

func (b *Board) stateOf(p *pair) state {
	fate := b.Fate(p.own)
	switch isCurrent := fate.Exists() && fate.Leader == p.match; {
	case isCurrent && !fate.Drops:
		return open
	case isCurrent && fate.Decided:
		return same
	case isCurrent:
		return dropped
	}
	ruling := b.OnPair(p.own, p.match)
	switch {
	case ruling.Judgement == decision.Different && !b.Decisions[ruling.Decision].OnRecord:
		return different
	case !fate.Exists() && b.OnPair(p.own, p.own).Settles():
		return isNew
	case ruling.Judgement == decision.Different, !ruling.Settles() && b.effectOn(p).Parts:
		return different
	}
	return past
}

func (b *Board) effectOn(p *pair) decision.Effect { return b.Wide.Effect(&p.ways, b.Settings.Drop) }

// isKept reports whether a person has kept a record, by a decision on it or on a difference.
func (b *Board) isKept(i uint32) bool {
	return slices.ContainsFunc(b.Rulings(i), decision.Ruling.Keeps) ||
		slices.ContainsFunc(b.pairsOf[i], func(p *pair) bool { return b.effectOn(p).Keeps })
}
